"""Extensions count on `import salt.utils` to bring its parts, and on names from before 2018.3."""

from salt.utils import args, data, dictupdate, files, json, path, platform, stringutils, yaml
from salt.utils.data import is_true, traverse_dict_and_list
from salt.utils.files import fopen
from salt.utils.path import which, which_bin
from salt.utils.platform import is_linux, is_windows

__all__ = [
    "args",
    "data",
    "dictupdate",
    "files",
    "fopen",
    "is_linux",
    "is_true",
    "is_windows",
    "json",
    "path",
    "platform",
    "stringutils",
    "traverse_dict_and_list",
    "which",
    "which_bin",
    "yaml",
]
