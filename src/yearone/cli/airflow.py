"""`yearone airflow`."""

import signal
import time
from contextlib import suppress
from pathlib import Path

import click

from yearone.cli.options import home_option


@click.command()
@click.option(
    "--exports",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    envvar="YEARONE_EXPORTS",
    help="What the nightly DAG reads.  [default: $YEARONE_EXPORTS, else the demo's exports]",
)
@click.option("--port", type=click.IntRange(1, 65_535), default=8080, show_default=True)
@home_option
def airflow(exports: Path | None, port: int, home: Path | None) -> None:
    """Run Airflow on this machine, with yearone's DAGs and pages.

    It listens on 127.0.0.1 only, keeps its state in HOME/airflow, and runs until Ctrl-C.
    """
    from yearone.home import Home
    from yearone.tools.demo import write_demo_exports
    from yearone.tools.local_airflow import USER, LocalAirflow, require_airflow

    require_airflow()
    place = Home(home)
    local = LocalAirflow(place, exports or write_demo_exports(place), port)
    for each in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(each, signal.default_int_handler)
    with suppress(KeyboardInterrupt), local.running():
        click.echo(f"Airflow:   {local.url}/dags/yearone_nightly")
        click.echo(f"Username:  {USER}\nPassword:  {local.password}")
        click.echo("Press Trigger there, then open Yearone for the report. Ctrl-C stops it all.")
        while True:
            local.watch()
            time.sleep(1)
    click.echo("Airflow has stopped.", err=True)
