"""Finding a source's fields among the names of a file's columns."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from yearone.config.catalog import Source, fold
from yearone.support.errors import DataRefusedError

MAX_COLUMNS = 2_000

_LINKING_WORDS = {"d", "de", "del", "l", "la"}


class UnknownColumnsError(DataRefusedError):
    """The message quotes no more of `header` than is safe to log."""

    def __init__(self, message: str, header: Sequence[str], fields: Sequence[str]) -> None:
        super().__init__(message)
        self.header, self.fields = header, fields


class HeaderNames:
    """`columns` maps a field to the name that the settings give it."""

    def __init__(self, file: str, source: Source, columns: Mapping[str, str]) -> None:
        self.file, self.source, self.columns = file, source, columns

    def missing_from(self, cells: Sequence[str]) -> list[str]:
        return [field for field in self.source.required if not self._candidates(field, cells)]

    def matches(self, cells: Sequence[str]) -> dict[str, list[int]]:
        return {field: self._candidates(field, cells) for field in self.source.fields}

    def positions(self, cells: Sequence[str], header: str = "the header") -> dict[str, int]:
        """Where each field stands. Refuses a header that lacks one, or that could mean two."""
        require_few_columns(self.file, len(list(filter(None, cells))))
        if missing := self.missing_from(cells):
            raise self._refusal(f"{header} has no column for {', '.join(missing)}", cells, missing)
        found = self.matches(cells)
        for field, places in found.items():
            if len(places) > 1:
                twins = " and ".join(repr(cells[at]) for at in places)
                raise self._refusal(f"the columns {twins} could each be `{field}`", cells, [field])
            if not places and field in self.columns:
                cause = f"{header} has no column {self.columns[field]!r}"
                raise self._refusal(cause, cells, [field])
        return {field: places[0] for field, places in found.items() if places}

    def _candidates(self, field: str, cells: Sequence[str]) -> list[int]:
        """A name from the settings wins over the field's own, and that over the usual others."""
        keys = [_key(cell) for cell in cells]
        claimed = {_key(name) for other, name in self.columns.items() if other != field}
        ranked = [[field], self.source.fields[field]]
        if field in self.columns:
            ranked.insert(0, [self.columns[field]])
        for names in ranked:
            wanted = {_key(name) for name in names} - claimed
            if found := [at for at, key in enumerate(keys) if key in wanted]:
                return found
        return []

    def _refusal(self, cause: str, cells: Sequence[str], fields: list[str]) -> DataRefusedError:
        return UnknownColumnsError(
            f"{self.file}: {cause}. Correct the file, or name the column under "
            f'[sources.{self.source.name}] with columns = {{ {fields[0]} = "..." }}.',
            cells,
            fields,
        )


def require_few_columns(file: str, count: int) -> None:
    if count > MAX_COLUMNS:
        raise DataRefusedError(
            f"{file} has over {MAX_COLUMNS:,} columns. Export only those that the study reads."
        )


@lru_cache(maxsize=2 * MAX_COLUMNS)
def _key(name: str) -> str:
    words = fold(name).split()
    return "".join([word for word in words if word not in _LINKING_WORDS] or words) or name.strip()
