"""Text and bytes."""

from typing import Optional, Union

Text = Union[str, bytes, bytearray]


def to_str(text: Text, encoding: Optional[str] = None, errors: str = "strict") -> str:
    return text if isinstance(text, str) else str(text, encoding or "utf-8", errors)


def to_bytes(text: Text, encoding: Optional[str] = None, errors: str = "strict") -> bytes:
    return text.encode(encoding or "utf-8", errors) if isinstance(text, str) else bytes(text)


to_unicode = to_str
