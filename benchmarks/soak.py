"""Kill runs at random moments, and check after each kill that nothing was lost.

Runs are forked from a process that has loaded the libraries, so that the kills fall on the work and
not on the imports. A third of them are aimed at the few milliseconds of publishing.
"""

import argparse
import logging
import multiprocessing
import random
import tempfile
import time
from collections import Counter
from multiprocessing.connection import Connection
from pathlib import Path

import duckdb

from yearone import pipeline
from yearone.home import INTERNAL_DATABASE, PUBLIC_DATABASE, RELEASES_WITH_INPUTS, REPORT, Home
from yearone.releases.record import Run

LOADED = [
    "yearone.checks.expectations",
    "yearone.report.page",
    "yearone.pipeline.early_refusal",
    "yearone.pipeline.mapping_ahead",
]
processes = multiprocessing.get_context("forkserver")


def write_exports(exports: Path, students: int) -> None:
    (exports / "yearone.toml").write_text("[study]\ncurrent_year = 2011\nwithin_years = 1\n")
    with (
        (exports / "acces.csv").open("w") as admissions,
        (exports / "grades.csv").open("w") as grades,
    ):
        print("student,year,final_grade", file=admissions)
        print("year,degree,student,subject,code", file=grades)
        for student in range(students):
            print(f"{student},2009,6.5", file=admissions)
            print(f"2010,A,{student},1,{'AP' if student % 3 else 'SU'}", file=grades)


def run(exports: Path, home: Path, steps: Connection) -> None:
    logging.disable()
    place = Home(home)
    steps.send("stage")
    if run_id := pipeline.stage(pipeline.Request(exports), place):
        for step in (*pipeline.STEPS, pipeline.publish):
            steps.send(step.__name__)
            step(place, run_id)


def attempt(exports: Path, home: Home, kill: tuple[str, float] | None) -> tuple[str | None, float]:
    """Run, and kill it so long after a step begins. Returns the step that it died in, if any."""
    heard, steps = processes.Pipe(duplex=False)
    process = processes.Process(target=run, args=(exports, home.path, steps))
    process.start()
    step = heard.recv()
    started = time.monotonic()
    if kill:
        while step != kill[0]:
            step = heard.recv()
        time.sleep(kill[1])
        process.kill()
    process.join()
    while heard.poll():
        step = heard.recv()
    if process.exitcode and (process.exitcode > 0 or not kill):
        raise SystemExit(f"A run failed in {step}.")
    return step if process.exitcode else None, time.monotonic() - started


def students_in(release: Path) -> int:
    """Raises unless the release is whole, and its files agree."""
    counts = set()
    for name in (PUBLIC_DATABASE, INTERNAL_DATABASE):
        with duckdb.connect(release / name, read_only=True) as db:
            counts |= set(db.sql("SELECT students FROM failure_index").fetchall())
    ((students,),) = counts
    report = (release / REPORT).read_text("utf-8")
    require(f" / {students:,}<" in report and "</html>" in report, f"{release} has half a report")
    require(Run.load(release).id == release.name, f"{release} has another run's record")
    return int(students)


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise SystemExit(otherwise)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    rng, died_in, students = random.Random(args.seed), Counter[str](), 200
    processes.set_forkserver_preload(["__main__", *LOADED])

    with tempfile.TemporaryDirectory() as folder:
        exports, home = Path(folder), Home(Path(folder, "home"))
        write_exports(exports, students)
        _, seconds = attempt(exports, home, None)
        while died_in.total() < args.kills:
            students += 1
            write_exports(exports, students)
            kill = ("stage", rng.uniform(0, seconds))
            step, _ = attempt(
                exports, home, rng.choice([kill, kill, ("publish", rng.uniform(0, 0.02))])
            )
            died_in.update([step] if step else [])
            require(students_in(home.release()) in (students - 1, students), "current is wrong")

            _, taken = attempt(exports, home, None)
            seconds = max(taken, 0.9 * seconds)
            require(students_in(home.release()) == students, "the next run did not publish")
            staged = {d for r in home.kept(RELEASES_WITH_INPUTS) for d in Run.load(r).digests()}
            require({path.name for path in home.lake.iterdir()} == staged, "the lake is not tidy")
            require(not any(home.work.iterdir()), "work is left over")
        for release in home.releases.iterdir():
            students_in(release)
    print(f"{died_in.total()} kills lost nothing: {dict(died_in)}")


if __name__ == "__main__":
    main()
