"""What the reader of a form is given, and what it gives back."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from yearone.config.catalog import Source
from yearone.config.settings import SourceSettings
from yearone.lake.splits import Layout
from yearone.sources.headers import HeaderNames
from yearone.support.errors import DataRefusedError


@dataclass(frozen=True)
class Export:
    source: Source
    settings: SourceSettings
    path: Path
    """A file or, for a query, the exports folder."""
    name: str
    scratch: Path | None = None
    """A private folder for what does not fit in memory."""
    advance: Callable[[int], None] = lambda size: None
    """To be told of the bytes read from disk."""

    @property
    def header_names(self) -> HeaderNames:
        return HeaderNames(self.name, self.source, self.settings.columns)

    def unreadable(self, cause: object) -> DataRefusedError:
        return DataRefusedError(
            f"{self.name} is unreadable or cut short ({cause}). Export it again."
        )

    def undecodable(self) -> DataRefusedError:
        return DataRefusedError(
            f"{self.name} is not text in one encoding. Export it again as UTF-8, or set "
            f"sources.{self.source.name}.encoding."
        )

    def checked(self, text: pa.Array) -> pa.Array:
        """Refuses text that is not UTF-8."""
        try:
            text.validate(full=True)
        except pa.ArrowInvalid:
            raise self.undecodable() from None
        return text

    def failed_query(self, error: Exception) -> DataRefusedError:
        return DataRefusedError(
            f"{self.name} failed on the data ({type(error).__name__}). `yearone check` shows the "
            "whole message, which may name a student."
        )


@dataclass(frozen=True)
class Text:
    """Rows of UTF-8, without any title or header above them."""

    name: str
    layout: Layout
    blocks: Iterable[memoryview]
    first_line: int = 1
    offset: int | None = None
    """Where in the export's file these same bytes may be."""
