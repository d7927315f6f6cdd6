"""Decorators that remember a result, or withhold a function whose needs are not met."""

import functools
import importlib
from typing import Any, Callable, Dict, Optional

Function = Callable[..., Any]


def memoize(function: Function) -> Function:
    results: Dict[str, Any] = {}

    @functools.wraps(function)
    def remembering(*args: Any, **kwargs: Any) -> Any:
        # Text as the key, since arguments are often lists or mappings.
        key = repr((args, sorted(kwargs.items())))
        if key not in results:
            results[key] = function(*args, **kwargs)
        return results[key]

    return remembering


def depends(*needs: Any, fallback_function: Optional[Function] = None) -> Function:
    """Each need is a truth or the name of a library."""
    met = all(_is_importable(need) if isinstance(need, str) else need for need in needs)
    return lambda function: function if met else fallback_function


def _is_importable(name: str) -> bool:
    try:
        importlib.import_module(name)
    except ImportError:
        return False
    return True
