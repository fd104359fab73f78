"""Writing a file or a folder so that it appears whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from yearone.support.files import entries, is_folder


@contextmanager
def replacing(path: Path, durable: bool = False) -> Iterator[Path]:
    """Yields a free name beside `path`. What is made there takes its place, unless that fails.

    If `durable`, it is whole after a power cut too. An old folder is removed just before the move.
    """
    draft = path.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        yield draft
        if durable and not draft.is_symlink():
            for each in (*entries(draft), draft) if is_folder(draft) else (draft,):
                flush(each)
        if is_folder(draft) and not draft.is_symlink():
            remove(path)
        draft.replace(path)
        if durable:
            flush(path.parent)
    finally:
        remove(draft)


def remove(path: Path) -> None:
    """A file, a link or a whole folder, if it is there."""
    if is_folder(path) and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def remove_drafts(folder: Path) -> None:
    """Those that a killed process left. The caller must be the folder's only writer."""
    for path in entries(folder):
        if path.match(".*.partial"):
            remove(path)


def flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
