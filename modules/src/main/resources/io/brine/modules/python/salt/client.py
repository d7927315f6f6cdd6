"""Runs functions on minions, from the master, or on this host."""

from typing import Any, Dict, Optional, Sequence

from brine.dunders import MODULES
from salt.runner import RunnerClient


class LocalClient:
    def __init__(self, c_path: Optional[str] = None, mopts: Any = None) -> None:
        self._runners = RunnerClient(mopts)

    def __enter__(self) -> "LocalClient":
        return self

    def __exit__(self, *exception: Any) -> None:
        """There is no connection to close."""

    def cmd(
        self,
        tgt: Any,
        fun: str,
        arg: Sequence[Any] = (),
        timeout: Optional[int] = None,
        tgt_type: str = "glob",
        kwarg: Optional[Dict[str, Any]] = None,
    ) -> Dict[str, Any]:
        job = {"tgt": tgt, "tgt_type": tgt_type, "timeout": timeout}
        job.update(fun=fun, arg=list(arg), kwarg=kwarg or {})
        return self._runners.cmd("salt.execute", kwarg=job)


class Caller:
    def __init__(self, c_path: Optional[str] = None, mopts: Any = None) -> None:
        """Calls go to the host that runs the extension, whichever config is named."""

    def cmd(self, fun: str, *args: Any, **kwargs: Any) -> Any:
        return MODULES[fun](*args, **kwargs)

    function = cmd


def get_local_client(c_path: Optional[str] = None, mopts: Any = None) -> LocalClient:
    return LocalClient(c_path, mopts)
