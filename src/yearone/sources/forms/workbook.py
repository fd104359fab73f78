"""Excel workbooks. Each sheet is read as if it had been saved as CSV, but with all its digits."""

import json
import logging
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from dataclasses import replace

from yearone.sources import sheets
from yearone.sources.forms.export import Export, Text
from yearone.sources.forms.plain import delimited_text
from yearone.support.errors import DataRefusedError

log = logging.getLogger(__name__)

MAX_UNPACKED_BYTES = 2 << 30


def read(export: Export) -> Iterator[Text]:
    setting = f"sources.{export.source.name}.sheets"
    found = _sheets(export)
    if absent := [name for name in export.settings.sheets if name not in found]:
        raise DataRefusedError(f"{export.name} has no sheet {absent[0]!r}. Correct {setting}.")
    tables = {
        name: text for name, (width, text) in found.items() if width >= len(export.source.required)
    }
    if not tables and any(width for width, _ in found.values()):
        raise DataRefusedError(
            f"{export.name}: no sheet is wide enough for {', '.join(export.source.required)}. "
            "If each row stands in one cell, save the sheet as CSV."
        )
    if others := [name for name in found if name not in tables]:
        log.info("%s: sheets not read: %s", export.name, ", ".join(others))
    for name, text in tables.items():
        sheet = replace(export, name=f"{export.name}[{name}]" if len(tables) > 1 else export.name)
        try:
            rows = delimited_text(iter([memoryview(text.encode())]), sheet.header_names, ",")
        except DataRefusedError as error:
            if len(tables) > 1:
                error.args = (f"{error} To leave the sheet out, list the others in {setting}.",)
            raise
        yield replace(rows, offset=None)


def _sheets(export: Export) -> dict[str, tuple[int, str]]:
    """Each sheet's width and text. One that is hidden or not wanted has neither."""
    too_large = (
        f"A workbook may unpack to {MAX_UNPACKED_BYTES >> 30} GB and take "
        f"{sheets.MEMORY_BYTES >> 30} GB of memory. Save it as CSV."
    )
    try:
        with zipfile.ZipFile(export.path) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
    except OSError, zipfile.BadZipFile:
        raise export.unreadable("it is not a whole workbook, or it has a password") from None
    if unpacked > MAX_UNPACKED_BYTES:
        raise DataRefusedError(f"{export.name} is too large. {too_large}")
    command = [sys.executable, "-P", "-m", sheets.__name__, export.path, *export.settings.sheets]
    done = subprocess.run(command, capture_output=True)  # type: ignore[arg-type]
    if done.returncode:
        raise DataRefusedError(
            f"{export.name} is damaged, or has cells too far apart or too many. {too_large}"
        )
    export.advance(export.path.stat().st_size)
    found: dict[str, tuple[int, str]] = json.loads(done.stdout)
    return found
