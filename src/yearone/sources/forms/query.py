"""The rows of a `query`: DuckDB SQL on the exports folder or, with a `url`, a database's own SQL.

An error can quote the rows that caused it, so only errors in the SQL itself are spelled out.
"""

from collections.abc import Iterator
from contextlib import chdir

import duckdb
import pyarrow as pa

from yearone.sources.forms.columns import BATCH_ROWS, Columns, tabular_text
from yearone.sources.forms.export import Export, Text
from yearone.sources.forms.remote import fetch_rows
from yearone.support import database
from yearone.support.errors import SettingsError

MEMORY_LIMIT = "1GB"

_ERRORS_IN_THE_SQL = (duckdb.ParserException, duckdb.BinderException, duckdb.CatalogException)


def read(export: Export) -> Iterator[Text]:
    yield tabular_text(export, _batches(export))


def _batches(export: Export) -> Iterator[Columns]:
    spill = str(export.scratch / "query") if export.scratch else ""
    with database.connect({}, memory_limit=MEMORY_LIMIT, temp_directory=spill) as db:
        (_fetch if export.settings.url else _select)(export, db)
        # A query's rows come in no set order, and the same rows must have the same digest.
        for batch in db.table("result").order("ALL").to_arrow_reader(BATCH_ROWS):
            yield dict(zip(batch.column_names, batch.columns, strict=True))


def _select(export: Export, db: database.Connection) -> None:
    query = str(export.settings.query)
    db.execute("SET allowed_directories = [?]", [f"{export.path}/"])
    db.execute("SET enable_external_access = false; SET lock_configuration = true")
    try:
        if [each.type for each in db.extract_statements(query)] != [duckdb.StatementType.SELECT]:
            raise SettingsError(f"{export.name} must be a single SELECT. Correct it.")
        with chdir(export.path):
            rows = db.sql(query)
            found = export.header_names.positions(rows.columns, "its result")
            rows.project(", ".join(f"#{at + 1} AS {field}" for field, at in found.items())).create(
                "result"
            )
    except duckdb.PermissionException:
        raise SettingsError(f"{export.name} may read only {export.path}. Correct it.") from None
    except _ERRORS_IN_THE_SQL as error:
        raise SettingsError(f"Correct {export.name}: {str(error).splitlines()[0]}") from error
    except duckdb.Error as error:
        raise export.failed_query(error) from error


def _fetch(export: Export, db: database.Connection) -> None:
    for number, columns in enumerate(fetch_rows(export)):
        rows = db.from_arrow(pa.table(columns))
        (rows.insert_into if number else rows.create)("result")
