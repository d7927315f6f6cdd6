"""Finding programs."""

import os
import shutil
from typing import Iterable, Optional

_SYSTEM_PATH = ["/sbin", "/bin", "/usr/sbin", "/usr/bin", "/usr/local/sbin", "/usr/local/bin"]


def which(exe: Optional[str] = None) -> Optional[str]:
    directories = os.get_exec_path() + _SYSTEM_PATH
    return shutil.which(exe, path=os.pathsep.join(directories)) if exe else None


def which_bin(exes: Iterable[str]) -> Optional[str]:
    return next(filter(None, map(which, exes)), None)


join = os.path.join
