"""For extensions that build their own dunders. They get the ones that they already had."""

from typing import Any, Mapping

from brine import dunders
from brine.loader import UTILS


def grains(opts: Any) -> Mapping[str, Any]:
    return dunders.GRAINS


def utils(opts: Any) -> Mapping[str, Any]:
    return UTILS


def minion_mods(opts: Any, context: Any = None, utils: Any = None) -> Mapping[str, Any]:
    return dunders.MODULES
