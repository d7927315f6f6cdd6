"""Sending events. An extension cannot listen for them."""

from typing import Any, Dict, Optional

from brine.dunders import MODULES
from salt.runner import RunnerClient


class SaltEvent:
    def __init__(self, node: str, sock_dir: Optional[str] = None, **socket_options: Any) -> None:
        self._node = node

    def __enter__(self) -> "SaltEvent":
        return self

    def __exit__(self, *exception: Any) -> None:
        """There is no connection to close."""

    def fire_event(self, data: Dict[str, Any], tag: str) -> bool:
        if self._node == "master":
            return RunnerClient(None).cmd("event.send", [tag, data])
        return MODULES["event.fire"](data, tag)


get_event = SaltEvent


def tagify(suffix: Any = "", prefix: str = "", base: str = "salt") -> str:
    parts = [base, prefix, *(suffix if isinstance(suffix, (list, tuple)) else [suffix])]
    return "/".join(str(part) for part in parts if part)
