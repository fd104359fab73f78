"""Which splits each file gave last time, so that a file that is untouched is not read again."""

import stat
import time
from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter

from yearone.lake.local import read_range
from yearone.lake.splits import Split
from yearone.sources.forms.export import Export
from yearone.sources.layout import HEAD_BYTES
from yearone.support.digests import checked_content, code_digest, digest_of, with_digest
from yearone.support.errors import DataRefusedError

SETTLING_SECONDS = 2.0
"""File systems round times by up to this, so a younger file could change and keep its stamp."""

Texts = list[list[Split]]
_BY_KEY = TypeAdapter(dict[str, Texts])


def stamp(path: Path) -> tuple[int, int, int, int]:
    """Size, inode, and both times. No write can leave the last, the time of change, as it was."""
    try:
        found = path.stat()
        if not stat.S_ISREG(found.st_mode):
            raise OSError(0, "it is not a regular file")
    except OSError as error:
        raise DataRefusedError(
            f"{path.name} is unreadable ({error.strerror}). Export it again."
        ) from None
    return found.st_size, found.st_ino, found.st_mtime_ns, found.st_ctime_ns


class Stamps:
    """The splits of each file, by a key of its state. If their file is damaged, it starts empty."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._before: dict[str, Texts] = {}
        self._now: dict[str, Texts] = {}
        with suppress(OSError, ValueError):
            self._before = _BY_KEY.validate_json(checked_content(path.read_bytes()))

    def key(self, export: Export) -> str | None:
        """Changes when the file does. None if it changed too lately for its times to show that."""
        state = stamp(export.path)
        if time.time() - state[-1] / 1e9 < SETTLING_SECONDS:
            return None
        return _key(export, state)

    def key_of_start(self, export: Export) -> str | None:
        """Changes only when the file's head or its settings do. None for a small file."""
        with suppress(OSError):
            if export.path.stat().st_size > HEAD_BYTES:
                return _key(export, digest_of(read_range(export.path, 0, HEAD_BYTES)))
        return None

    def recall(self, key: str | None) -> Texts | None:
        return self._before.get(key) if key else None

    def note(self, key: str | None, texts: Texts) -> None:
        if key:
            self._now[key] = texts

    def save(self) -> None:
        if self._now != self._before:
            self._path.parent.mkdir(mode=0o700, exist_ok=True)
            self._path.write_bytes(with_digest(_BY_KEY.dump_json(self._now)))


def _key(export: Export, state: object) -> str:
    facts = code_digest(), export.source, export.settings, export.path, export.name, state
    return digest_of(ascii(facts).encode())
