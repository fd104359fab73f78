"""Timing whole processes, and printing their medians side by side."""

import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import duckdb
import psutil

HERE = Path(__file__).parent
YEARONE = [sys.executable, "-m", "yearone"]


class Timing(NamedTuple):
    seconds: float
    peak_bytes: int
    """Of the process and all its children together."""
    printed: str


def measure(command: Iterable[object], inputs: Path | None = None) -> Timing:
    """The files in `inputs` are read first: twice, or the page cache may soon drop them."""
    os.sync()
    for path in 2 * [*inputs.iterdir()] if inputs else ():
        with path.open("rb", buffering=0) as file:
            while file.read(1 << 20):
                pass
    words = list(map(str, command))
    with tempfile.TemporaryFile("w+") as printed, tempfile.TemporaryFile("w+") as messages:
        started, peak = time.perf_counter(), 0
        process = subprocess.Popen(words, stdout=printed, stderr=messages)
        with ThreadPoolExecutor(1) as pool:
            ended = pool.submit(process.wait)
            while wait([ended], timeout=0.1).not_done:
                with suppress(psutil.Error):
                    family = [found := psutil.Process(process.pid), *found.children(recursive=True)]
                    peak = max(peak, sum(member.memory_info().rss for member in family))
        seconds = time.perf_counter() - started
        printed.seek(0)
        messages.seek(0)
        if process.returncode:
            sys.exit(f"{shlex.join(words)} failed:\n{messages.read()}")
        return Timing(seconds, peak, printed.read())


def median(runs: list[Timing]) -> float:
    return statistics.median(run.seconds for run in runs)


def print_timings(timings: Mapping[str, list[Timing]], reference: float | None = None) -> None:
    """With how many times faster each is than `reference` seconds."""
    for name, runs in timings.items():
        each = ", ".join(f"{run.seconds:.1f}" for run in runs)
        peak = max(run.peak_bytes for run in runs) / 1e9
        ratio = f"{reference / median(runs):6.2f}x" if reference else ""
        print(f"{median(runs):7.2f} s {ratio} {peak:6.2f} GB  {name} ({each})", flush=True)


def synthetic(scale: int, seed: int = 1) -> duckdb.DuckDBPyConnection:
    """A database with the views `admissions` and `grades`."""
    db = duckdb.connect()
    db.execute("SET enable_progress_bar = false")
    db.execute(f"SET VARIABLE scale = {scale:d}; SET VARIABLE seed = {seed:d}")
    return db.execute((HERE / "study/exports.sql").read_text())


def write_exports(folder: Path, scale: int, seed: int = 1, by_year: bool = False) -> Path:
    folder.mkdir(parents=True)
    with synthetic(scale, seed) as db:
        files = {"acces": db.table("admissions")}
        for year in range(2009, 2017) if by_year else [""]:
            files[f"qualificacio{year}"] = db.table("grades").filter(f"year LIKE '{year}%'")
        for name, rows in files.items():
            rows.write_csv(str(folder / f"{name}.txt"), sep="\t", header=False)
    return folder
