"""Comparing versions."""

import functools
import re
from typing import Any, List, Tuple


@functools.total_ordering
class LooseVersion:
    """Numbers compare as numbers, and words come before them."""

    def __init__(self, vstring: str) -> None:
        self.vstring = vstring
        self.version = [int(p) if p.isdigit() else p for p in re.findall(r"\d+|[^\d.]+", vstring)]

    def __str__(self) -> str:
        return self.vstring

    def __eq__(self, other: Any) -> bool:
        return self._key() == LooseVersion(str(other))._key()

    def __lt__(self, other: Any) -> bool:
        return self._key() < LooseVersion(str(other))._key()

    def _key(self) -> List[Tuple[bool, Any]]:
        return [(isinstance(part, int), part) for part in self.version]


def version_cmp(pkg1: str, pkg2: str) -> int:
    first, second = LooseVersion(pkg1), LooseVersion(pkg2)
    return (first > second) - (first < second)
