"""The master's list of minion keys."""

from typing import Any, Dict, List

from brine.dunders import MODULES


class Key:
    def __init__(self, opts: Any) -> None:
        self.opts = opts

    def list_keys(self) -> Dict[str, List[str]]:
        return MODULES["saltutil.wheel"]("key.list_all")["return"]
