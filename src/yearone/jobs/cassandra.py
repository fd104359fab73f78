"""Cassandra tables as a job's input and output.

The submitter does the reading and the writing, so workers need neither the driver nor a login, and
a task that runs twice sees the same rows.
"""

import logging
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import Any

import pyarrow as pa
import pyarrow.parquet as parquet

from yearone.config.catalog import Source
from yearone.jobs.addresses import PASSWORD_VARIABLE, USER_VARIABLE, Address
from yearone.mapreduce.job import MAIN_OUTPUT, Job
from yearone.mapreduce.outputs import Outputs
from yearone.sources.any_table import pick_columns
from yearone.support.errors import DataRefusedError, SettingsError, YearoneError

try:
    import cassandra
    from cassandra import cluster, concurrent, policies, protocol, query
    from cassandra.auth import PlainTextAuthProvider
    from cassandra.metadata import protect_name
except ImportError:
    raise SettingsError("This needs the extra `cassandra`: pip install '.[cassandra]'.") from None

logging.getLogger("cassandra").setLevel(logging.CRITICAL)  # What matters is raised.

PAGE_ROWS, ROWS_A_SPLIT, FEWEST_RANGES = 5_000, 500_000, 8
LOWEST_TOKEN, HIGHEST_TOKEN = -(2**63), 2**63 - 1
TYPES = {
    "text": pa.string(),
    "bigint": pa.int64(),
    "int": pa.int32(),
    "smallint": pa.int16(),
    "tinyint": pa.int8(),
    "double": pa.float64(),
    "float": pa.float32(),
    "boolean": pa.bool_(),
    "timestamp": pa.timestamp("ms"),
    "blob": pa.binary(),
}
"""Any other type is read as text."""


