"""Raising an exception by its name."""

import builtins
from typing import Optional

from salt import exceptions


def raise_error(
    name: Optional[str] = None, args: Optional[tuple] = None, message: str = ""
) -> None:
    kind = getattr(exceptions, name or "", None) or getattr(builtins, name or "", None)
    raise (kind or exceptions.SaltException)(*(args or (message,)))
