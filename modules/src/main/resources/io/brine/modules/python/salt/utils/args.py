"""Arguments."""

import shlex
from typing import Any, Dict, List

from salt.exceptions import SaltInvocationError


def clean_kwargs(**kwargs: Any) -> Dict[str, Any]:
    return {key: value for key, value in kwargs.items() if not key.startswith("__")}


def invalid_kwargs(invalid: Any) -> None:
    raise SaltInvocationError(
        "The following keyword arguments are not valid: " + ", ".join(invalid)
    )


def shlex_split(text: Any, **options: Any) -> List[str]:
    return shlex.split(text, **options) if isinstance(text, str) else text
