"""Nested data."""

from typing import Any, Dict, Optional

from brine import calls


def traverse_dict_and_list(data: Any, key: Any, default: Any = None, delimiter: str = ":") -> Any:
    """Follows the same rules as `pillar.get`, by asking Brine."""
    found = calls.ask("traverse", data=data, key=key, delimiter=delimiter)
    return found[0] if found else default


traverse_dict = traverse_dict_and_list


def is_true(value: Any = None) -> bool:
    try:
        return float(value) > 0
    except (TypeError, ValueError):
        return value.lower() == "true" if isinstance(value, str) else bool(value)


def compare_dicts(
    old: Optional[Dict[Any, Any]] = None, new: Optional[Dict[Any, Any]] = None
) -> Dict[Any, Any]:
    old, new = old or {}, new or {}
    return {
        key: {"old": old.get(key, ""), "new": new.get(key, "")}
        for key in {**old, **new}
        if key not in old or key not in new or old[key] != new[key]
    }


def decode(data: Any, encoding: Optional[str] = None, errors: str = "strict") -> Any:
    if isinstance(data, dict):
        return dict(decode(list(data.items()), encoding, errors))
    if isinstance(data, (list, tuple)):
        return [decode(item, encoding, errors) for item in data]
    return data.decode(encoding or "utf-8", errors) if isinstance(data, bytes) else data
