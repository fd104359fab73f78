"""The commands that list, compare and keep releases."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from yearone.cli.options import home_option
from yearone.cli.output import print_table
from yearone.support.errors import SettingsError, YearoneError

ROWS_SHOWN = 5

release_argument = click.argument("release", metavar="ID")


@click.command()
@home_option
def releases(home: Path | None) -> None:
    """List the releases, newest first."""
    from yearone.home import Home
    from yearone.releases.history import list_releases

    listed = list_releases(Home(home))
    print_table(
        ["release", "students shown", "failed", "notes", "to pass first year"],
        [
            (each.id, each.students, each.failed, ", ".join(each.notes), each.rule)
            for each in listed
        ],
    )


@click.command()
@click.argument("before", metavar="A")
@click.argument("after", metavar="[B]", default="current")
@click.option("--table", help="Show every row of this table that differs, and nothing else.")
@home_option
def diff(before: str, after: str, table: str | None, home: Path | None) -> None:
    """Show which figures, inputs and settings differ between two releases.

    B is the current release unless given. Suppressed cells are shown too.
    """
    from yearone.home import INTERNAL_DATABASE, Home
    from yearone.releases.history import changed_inputs, changed_settings, moved_cells
    from yearone.tools.diff import changed_rows, comparable_tables

    pair, tables = (Home(home).release(before), Home(home).release(after)), comparable_tables()
    if table:
        if table not in tables:
            raise SettingsError(f"{table!r} cannot be compared. Use: {', '.join(tables)}.")
        _print_differences("row", [table, "A", "B"], changed_rows(*pair, [tables[table]])[table])
        return
    cells = moved_cells(*pair, INTERNAL_DATABASE)
    _print_differences("cell", ["degree", "band", "A", "B", "points"], cells)
    del tables["failure_index"]
    for name, rows in changed_rows(*pair, list(tables.values())).items():
        if rows:
            print_table([name, "A", "B"], rows[:ROWS_SHOWN])
            more = len(rows) - ROWS_SHOWN
            click.echo(f"... and {more:,} more; see them with --table {name}\n" if more > 0 else "")
    _print_differences("input", ["source", "file", "in B"], changed_inputs(*pair))
    _print_differences("setting", ["setting", "A", "B"], changed_settings(*pair))


def _print_differences(noun: str, names: list[str], rows: Sequence[tuple[Any, ...]]) -> None:
    if rows:
        print_table(names, rows)
    click.echo("" if rows else f"No {noun} differs.\n")


@click.command()
@release_argument
@home_option
def rollback(release: str, home: Path | None) -> None:
    """Make another release the current one.

    Later runs publish again only once the exports or the settings differ from those of the
    releases that were rolled back.
    """
    from yearone.home import Home

    place = Home(home)
    with place.writing():
        place.roll_back(place.release(release))
    click.echo(f"The current release is {place.release().name}.")


@click.command()
@release_argument
@click.option("--undo", is_flag=True, help="Let it be pruned again.")
@home_option
def pin(release: str, undo: bool, home: Path | None) -> None:
    """Keep a release, and its staged inputs, for good. ID may be `current`."""
    from yearone.home import RELEASES_WITH_INPUTS, Home

    place = Home(home)
    with place.writing():
        folder = place.release(release)
        may_lack_inputs = folder not in place.kept(RELEASES_WITH_INPUTS)
        place.mark(folder, "pinned", not undo)
    click.echo(f"{folder.name} is {'not ' if undo else ''}pinned.")
    if may_lack_inputs and not undo:
        click.echo("Its inputs may have been pruned; `yearone recompute` tells.", err=True)


@click.command()
@click.argument("release", metavar="[ID]", default="current")
@home_option
def recompute(release: str, home: Path | None) -> None:
    """Redo a release from its staged inputs, and compare the tables.

    Publishes nothing, and exits 1 if they differ.
    """
    from yearone.home import Home
    from yearone.releases.record import Run
    from yearone.support.digests import code_digest
    from yearone.tools import dry_run

    place = Home(home)
    folder = place.release(release)
    if differing := dry_run.recompute(folder, place):
        why = "" if Run.load(folder).code == code_digest() else " Other code than today's made it."
        raise YearoneError(f"{folder.name} comes out differently in: {', '.join(differing)}.{why}")
    click.echo(f"{folder.name} comes out the same.")


COMMANDS = (releases, diff, rollback, pin, recompute)
