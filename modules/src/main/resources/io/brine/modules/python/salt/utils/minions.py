"""Targeting, on the master."""

from typing import Any, Dict, List

from salt.utils.master import MasterPillarUtil


class CkMinions:
    def __init__(self, opts: Any) -> None:
        self.opts = opts

    def check_minions(self, expr: Any, tgt_type: str = "glob") -> Dict[str, List[str]]:
        matched = MasterPillarUtil(expr, tgt_type).get_minion_grains()
        return {"minions": sorted(matched), "missing": []}
