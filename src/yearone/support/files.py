"""Looking for files, where only "not there" counts as absent.

pathlib's `exists`, `is_dir` and `glob` also take a permission error for absence. A run would then
go on without settings, checks or exports that it could not read.
"""

import stat
from pathlib import Path, PurePath

ABSENT = (FileNotFoundError, NotADirectoryError)


def exists(path: Path) -> bool:
    """A link that leads nowhere is there too: what it stood for is lost, not left out."""
    try:
        path.lstat()
    except ABSENT:
        return False
    return True


def is_folder(path: Path) -> bool:
    try:
        return stat.S_ISDIR(path.stat().st_mode)
    except ABSENT:
        return False


def entries(folder: Path) -> list[Path]:
    """In order of name. A folder that is not there has none."""
    return sorted(folder.iterdir()) if exists(folder) else []


def matching(folder: Path, pattern: str) -> list[Path]:
    """What `sorted(folder.glob(pattern))` gives where everything can be read."""
    found, parts = [folder], PurePath(pattern).parts
    for part in (*parts, "*") if parts[-1:] == ("**",) else parts:
        folders = list(filter(is_folder, found))
        if part == "**":
            found = [each for top in folders for each, _, _ in top.walk(on_error=_raise)]
        elif set(part) & set("*?["):
            found = [each for top in folders for each in top.iterdir() if each.match(part)]
        else:
            found = [top / part for top in folders if exists(top / part)]
    return sorted(set(found))


def _raise(error: OSError) -> None:
    raise error
