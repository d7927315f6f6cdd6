"""Calls the master's runners."""

from typing import Any, Dict, Optional, Sequence

from brine.dunders import MODULES
from salt.exceptions import SaltClientError


class RunnerClient:
    def __init__(self, opts: Any) -> None:
        self.opts = opts

    def cmd(
        self,
        fun: str,
        arg: Optional[Sequence[Any]] = None,
        kwarg: Optional[Dict[str, Any]] = None,
        print_event: bool = True,
    ) -> Any:
        if "saltutil.runner" not in MODULES:
            raise SaltClientError("salt.client and salt.runner work only in the master's own jobs")
        return MODULES["saltutil.runner"](fun, arg=list(arg or ()), kwarg=kwarg or {})
