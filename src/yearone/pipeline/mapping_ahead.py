"""Mapping a split while staging has it in memory, and would otherwise only wait for the disk.

The result goes in the embedded engine's cache, where job 1 finds it. If the guesses made here turn
out wrong, job 1 looks under another name, and maps the split itself.
"""

from functools import cache
from pathlib import Path
from threading import Semaphore

import pyarrow as pa

from yearone import bundled
from yearone.config.settings import Settings
from yearone.engines.embedded.spill import SpillNames, write_spill
from yearone.lake.splits import Split
from yearone.mapreduce.job import load_job
from yearone.mapreduce.runner import partitions_for
from yearone.mapreduce.tasks import Plan, map_split
from yearone.sources.staging import Ahead, stands_at_origin
from yearone.study import JOB_1
from yearone.support.files import exists
from yearone.support.parallel import cores

SAMPLE_BYTES = 4096


def mapping_ahead(settings: Settings, folder: Path) -> Ahead | None:
    job = load_job(bundled.JOBS / JOB_1)
    turns = Semaphore(cores())  # Staging has more threads, and each task needs its own memory.

    @cache
    def prepared(total_bytes: int) -> tuple[Plan, SpillNames]:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        plan = Plan(
            job=job,
            folder=bundled.JOBS / JOB_1,
            params=settings.params(),
            partitions=partitions_for(job, total_bytes),
        )
        return plan, SpillNames(plan)

    def map_now(total_bytes: int, source: str, split: Split, data: pa.Buffer) -> None:
        # The number of partitions is guessed from sizes on disk, which suits only plain UTF-8.
        if source in job.shuffled and stands_at_origin(split, data[:SAMPLE_BYTES]):
            plan, names = prepared(total_bytes)
            if not exists(path := folder / names.of(source, split)):
                with turns:
                    write_spill(map_split(plan, source, split, data), path)

    # Rows that are keyed by record cannot be mapped before all the records are.
    return map_now if settings.study.student_key == "student" else None
