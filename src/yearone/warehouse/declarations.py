"""A table is a folder: table.sql is its query, and table.toml says what its columns are."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Literal, Self

from pydantic import ValidationError, model_validator

from yearone import bundled
from yearone.config.sections import Section, describe
from yearone.support.errors import SettingsError
from yearone.support.files import entries, exists, is_folder

QUERY, DECLARATION = "table.sql", "table.toml"

Database = Literal["internal", "public"]
DATABASES: tuple[Database, ...] = ("internal", "public")

Kind = Literal[
    "private",  # Never public.
    "key",  # Says which row it is.
    "label",  # Comes from the settings or the degrees source, and says nothing of students.
    "students",  # How many students the row is about.
    "amount",  # A sum over those students, such as credits.
    "bad",  # The part `of` either that had a bad outcome.
    "good",  # The part that had a good one.
    "part",  # Any other part.
    "rate",  # Added to the query's columns: `of` divided by `per`.
    "statistic",  # Any other figure. It is public only if the table is `exact` or `from_public`.
    "share",  # A statistic between 0 and 1.
    "suppressed",  # Added to an exact table: whether the row's figures are hidden.
]
PARTS = ("bad", "good", "part")
COUNTS = ("students", "amount", *PARTS)


class Column(Section):
    kind: Kind = "private"
    comment: str = ""
    of: str | None = None
    per: str | None = None
    hidden_with: str | None = None
    """A bad outcome whose hiding this column would undo."""
    among: str | None = None
    """For a key: the table of the values that may be public."""
    stored_in: tuple[Database, ...] = DATABASES
    values_in: str | None = None
    """A small table whose column of this name has all the values. It is then stored as an ENUM."""
    compression: str | None = None
    """In a table that has an ENUM, DuckDB's name for one. To let it try each would take seconds."""

    @property
    def meaning(self) -> str:
        return self.comment or f"{self.of} / {self.per}."


class Table(Section):
    name: str
    query: str
    comment: str = ""
    stored_in: tuple[Database, ...] = DATABASES
    columns: dict[str, Column] = {}
    large: bool = False
    """It grows with the input, so it is never held in memory."""
    exact: bool = False
    """In public, a row is either exact or suppressed, and not rounded."""
    from_public: bool = False
    """Its public twin is the same query, over the public twins of the tables that it reads."""
    shown_cells_only: bool = False
    """Its public twin leaves out the students of suppressed cells."""
    about_the_run: bool = False
    """It differs from run to run, even on the same inputs, so releases are not compared by it."""

    @model_validator(mode="after")
    def _columns_fit(self) -> Self:
        if self.stored_in and not (self.comment and self.columns):
            raise ValueError("a table that is stored needs a `comment` and its [columns]")
        for name, column in self.columns.items():
            if fault := self._fault_of(column):
                raise ValueError(f"the column `{name}` {fault}")
        return self

    def _fault_of(self, column: Column) -> str | None:
        wholes, counts = self.named("students", "amount"), self.named(*COUNTS)
        if column.kind == "rate":
            is_sound = {column.of, column.per} <= set(counts)
            return None if is_sound else "needs `of` and `per`, each the name of a count"
        if not column.comment:
            return "needs a `comment`"
        if column.kind in PARTS and column.of not in wholes:
            return "needs `of`, the name of a column of kind `students` or `amount`"
        if column.kind in COUNTS and len(self.named("students")) != 1:
            return "needs exactly one column of kind `students` in its table"
        if column.kind in ("statistic", "share") and not (self.exact or self.from_public):
            return "is of a kind that only a table that is `exact` or `from_public` may have"
        return None

    def named(self, *kinds: Kind | str) -> list[str]:
        return [name for name, column in self.columns.items() if column.kind in kinds]

    def stored_columns(self, database: Database) -> dict[str, Column]:
        return {
            name: column
            for name, column in self.columns.items()
            if database in column.stored_in and (column.kind, database) != ("private", "public")
        }

    def fault(self, file: str, cause: object) -> SettingsError:
        return SettingsError(f"Correct {bundled.TABLES / self.name / file}: {cause}")


@cache
def load_tables() -> dict[str, Table]:
    """Every table, by name."""
    return {folder.name: _load(folder) for folder in entries(bundled.TABLES) if is_folder(folder)}


def stored_tables(database: Database) -> list[Table]:
    return [table for table in load_tables().values() if database in table.stored_in]


def _load(folder: Path) -> Table:
    """A folder with no declaration is a working table, which only other queries read."""
    path = folder / DECLARATION
    try:
        declared = tomllib.loads(path.read_text("utf-8-sig")) if exists(path) else {"stored_in": []}
        query = (folder / QUERY).read_text("utf-8-sig").strip().removesuffix(";")
        return Table.model_validate(declared | {"name": folder.name, "query": query})
    except (OSError, UnicodeError, tomllib.TOMLDecodeError) as error:
        raise SettingsError(f"Cannot read the table in {folder}: {error}.") from None
    except ValidationError as error:
        raise SettingsError(f"Correct {path}: {describe(error)}") from None
