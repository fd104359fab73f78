"""Time each job of the catalogue against a plain DuckDB query for it, and check that they agree.

Both write Parquet. `max_grade` is timed against awk too.
"""

import argparse
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import duckdb
from timing import HERE, YEARONE, measure, median, print_timings, synthetic

QUERIES = HERE / "catalogue"
JOBS = {
    "convert": ["grades"],
    "grep": ["prose", "--param", "pattern=D10[0-3].*SEP"],
    "inverted_index": ["prose"],
    "max_grade": ["grades"],
    "mutual_contacts": ["edges"],
    "sort": ["grades", "--param", "by=student"],
    "url_frequency": ["logs"],
    "word_count": ["prose"],
}
"""Each with its input's view, and its options."""
RUN_QUERY = """
import duckdb, pathlib, sys
_, file, output, *scripts = sys.argv
duckdb.execute("SET VARIABLE files = ?", [[file]])
duckdb.sql("".join(pathlib.Path(each).read_text() for each in scripts)).write_parquet(output)
"""
AWK = 'NR > 1 && $7 != "NP" && $8 > top[$4] { top[$4] = $8 } END { for (s in top) print s, top[s] }'


def write_input(view: str, scale: int, folder: Path) -> Path:
    path = folder / view / f"{view}.txt"
    if not path.exists():
        path.parent.mkdir()
        with synthetic(scale) as db:
            rows = db.execute((QUERIES / "inputs.sql").read_text()).table(view)
            rows.write_csv(str(path), sep="\t", quotechar="", header=len(rows.columns) > 1)
    return path


def checksum(path: Path) -> object:
    return duckdb.read_parquet(str(path)).set_alias("r").aggregate("sum(hash(r))").fetchall()


def compare(job: str, file: Path, folder: Path, engines: list[str], rounds: int) -> None:
    outputs = {name: folder / f"{name}.parquet" for name in ("DuckDB", *engines)}
    run = [*YEARONE, "job", "run", job, *JOBS[job][1:], "--input", file, "--home", folder / "home"]
    commands = {name: [*run, "--engine", name, "--output", outputs[name]] for name in engines}
    scripts = QUERIES / "reading.sql", QUERIES / f"{job}.sql"
    commands["DuckDB"] = [sys.executable, "-c", RUN_QUERY, file, outputs["DuckDB"], *scripts]
    if job == "max_grade":
        commands["awk"] = ["awk", "-F\t", AWK, file]
    timings = defaultdict(list)
    for _ in range(rounds):
        for name, command in commands.items():
            timings[name].append(measure(command, file.parent))
    if len({str(checksum(output)) for output in outputs.values()}) > 1:
        sys.exit(f"{job} and its query disagree.")
    print(f"{job}, {file.stat().st_size / 1e6:,.0f} MB")
    print_timings(timings, median(timings["DuckDB"]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", default=JOBS)
    parser.add_argument("--scale", type=int, default=16)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--engine", action="append", help="may be given more than once")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for job in args.jobs:
            file = write_input(JOBS[job][0], args.scale, folder)
            compare(job, file, folder, args.engine or ["embedded"], args.rounds)


if __name__ == "__main__":
    main()
