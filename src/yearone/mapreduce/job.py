"""A job is a folder: job.toml, and the SQL or Python steps that it names."""

import base64
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import pyarrow as pa
from pydantic import Field, PlainSerializer, PlainValidator, ValidationError, model_validator

from yearone.config.catalog import SOURCES
from yearone.config.sections import Section, describe
from yearone.support.errors import SettingsError

DEFINITION = "job.toml"
MAIN_OUTPUT = "output"


def _schema(given: Any) -> pa.Schema:
    """From the names of Arrow's types in a job's file, or from what `_spelled` sent to a worker."""
    if isinstance(given, str):
        return pa.ipc.read_schema(pa.py_buffer(base64.b64decode(given)))
    return pa.schema({name: _type(kind) for name, kind in dict(given).items()})


def _type(name: str) -> pa.DataType:
    return pa.list_(_type(name[:-2])) if name.endswith("[]") else pa.type_for_alias(name)


def _spelled(schema: pa.Schema) -> str:
    return base64.b64encode(schema.serialize()).decode()


Columns = Annotated[pa.Schema, PlainValidator(_schema), PlainSerializer(_spelled)]


class Input(Section):
    """A table, unless it is one of the registrar's sources, another job's output, or lines."""

    source: str | None = None
    job: str | None = None
    lines: bool = False
    fields: tuple[str, ...] = ()
    """The columns that the map step reads; all, if none is named."""
    fields_if: dict[str, str] = {}
    """More of them, each read only when a param is true."""
    names: dict[str, tuple[str, ...]] = {}
    """What else a header may call a field."""
    varied: tuple[str, ...] = ()
    """A source's fields that have too many values to gain from a dictionary."""
    broadcast: bool = False
    """Small enough to be mapped first, and handed whole to every task."""
    map: str
    combine: str | None = None
    """Shrinks what the map step emits. The result must not depend on whether it runs."""
    emits: Columns | None = None

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if sum(map(bool, (self.source, self.job, self.lines))) > 1:
            raise ValueError("give only one of source, job and lines")
        if self.source and self.source not in SOURCES:
            raise ValueError(f"`source` must be one of {', '.join(SOURCES)}")
        known = SOURCES[self.source].fields if self.source else None
        if known and not (self.fields and set(self.fields) <= set(known)):
            raise ValueError(f"`fields` must be some of {', '.join(known)}")
        return self

    def fields_read(self, params: dict[str, Any]) -> list[str]:
        return [*self.fields, *(name for name, param in self.fields_if.items() if params[param])]


class Summary(Section):
    """A small table that needs the whole input. One step makes it, and the tasks are handed it."""

    of: tuple[str, ...]
    """The side outputs that the step takes: those of the map steps, unless it comes `after`."""
    after: str | None = None
    """An input that is another job's output. The side outputs are that job's, so even the map
    tasks get the summary."""
    step: str


class Job(Section):
    name: str
    description: str
    inputs: Annotated[dict[str, Input], Field(min_length=1)]
    key: tuple[str, ...] = ()
    """Rows that agree on these columns reach the same reduce task, whichever their input."""
    sorted: bool = False
    """Each partition takes a range of the key, and not those with some hash."""
    reduce: str | None = None
    partition_mb: Annotated[float, Field(gt=0)] = 192
    """How much input goes to one reduce task."""
    compress: bool = True
    """Whether the outputs are compressed on their way to whatever reads them next."""
    macros: tuple[str, ...] = ()
    """The SQL that runs before each SQL step. job.toml names its files."""
    summaries: dict[str, Summary] = {}
    params: dict[str, bool | int | float | str] = {}
    needs: dict[str, Literal["bool", "int", "float", "str"]] = {}
    """Params that have no default, with their types."""
    map_reads: tuple[str, ...] | None = None
    """If set, map steps are given only these params and broadcast inputs. So a change to another
    does not outdate their cached results."""
    output: Columns | None = None
    primary_key: tuple[str, ...] = ()
    """Columns that tell the output's rows apart, for a table that has to be created."""
    side_outputs: dict[str, Columns] = {}
    side_reduces: dict[str, str] = {}
    """By side output, a further reduce step that fills it."""

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        if bool(self.key) != bool(self.reduce):
            raise ValueError("give both `key` and `reduce` or, for a map-only job, neither")
        if self.sorted and len(self.key) != 1:
            raise ValueError("a sorted job needs a `key` of one column")
        if not self.reduce and any(spec.combine for spec in self.inputs.values()):
            raise ValueError("a map-only job cannot have a combine step")
        if set(self.side_reduces) - set(self.side_outputs):
            raise ValueError("each of `side_reduces` must be one of `side_outputs`")
        if any(each.after not in (None, *self.inputs) for each in self.summaries.values()):
            raise ValueError("a summary must come `after` one of the inputs")
        if self.summarised - set(self.side_outputs):
            raise ValueError("a summary must be `of` some of `side_outputs`")
        return self

    @property
    def summarised(self) -> set[str]:
        """The side outputs of the map steps that some summary takes."""
        return {name for each in self.summaries.values() if not each.after for name in each.of}

    def read_by_map(self, named: dict[str, Any]) -> dict[str, Any]:
        given = named if self.map_reads is None else self.map_reads
        return {name: value for name, value in named.items() if name in given}

    @property
    def outputs(self) -> dict[str, pa.Schema]:
        return {MAIN_OUTPUT: self.output, **self.side_outputs}

    @property
    def shuffled(self) -> dict[str, pa.Schema]:
        """What each input sends to the reduce step."""
        return {name: spec.emits for name, spec in self.inputs.items() if not spec.broadcast}


def load_job(folder: Path) -> Job:
    path = folder / DEFINITION
    try:
        written = tomllib.loads(path.read_text("utf-8-sig"))
        job = Job.model_validate({"name": folder.name, **written})
        macros = tuple((folder / name).read_text("utf-8-sig") for name in job.macros)
        return job.model_copy(update={"macros": macros})
    except (OSError, tomllib.TOMLDecodeError, UnicodeError) as error:
        raise SettingsError(f"Cannot read the job {path}: {error}.") from None
    except ValidationError as error:
        raise SettingsError(f"Correct {path}: {describe(error)}") from None
