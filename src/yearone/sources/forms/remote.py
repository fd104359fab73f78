"""Reading a source from a database, through SQLAlchemy."""

import os
from collections.abc import Iterator
from itertools import chain

import pyarrow as pa

from yearone.config.settings import password_variable
from yearone.sources.cells import as_text
from yearone.sources.forms.columns import BATCH_ROWS, Columns
from yearone.sources.forms.export import Export
from yearone.support.errors import SettingsError, YearoneError


def fetch_rows(export: Export) -> Iterator[Columns]:
    """At least one batch, from a transaction that is never committed."""
    setting, variable = f"sources.{export.source.name}.url", password_variable(export.source.name)
    try:
        import sqlalchemy
        from sqlalchemy import exc
    except ImportError:
        raise SettingsError(
            f"{setting} needs the extra `database`: pip install '.[database]'."
        ) from None
    try:
        url = sqlalchemy.make_url(str(export.settings.url)).set(password=os.environ.get(variable))
        engine = sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool)
    except (exc.ArgumentError, ImportError, ValueError) as error:
        raise SettingsError(f"Correct {setting}, or install its driver: {error}") from None

    options = {"stream_results": True, "no_parameters": True, "postgresql_readonly": True}
    try:
        with engine.connect() as connection:
            result = connection.execution_options(**options).exec_driver_sql(
                str(export.settings.query)
            )
            found = export.header_names.positions(list(result.keys()), "its result")
            for rows in chain([[]], result.partitions(BATCH_ROWS)):
                yield {
                    field: pa.array([as_text(row[at]) for row in rows], pa.string())
                    for field, at in found.items()
                }
    except exc.OperationalError as error:
        raise YearoneError(
            f"The database of {export.source.name} did not give its rows: "
            f"{str(error.orig).splitlines()[0]}. Check {setting}, and the password in {variable}."
        ) from None
    except exc.ProgrammingError as error:
        raise SettingsError(f"Correct {export.name}: {str(error.orig).splitlines()[0]}") from None
    except exc.DBAPIError as error:
        raise export.failed_query(error) from error.orig
