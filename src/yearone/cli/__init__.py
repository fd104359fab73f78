"""The `yearone` command. Each subcommand imports what it needs, so that --help stays quick."""

import gc
import logging
import os
import sys
from typing import Any

import click

from yearone import __version__
from yearone.cli import airflow, answers, cluster, job, releases, study
from yearone.cli.output import TerminalFormatter, printable_lines
from yearone.support.errors import YearoneError, explain


def _tune_the_interpreter() -> None:
    gc.set_threshold(200_000)  # Loading the libraries makes many objects, and little garbage.
    sys.setswitchinterval(0.0005)  # Tasks need the GIL often and briefly, so must not wait long.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its idle threads spin.


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        """Turn the failures that a user can act on into one message and an exit status."""
        handler = logging.StreamHandler(sys.stderr)
        handler.setFormatter(TerminalFormatter())
        logger = logging.getLogger("yearone")
        logger.setLevel(logging.INFO)
        logger.addHandler(handler)
        _tune_the_interpreter()
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except Exception as error:
            known = explain(error)
            if not isinstance(known, YearoneError):
                raise
            click.echo(f"Error: {printable_lines(str(known))}", err=True)
            ctx.exit(known.exit_status)
        finally:
            logger.removeHandler(handler)
            gc.freeze()  # Spares the interpreter most of a second of tidying up as it exits.


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="yearone", message="%(prog)s %(version)s")
def main() -> None:
    """For each degree and band of admission grade, what share of students fail first year?

    Start with `yearone demo`, then point `yearone run` at your registrar's exports.

    \b
    Exit status:
      0  published, or nothing changed
      2  wrong call or settings
      3  data refused
      1  anything else
    """


for command in (*study.COMMANDS, *answers.COMMANDS, *releases.COMMANDS):
    main.add_command(command)
for command in (job.job, cluster.cluster, airflow.airflow):
    main.add_command(command)
