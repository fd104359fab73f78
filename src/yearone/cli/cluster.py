"""`yearone cluster`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from yearone.cli.options import home_option

if TYPE_CHECKING:
    from yearone.engines.hadoop.cluster import Cluster


@click.group()
def cluster() -> None:
    """Start and stop a Hadoop cluster on this machine.

    `yearone run --engine hadoop` with the same home then uses it. It needs Java 25, and Maven
    unless HADOOP_HOME is set. It has no logins: use it only on a machine whose users you trust.
    """


@cluster.command()
@click.option(
    "--nodes",
    type=click.IntRange(1, 8),
    help="How many DataNodes and NodeManagers.  [default: as before, or 1]",
)
@home_option
def up(nodes: int | None, home: Path | None) -> None:
    """Start HDFS, YARN and the job history server."""
    found = _cluster(home)
    found.up(nodes)
    _print_status(found)


@cluster.command()
@home_option
def status(home: Path | None) -> None:
    """List the daemons and their web pages. Exits 1 unless all are running."""
    if not _print_status(_cluster(home)):
        raise SystemExit(1)


@cluster.command()
@home_option
def down(home: Path | None) -> None:
    """Stop every process of the cluster. Its data is kept."""
    found = _cluster(home)
    found.down()
    _print_status(found)


def _cluster(home: Path | None) -> Cluster:
    from yearone.engines.hadoop.cluster import Cluster
    from yearone.home import Home

    return Cluster(Home(home))


def _print_status(cluster: Cluster) -> bool:
    pages, running = cluster.pages(), cluster.daemons()
    if not pages:
        click.echo("The cluster is down.")
    for name, page in pages.items():
        click.echo(f"{name:16} {f'running  {page}' if name in running else 'stopped'}")
    return bool(pages) and set(pages) <= set(running)
