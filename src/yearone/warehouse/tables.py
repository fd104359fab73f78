"""Building tables, and their public twins, as they are needed: each after those that it reads."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from string.templatelib import Template
from typing import Any

import duckdb

from yearone import bundled
from yearone.config.sections import require_known
from yearone.mapreduce.job import load_job
from yearone.study import JOB_2
from yearone.support import database
from yearone.support.database import Connection, quoted
from yearone.warehouse import gate
from yearone.warehouse.declarations import DECLARATION, QUERY, Table, load_tables
from yearone.warehouse.dependencies import tables_read, variables_read

TRUE, SHOWN = "memory", "shown"
"""The two databases in memory. A query in the second cannot come upon a table of the first."""


def define_rules(db: Connection) -> None:
    """The macros of include/sql/rules/, as job 2 has them."""
    db.execute("\n;\n".join(load_job(bundled.JOBS / JOB_2).macros))


class Warehouse:
    """`db` has the jobs' outputs, from which every table starts."""

    def __init__(self, db: Connection, variables: Mapping[str, Any]) -> None:
        self.db, self.variables = db, dict(variables)
        self._built: set[tuple[str, str]] = set()
        self._building: list[tuple[str, str]] = []
        database.set_variables(db, variables)
        define_rules(db)
        db.execute(bundled.sql("macros") + bundled.sql("disclosure"))
        db.execute(quoted(t"ATTACH ':memory:' AS {SHOWN:name}"))

    def query(self, sql: str, **params: Any) -> duckdb.DuckDBPyRelation:
        """A query of the true tables."""
        self._require_variables(sql)
        for name in tables_read(sql):
            self.true(name)
        return self.db.sql(sql, params=params or None)

    def true(self, name: str) -> Template:
        """Where the table is, once it has been built."""
        place = t"{TRUE:name}.{name:name}"
        if (table := load_tables().get(name)) and (TRUE, name) not in self._built:
            with self._making(TRUE, table):
                form = "VIEW" if table.large else "TABLE"
                self._execute(t"CREATE {form:sql} {place} AS {self._declared(table, self.query)}")
        return place

    def public(self, name: str) -> Template:
        """Where the table's public twin is, once it has been built."""
        place, table = t"{SHOWN:name}.{name:name}", load_tables()[name]
        if (SHOWN, name) not in self._built:
            with self._making(SHOWN, table):
                (self._derive if table.from_public else self._gate)(table, place)
        return place

    def _gate(self, table: Table, place: Template) -> None:
        rows = self.true(table.name)
        if table.shown_cells_only:
            rows = t"({self._over_shown_cells(table)})"
        types = database.column_types(self.db, rows)
        self._execute(
            t"CREATE TABLE {place} AS {gate.twin_query(table, rows, types, self._allowed)}"
        )

    def _allowed(self, name: str) -> tuple[Template, list[str]]:
        place = self.public(name) if load_tables()[name].from_public else self.true(name)
        return place, self.db.sql(quoted(t"FROM {place}")).columns

    def _over_shown_cells(self, table: Table) -> Template:
        """Otherwise a degree's total, less its shown cells, would give a suppressed cell away."""
        cells = self.public("shown_cells")
        narrowed = [
            t"{name:name} AS (FROM {TRUE:name}.{name:name} SEMI JOIN {cells} USING (degree, band))"
            for name in tables_read(table.query)
            if {"degree", "band"} <= set(self.db.table(name).columns)
        ]
        if not narrowed:
            raise table.fault(QUERY, "`shown_cells_only` needs it to read a table with a band.")
        return t"WITH {narrowed} {self._declared(table, self.db.sql)}"

    def _derive(self, table: Table, place: Template) -> None:
        self._require_variables(table.query)
        for name in tables_read(table.query):
            if name not in load_tables() or not load_tables()[name].columns:
                raise table.fault(QUERY, f"it is `from_public`, but {name} has no public twin.")
            self.public(name)
        self._execute(t"USE {SHOWN:name}")
        try:
            self._execute(t"CREATE TABLE {place} AS {self._declared(table, self.db.sql)}")
        finally:
            self._execute(t"USE {TRUE:name}")

    def _declared(self, table: Table, bind: Callable[[str], duckdb.DuckDBPyRelation]) -> Template:
        """The table's query, with the columns that it declares, in their order."""
        given, query = bind(table.query).columns, t"({table.query:sql}\n)"
        if not table.columns:
            return t"FROM {query}"
        added = {
            name: t"{column.of:name} / nullif({column.per:name}, 0)" if column.per else t"false"
            for name, column in table.columns.items()
            if column.kind in ("rate", "suppressed")
        }
        if odd := sorted((set(given) | set(added)) ^ set(table.columns)):
            raise table.fault(DECLARATION, f"`{odd[0]}` is in only one of it and the query.")
        columns = [t"{added.get(name, t'{name:name}')} AS {name:name}" for name in table.columns]
        return t"SELECT {columns} FROM {query}"

    def _require_variables(self, sql: str) -> None:
        """DuckDB takes an unknown one for NULL, which would empty a result in silence."""
        for name in variables_read(sql):
            if name is None:
                raise duckdb.BinderException("getvariable needs the name of a setting, in quotes")
            try:
                require_known([name], self.variables, "setting")
            except ValueError as error:
                raise duckdb.BinderException(str(error)) from None

    @contextmanager
    def _making(self, where: str, table: Table) -> Iterator[None]:
        if (where, table.name) in self._building:
            raise table.fault(QUERY, "it reads itself, by way of other tables or directly.")
        self._building.append((where, table.name))
        try:
            yield
        except (duckdb.ParserException, duckdb.BinderException, duckdb.CatalogException) as error:
            raise table.fault(QUERY, error) from None
        finally:
            self._building.pop()
        self._built.add((where, table.name))

    def _execute(self, statement: Template) -> None:
        self.db.execute(quoted(statement))
