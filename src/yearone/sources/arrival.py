"""Whether tonight's exports are there, and have stopped changing."""

import time
from contextlib import suppress
from pathlib import Path

from yearone.config.catalog import SOURCES, fold
from yearone.config.settings_file import FILE_NAME, load_settings
from yearone.sources.discovery import find_files
from yearone.support.errors import DataRefusedError
from yearone.support.files import is_folder


def awaited(exports: Path, config: Path | None, quiet_seconds: float) -> str | None:
    """What is still to be waited for, if anything."""
    if not is_folder(exports):
        return f"the folder {exports} is not there"
    settings = load_settings(exports, config)
    try:
        files = find_files(exports, settings)
    except DataRefusedError as error:
        return str(error).rstrip(".")
    for name, paths in files.items():
        if not (paths or settings.source(name).url or settings.described(name).is_optional):
            return f"{exports} has no file of {name}"

    # A file on its way in often has another name, such as .grades.csv.x1Yz or grades.csv.part.
    words = tuple(word for source in SOURCES.values() for word in source.words)
    arriving = [path for path in exports.iterdir() if fold(path.name).startswith(words)]
    for path in sorted({exports / FILE_NAME, *arriving}.union(*files.values())):
        # A copy may be given the original's time of modification, but not its time of change.
        with suppress(FileNotFoundError):
            if time.time() - path.stat().st_ctime < quiet_seconds:
                return f"{path.name} has changed in the last {quiet_seconds:g} seconds"
    return None
