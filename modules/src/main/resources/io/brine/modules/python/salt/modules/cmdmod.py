"""Grains run commands through this module, since Salt gives them no `__salt__`."""

from typing import Any, Callable

from brine.dunders import MODULES


def _forward(name: str) -> Callable[..., Any]:
    return lambda *args, **kwargs: MODULES[name](*args, **kwargs)


run = _run_quiet = _forward("cmd.run")
run_all = _run_all_quiet = _forward("cmd.run_all")
retcode = _retcode_quiet = _forward("cmd.retcode")
run_stdout = _forward("cmd.run_stdout")
shell = _forward("cmd.shell")
