"""The commands that read exports."""

from decimal import Decimal
from pathlib import Path
from typing import Any

import click

from yearone import bundled
from yearone.cli.options import (
    config_option,
    engine_option,
    exports_argument,
    home_option,
    shrink_option,
)
from yearone.cli.output import print_rows, print_table, printable, printable_lines
from yearone.engines import ENGINES
from yearone.support.errors import YearoneError
from yearone.support.files import exists


@click.command()
@home_option
def demo(home: Path | None) -> None:
    """Make synthetic exports and run the study on them.

    They are the size of one university's, and are left in HOME/demo-exports.
    """
    _prepare_to_run()
    from yearone import pipeline
    from yearone.home import Home
    from yearone.tools.demo import write_demo_exports

    place = Home(home)
    pipeline.run(pipeline.Request(write_demo_exports(place)), place)
    _print_release(place.current)


@click.command()
@exports_argument
@config_option
@home_option
def init(exports: Path, config: Path | None, home: Path | None) -> None:
    """Draft settings from a folder of exports.

    The draft is printed, and is saved as EXPORTS/yearone.toml if there are no settings yet. It
    lists the grade codes in the files, for you to classify.
    """
    from yearone.config.settings_file import FILE_NAME
    from yearone.tools.init import draft_settings

    draft, path = draft_settings(exports.resolve(), config), exports / FILE_NAME
    click.echo(draft, nl=False)
    if config or exists(path):
        click.echo(f"{config or path} is left as it is.", err=True)
    else:
        path.write_text(draft, "utf-8")
        click.echo(f"Saved as {path}. Go through it, then try `yearone check`.", err=True)


@click.command()
@exports_argument
@config_option
@engine_option
@shrink_option
@home_option
def check(home: Path | None, **request: Any) -> None:
    """Do all that `run` does, but publish nothing.

    Prints what became of the rows, with samples of those rejected, and each degree's full year.
    It may show student ids.
    """
    _prepare_to_run(request["engine"])
    from yearone import pipeline
    from yearone.home import Home
    from yearone.tools.dry_run import dry_running
    from yearone.warehouse.results import open_results

    place = Home(home)
    try:
        with dry_running(pipeline.Request(**request), place) as work:
            with open_results(work) as warehouse:
                for query in (
                    "FROM row_counts",
                    *map(bundled.sql, ("check/reasons", "check/samples")),
                ):
                    if warehouse.query(query).fetchall():
                        print_rows(warehouse.db, query, "table")
                        click.echo()
            pipeline.check(place, work.run.id)
            pipeline.build(place, work.run.id)
            _print_full_years(work.draft)
            _print_summary(work.draft)
    except YearoneError as error:
        if error.__cause__:
            click.echo(printable_lines(str(error.__cause__)), err=True)
        raise
    click.echo("\nThe checks pass. Nothing was published.")


@click.command()
@exports_argument
@config_option
@engine_option
@shrink_option
@home_option
def run(home: Path | None, **request: Any) -> None:
    """Run the study on a folder of exports, and publish it.

    EXPORTS holds the admissions (acces*.txt, admissions*.xlsx, ...) and the grades
    (qualificacio*.txt, grades*.csv, ...). A run that is refused leaves the last release as it is.
    """
    _prepare_to_run(request["engine"])
    from yearone import pipeline
    from yearone.home import Home

    place = Home(home)
    if pipeline.run(pipeline.Request(**request), place):
        _print_release(place.current)


COMMANDS = (demo, init, check, run)


def _prepare_to_run(engine: str = ENGINES[0]) -> None:
    """Called before this process loads its own libraries."""
    from yearone.checks.gx_process import start_gx
    from yearone.support.imports import hiding

    start_gx()
    if engine != "spark":  # Arrow and DuckDB would load pandas, only to see that nothing is one.
        click.get_current_context().with_resource(hiding("pandas"))


def _print_release(release: Path) -> None:
    from yearone.home import REPORT

    _print_summary(release)
    click.echo(f"\nReport: {release / REPORT}")


def _print_full_years(release: Path) -> None:
    """A full year that is inferred can surprise, so the owner sees every degree's."""
    from yearone.releases.rule import read_rule

    rule = read_rule(release, internal=True)
    loads = ("usual_load", "full_year")
    print_table(
        ["degree", "usual load", "full year", "needed", "name"],
        [
            (
                each["degree"],
                *(each[n] and Decimal(f"{each[n]:g}") for n in loads),
                rule.needs(each),
                each["degree_name"],
            )
            for each in rule.degrees
        ],
    )
    click.echo()


def _print_summary(release: Path) -> None:
    from yearone.home import PUBLIC_DATABASE
    from yearone.releases.reading import open_database
    from yearone.releases.rule import read_rule

    with open_database(release / PUBLIC_DATABASE) as db:
        print_rows(db, bundled.sql("summary"), "table")
        click.echo()
        for line in read_rule(release).lines():
            click.echo(click.wrap_text(printable(line), 100, subsequent_indent="    "))
        if db.execute("FROM release WHERE synthetic").fetchall():
            click.echo("\nThese figures come from synthetic data.")
