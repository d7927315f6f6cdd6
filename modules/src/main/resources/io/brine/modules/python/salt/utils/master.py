"""What the master remembers of its minions."""

from typing import Any, Dict

from salt.runner import RunnerClient


class MasterPillarUtil:
    """It always answers from the master's cache, so the options about that are moot."""

    def __init__(self, tgt: Any = "", tgt_type: str = "glob", **cache_options: Any) -> None:
        self._target = {"tgt": tgt, "tgt_type": tgt_type}

    def get_minion_grains(self) -> Dict[str, Any]:
        return RunnerClient(None).cmd("cache.grains", kwarg=self._target)

    def get_minion_pillar(self) -> Dict[str, Any]:
        return RunnerClient(None).cmd("cache.pillar", kwarg=self._target)
