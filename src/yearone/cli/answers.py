"""The commands that answer questions from a release."""

import os
from pathlib import Path

import click

from yearone.cli.options import home_option
from yearone.cli.output import FORMATS, print_rows, print_table, printable_lines
from yearone.support.errors import DamagedSplitError, SettingsError, YearoneError

release_option = click.option(
    "--release", metavar="ID", help="An earlier release.  [default: the current one]"
)
file_type = click.Path(dir_okay=False, path_type=Path)


@click.command(context_settings={"ignore_unknown_options": True})  # A query may start with "--".
@click.argument("query")
@click.option("--internal", is_flag=True, help="Query the owner's database, with student rows.")
@release_option
@click.option(
    "--format", "style", type=click.Choice(FORMATS), default=FORMATS[0], show_default=True
)
@home_option
def sql(query: str, internal: bool, release: str | None, style: str, home: Path | None) -> None:
    """Run a read-only DuckDB query on a release.

    With --internal, the view `history` has the failure index of every release that is kept.

    \b
    Examples:
      yearone sql "SHOW TABLES"
      yearone sql "FROM failure_index WHERE band = 'AP' ORDER BY failure_index DESC"
      yearone sql --internal --format csv "FROM rejects" > rejects.csv
    """
    import duckdb

    from yearone.home import INTERNAL_DATABASE, PUBLIC_DATABASE, Home
    from yearone.releases.reading import open_database

    place, name = Home(home), INTERNAL_DATABASE if internal else PUBLIC_DATABASE
    path = place.release(release) / name
    others = place.all_releases() if internal and "history" in query.lower() else []
    try:
        with open_database(path, [other / name for other in others]) as db:
            print_rows(db, query, style)
    except duckdb.IOException as error:
        raise YearoneError(str(error)) from None
    except duckdb.Error as error:
        is_hidden = isinstance(error, duckdb.CatalogException) and not internal
        hint = "\nStudent rows, rejects and outliers need --internal." if is_hidden else ""
        raise SettingsError(f"{error}{hint}") from None


@click.command()
@click.option("--internal", is_flag=True, help="With nothing suppressed, and with what changed.")
@click.option("--output", type=file_type, help="[default: with --internal, in HOME/outputs]")
@release_option
@home_option
def report(internal: bool, output: Path | None, release: str | None, home: Path | None) -> None:
    """Print where a release's report is, or write its internal version."""
    from yearone.home import REPORT, Home

    place = Home(home)
    folder = place.release(release)
    if internal:
        from yearone.report.page import render_internal_report

        place.outputs.mkdir(mode=0o700, exist_ok=True)
        output = output or place.outputs / f"internal-report-{folder.name}.html"
        text = render_internal_report(folder, place.release_before(folder))
        with output.open("w", encoding="utf-8") as file:
            os.fchmod(file.fileno(), 0o600)
            file.write(text)
    elif output:
        output.write_bytes((folder / REPORT).read_bytes())
    click.echo(output or folder / REPORT)


@click.command()
@click.argument("file", type=file_type)
@click.option("--table", default="failure_index", show_default=True, help="The one for a .csv.")
@release_option
@home_option
def export(file: Path, table: str, release: str | None, home: Path | None) -> None:
    """Write the public tables as .xlsx, one of them as .csv, or the chart as .svg."""
    from yearone.home import Home
    from yearone.tools import export

    export.export(Home(home).release(release), file, table)
    click.echo(f"Wrote {file}")


@click.command()
@click.argument("student")
@release_option
@home_option
def explain(student: str, release: str | None, home: Path | None) -> None:
    """Show one student's rows in the exports, and each step to their status."""
    from yearone.home import Home
    from yearone.tools import explain

    place = Home(home)
    try:
        found = explain.explain(student, place.release(release), place)
    except DamagedSplitError as error:
        raise YearoneError(f"{error} Only the newest and pinned releases keep theirs.") from None
    if not found.rows:
        raise SettingsError(f"No row has the student {student!r}. Leading zeros count.")
    for source, rows in found.rows.items():
        click.secho(source, bold=True)
        print_table(list(rows[0]), (tuple(row.values()) for row in rows))
        click.echo()
    click.echo(printable_lines(found.steps.rstrip()))


COMMANDS = (sql, report, export, explain)