class _Table:
    def __init__(self, address: Address, session: Any) -> None:
        self.address, self.session = address, session
        self.metadata = session.cluster.metadata
        self.keyspace = _named(self.metadata.keyspaces, address.keyspace)
        if not self.keyspace:
            raise SettingsError(f"Cassandra has no keyspace {address.keyspace!r}.")

    @property
    def about(self) -> Any:
        return _named(self.metadata.keyspaces[self.keyspace.name].tables, self.address.table)

    @property
    def name(self) -> str:
        table = self.about.name if self.about else self.address.table.lower()
        return f"{protect_name(self.keyspace.name)}.{protect_name(table)}"

    def prepare(self, statement: str) -> Any:
        prepared = self.session.prepare(statement)
        prepared.is_idempotent, prepared.fetch_size = True, PAGE_ROWS
        return prepared

    def scan(self, selection: str) -> Iterator[list[tuple[Any, ...]]]:
        """The rows of each range of tokens, in lists of bounded length."""
        token = f"token({_listed(column.name for column in self.about.partition_key)})"
        select = self.prepare(
            f"SELECT {selection} FROM {self.name} WHERE {token} > ? AND {token} <= ?"
        )
        ring = {each.value for each in self.metadata.token_map.ring}
        evenly = range(LOWEST_TOKEN, HIGHEST_TOKEN, 2**64 // FEWEST_RANGES)
        for ends in pairwise(sorted({*evenly, *ring, HIGHEST_TOKEN})):
            rows = []
            for row in self.session.execute(select, ends):
                rows.append(row)
                if len(rows) == ROWS_A_SPLIT:
                    yield rows
                    rows = []
            yield rows

    def execute_for_each(self, statement: Any, rows: Any) -> None:
        results = concurrent.execute_concurrent_with_args(
            self.session, statement, rows, concurrency=64, results_generator=True
        )
        for _ in results:
            pass


def read_table(url: str, source: Source) -> tuple[pa.Table, Callable[[], Iterator[pa.Table]]]:
    """The columns that the job wants with no rows, and a function that gives their rows."""
    address = Address.parse(url)
    with _connected(address) as table:
        if not table.about:
            raise SettingsError(f"Cassandra has no table {table.name}.")
        kinds = {name: column.cql_type for name, column in table.about.columns.items()}
    names = address.columns.split(",") if address.columns else list(kinds)
    if unknown := set(names) - set(kinds):
        raise SettingsError(f"{url} has no column {min(unknown)!r}.")
    names = [names[at] for at in pick_columns(url, source, names)]

    def as_table(rows: list[tuple[Any, ...]]) -> pa.Table:
        return pa.table({n: _column([r[at] for r in rows], kinds[n]) for at, n in enumerate(names)})

    def tables() -> Iterator[pa.Table]:
        with _connected(address) as table:
            yield from map(as_table, table.scan(_listed(names)))

    return as_table([]), tables


def open_table(url: str, job: Job) -> Callable[[Outputs], None]:
    """The table is created if it is absent, and ends up with the job's rows and no others."""
    address, schema = Address.parse(url), job.outputs[MAIN_OUTPUT]
    with _connected(address) as table:
        if not table.about:
            table.session.execute(_creation(table.name, job))
        existing = {name.lower(): column for name, column in table.about.columns.items()}
        if set(existing) != {name.lower() for name in schema.names}:
            raise SettingsError(f"{url} must have exactly the columns {', '.join(schema.names)}.")
        columns = [existing[name.lower()] for name in schema.names]
        in_key = {column.name.lower() for column in table.about.primary_key}
        key = [name for name in schema.names if name.lower() in in_key]

    def write(outputs: Outputs) -> None:
        _require_unique(url, outputs, key)
        with _connected(address) as table:
            # With one timestamp, a write that is sent twice changes nothing.
            now, marks = time.time_ns() // 1000, ", ".join("?" * len(columns))
            names = _listed(column.name for column in columns)
            insert = table.prepare(
                f"INSERT INTO {table.name} ({names}) VALUES ({marks}) USING TIMESTAMP {now}"
            )
            for file in outputs.files():
                for batch in parquet.ParquetFile(file).iter_batches():
                    values = map(
                        _as_stored, batch.columns, (c.cql_type for c in columns), strict=True
                    )
                    table.execute_for_each(insert, zip(*values, strict=True))
            _delete_older(table, now)

    return write


def _delete_older(table: _Table, now: int) -> None:
    key = [column.name for column in table.about.partition_key]
    matches = " AND ".join(f"{protect_name(name)} = ?" for name in key)
    # Writing a collection puts its own tombstone at now - 1.
    delete = table.prepare(f"DELETE FROM {table.name} USING TIMESTAMP {now - 1} WHERE {matches}")
    for keys in table.scan(f"DISTINCT {_listed(key)}"):
        table.execute_for_each(delete, keys)


def _require_unique(url: str, outputs: Outputs, key: list[str]) -> None:
    keys = pa.concat_tables(parquet.ParquetFile(file).read(key) for file in outputs.files())
    if len(keys.drop_null().group_by(key).aggregate([])) < len(keys):
        raise DataRefusedError(
            f"{url} would lose rows: its primary key ({', '.join(key)}) is null or repeats in the "
            "output. Write to a table with another key."
        )


def _creation(name: str, job: Job) -> str:
    spelled = {kind: word for word, kind in TYPES.items()}
    spelled |= {pa.list_(kind): f"frozen<list<{word}>>" for kind, word in spelled.items()}
    schema, key = job.outputs[MAIN_OUTPUT], job.primary_key or job.key
    if not key or not set(key) <= set(schema.names) or not set(schema.types) <= set(spelled):
        raise SettingsError(f"Create {name} first, with the columns {', '.join(schema.names)}.")
    columns = ", ".join(f"{protect_name(each.name)} {spelled[each.type]}" for each in schema)
    return f"CREATE TABLE IF NOT EXISTS {name} ({columns}, PRIMARY KEY ({_listed(key)}))"


def _arrow_type(cql: str) -> pa.DataType:
    """A set, a list and the keys of a map are all read as a list."""
    outer, _, inner = cql.removeprefix("frozen<").partition("<")
    if outer in ("set", "list", "map"):
        return pa.list_(TYPES.get(inner.split(",")[0].rstrip(">"), pa.string()))
    return TYPES.get(cql, pa.string())


def _column(values: list[Any], cql: str) -> pa.Array:
    kind = _arrow_type(cql)

    def plain(value: Any, kind: pa.DataType) -> Any:
        if value is not None and pa.types.is_list(kind):
            return [plain(item, kind.value_type) for item in value]
        return str(value) if value is not None and kind == pa.string() else value

    return pa.array([plain(value, kind) for value in values], kind)


def _as_stored(values: pa.Array, cql: str) -> Any:
    """Ids go through a job as text, and may be numbers in the table."""
    try:
        return values.cast(_arrow_type(cql)).to_pylist()
    except pa.ArrowException:
        raise DataRefusedError(
            f"A column of {values.type} does not fit Cassandra's {cql}."
        ) from None


def _listed(names: Any) -> str:
    return ", ".join(map(protect_name, names))


def _named(things: dict[str, Any], name: str) -> Any:
    """As in CQL, a name without quotes is in lower case."""
    return things.get(name) or things.get(name.lower())


@contextmanager
def _connected(address: Address) -> Iterator[_Table]:
    levels = cassandra.ConsistencyLevel.name_to_value
    if address.consistency.upper() not in levels:
        raise SettingsError(f"`consistency` must be one of {', '.join(levels)}.")
    profile = cluster.ExecutionProfile(
        load_balancing_policy=policies.TokenAwarePolicy(
            policies.DCAwareRoundRobinPolicy(address.dc)
        ),
        consistency_level=levels[address.consistency.upper()],
        request_timeout=60,
        row_factory=query.tuple_factory,
    )
    user = os.environ.get(USER_VARIABLE)
    login = user and PlainTextAuthProvider(user, os.environ.get(PASSWORD_VARIABLE, ""))
    profiles = {cluster.EXEC_PROFILE_DEFAULT: profile}
    try:
        with cluster.Cluster(
            list(address.hosts),
            address.port,
            auth_provider=login or None,
            execution_profiles=profiles,
        ) as nodes:
            session = nodes.connect()
            if not nodes.metadata.partitioner.endswith("Murmur3Partitioner"):
                raise SettingsError("Only Cassandra's default partitioner can be used.")
            yield _Table(address, session)
    except (cassandra.DriverException, cluster.NoHostAvailable, protocol.ErrorMessage) as error:
        where = f" in the data centre {address.dc}" if address.dc else ""
        raise YearoneError(
            f"Cassandra at {','.join(address.hosts)} failed{where}: {error}"
        ) from None
