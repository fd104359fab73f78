"""A split: a run of whole rows that is stored in the lake and mapped by one task."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict

SPLIT_BYTES = 64 << 20


class Layout(BaseModel):
    """How the rows of a text are divided into fields."""

    model_config = ConfigDict(frozen=True)

    source: str
    """Empty for a table that is none of the registrar's."""
    separator: str
    header: tuple[str, ...] | None
    positions: dict[str, int]
    """Where each field that the file has stands in a row."""
    width: int
    """A value past this many fields is an extra field."""
    usual_width: int
    """How many fields most rows have, counting empty ones at the end."""
    required_width: int
    """How many fields it takes to reach the last required one."""

    @property
    def has_quotes(self) -> bool:
        """In the UIB layout, tabs and no header, a quote is a character like any other."""
        return self.header is not None or self.separator != "\t"


class Split(BaseModel):
    model_config = ConfigDict(frozen=True)

    digest: str
    size: int
    file: str
    first_line: int = 1
    lines: int = 0
    layout: Layout | None = None
    """With a layout, the split is UTF-8 text that ends in a line break. Otherwise it is Parquet."""
    origin: tuple[Path, int] | None = None
    """A file and offset where the same bytes may still be found. Only the digest can tell."""


Inputs = dict[str, list[Split]]
"""A job's splits, by the name of the input that they belong to."""


def same_inputs(*both: Inputs) -> bool:
    """Whether they hold the same rows under the same names, wherever their folders are."""
    first, second = map(without_origins, both)
    return first == second


def without_origins(inputs: Inputs) -> Inputs:
    return {
        name: [split.model_copy(update={"origin": None}) for split in splits]
        for name, splits in inputs.items()
        if splits
    }
