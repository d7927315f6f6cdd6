"""Decorators that fail a call for which a program is missing."""

import functools
import shutil
from typing import Any, Callable, Sequence

from salt.exceptions import CommandNotFoundError


def which(program: str) -> Callable[..., Any]:
    return which_bin([program])


def which_bin(programs: Sequence[str]) -> Callable[..., Any]:
    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function)
        def checked(*args: Any, **kwargs: Any) -> Any:
            if not any(shutil.which(program) for program in programs):
                raise CommandNotFoundError(f"{' or '.join(programs)} is not on the PATH")
            return function(*args, **kwargs)

        return checked

    return decorate
