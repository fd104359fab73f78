"""Time the study against plain scripts that compute only its table, and check that they agree.

Each round runs yearone from an empty home, after each change to the grades, with nothing changed,
and then each script. Rows are appended to the largest grades file. If there are several, rows are
then put at the top of a middling one, and of the largest, so that none of either can be reused.
The changes are undone.
"""

import argparse
import os
import shlex
import shutil
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from functools import partial
from pathlib import Path

import duckdb
from timing import HERE, YEARONE, Timing, measure, median, print_timings, write_exports

from yearone.sources.stamps import SETTLING_SECONDS

PLAIN = [
    shlex.join([sys.executable, str(HERE / "plain.py"), tool, "{exports}"])
    for tool in ("polars", "duckdb")
]
ROWS_ADDED = 1_000


def new_rows(path: Path) -> bytes:
    """The file's first rows, passed in subjects of their own."""
    with path.open() as file:
        rows = [next(file).split("\t") for _ in range(ROWS_ADDED)]
    changed = ([*row[:3], f"9{row[3]}", *row[4:6], "AP", "6\n"] for row in rows)
    return "".join(map("\t".join, changed)).encode()


@contextmanager
def with_rows_appended(path: Path) -> Iterator[None]:
    size = path.stat().st_size
    try:
        with path.open("ab") as file:
            file.write(new_rows(path))
        yield
    finally:
        os.truncate(path, size)


@contextmanager
def with_rows_on_top(path: Path) -> Iterator[None]:
    original = path.rename(path.with_name(f".{path.name}"))
    try:
        with path.open("wb") as file, original.open("rb") as rest:
            file.write(new_rows(original))
            shutil.copyfileobj(rest, file)
        yield
    finally:
        original.replace(path)


def published_cells(home: str) -> list[str]:
    with duckdb.connect(Path(home, "current", "internal.duckdb"), read_only=True) as db:
        rows = db.sql("SELECT degree, band, students, failed FROM failure_index").fetchall()
    return sorted("\t".join(map(str, row)) for row in rows)


def compare(exports: Path, peers: list[str], rounds: int, engine: str) -> None:
    timings: dict[str, list[Timing]] = defaultdict(list)
    *smaller, largest = sorted(exports.glob("qualificacio*"), key=lambda path: path.stat().st_size)
    nights = {"empty home": nullcontext}
    if engine == "embedded":
        nights["rows appended"] = partial(with_rows_appended, largest)
        if smaller:
            nights["middling file replaced"] = partial(with_rows_on_top, smaller[len(smaller) // 2])
            nights["largest file replaced"] = partial(with_rows_on_top, largest)
        nights["nothing changed"] = nullcontext
    for _ in range(rounds):
        with ExitStack() as changes:
            with tempfile.TemporaryDirectory() as home:
                run = [*YEARONE, "run", exports, "--home", home, "--engine", engine]
                run += ["--config", HERE / "study/thesis.toml"]
                for night, change in nights.items():
                    changes.enter_context(change())
                    time.sleep(SETTLING_SECONDS)
                    timings[f"yearone, {night}"].append(measure(run, exports))
                cells = published_cells(home)
            time_peers(peers, exports, cells, timings)
    print_timings(timings, min(median(timings[peer]) for peer in peers))


def time_peers(
    peers: list[str], exports: Path, cells: list[str], timings: dict[str, list[Timing]]
) -> None:
    for peer in peers:
        command = [word.format(exports=exports) for word in shlex.split(peer)]
        timings[peer].append(measure(command, exports))
        if sorted(timings[peer][-1].printed.splitlines()) != cells:
            sys.exit(f"{peer} and yearone disagree.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=int, default=100, help="of the exports that are made")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--by-year", action="store_true", help="with a grades file for each year")
    parser.add_argument("--exports", type=Path, help="a folder to use in their place")
    parser.add_argument(
        "--peer",
        action="append",
        help="a command with {exports} that prints degree, band, students and failed",
    )
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--engine", default="embedded")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        exports = args.exports or write_exports(
            Path(scratch, "exports"), args.scale, args.seed, args.by_year
        )
        compare(exports, args.peer or PLAIN, args.rounds, args.engine)


if __name__ == "__main__":
    main()
