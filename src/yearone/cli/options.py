"""Options that several commands share."""

from pathlib import Path

import click

from yearone.engines import ENGINES

home_option = click.option(
    "--home",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where releases are kept.  [default: $YEARONE_HOME, else ./yearone-home]",
)
engine_option = click.option(
    "--engine",
    type=click.Choice(ENGINES),
    default=ENGINES[0],
    show_default=True,
    help="What runs the MapReduce jobs.",
)
config_option = click.option(
    "--config",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Settings file.  [default: EXPORTS/yearone.toml, if there is one]",
)
shrink_option = click.option(
    "--accept-shrink", is_flag=True, help="Go on even if there is less data than last time."
)
exports_argument = click.argument(
    "exports", type=click.Path(exists=True, file_okay=False, path_type=Path)
)
