"""Time the study on exports of other forms and shapes, and the commands that read a release."""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from cases import CASES, prepared
from timing import YEARONE, measure, print_timings


def time_commands(home: Path, folder: Path, rounds: int) -> None:
    commands = {
        "--help": ["--help"],
        "sql": ["sql", "FROM failure_index"],
        "explain": ["explain", "1000007919"],
        "diff": ["diff", "current", "current"],
        "export": ["export", folder / "tables.xlsx"],
        "report --internal": ["report", "--internal"],
    }
    timings = {
        name: [measure(["env", f"YEARONE_HOME={home}", *YEARONE, *words]) for _ in range(rounds)]
        for name, words in commands.items()
    }
    for module in ("great_expectations", "duckdb"):
        # Under -c, PySpark would end the import of Great Expectations halfway, with no error.
        command = [
            sys.executable,
            "-c",
            f"import sys; sys.modules['pyspark'] = None; import {module}",
        ]
        timings[f"import {module}"] = [measure(command) for _ in range(rounds)]
    print_timings(timings)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=CASES)
    parser.add_argument("--scale", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    for case in args.cases:
        with (
            tempfile.TemporaryDirectory() as scratch,
            prepared(case, args.scale, Path(scratch)) as given,
        ):
            exports, home = Path(scratch, "exports"), Path(scratch, "home")
            runs = []
            for _ in range(args.rounds):
                shutil.rmtree(home, ignore_errors=True)
                runs.append(measure([*YEARONE, "run", *given, "--home", home], exports))
            print_timings({case: runs})
            if case == "text":
                time_commands(home, Path(scratch), args.rounds)


if __name__ == "__main__":
    main()
