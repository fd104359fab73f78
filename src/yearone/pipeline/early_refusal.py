"""Refusing a large file that is wholly wrong from its first split, and not after reading it all."""

from collections import Counter

import pyarrow as pa

from yearone import bundled
from yearone.config.settings import Settings
from yearone.kernels.delimited import survey
from yearone.lake.splits import SPLIT_BYTES, Split
from yearone.mapreduce.job import load_job
from yearone.mapreduce.tasks import Plan, run_map
from yearone.sources.cutting import cut
from yearone.sources.staging import Screen
from yearone.study import JOB_1
from yearone.support.errors import DataRefusedError

SAMPLE_BYTES = 64 << 10
LARGE_BYTES = SPLIT_BYTES * 9 // 10


def early_refusal(settings: Settings) -> Screen | None:
    folder = bundled.JOBS / JOB_1
    params = settings.params() | {"student_key": "student"}  # The records may not be staged yet.
    plan = Plan(job=load_job(folder), folder=folder, params=params)

    def sole_faults(source: str, split: Split, data: pa.Buffer) -> Counter[str] | None:
        """Why the rows are rejected, or None if any is sound or only waits for its grade."""
        task, _ = run_map(plan, source, split.model_copy(update={"lines": survey(data)[0]}), data)
        reasons = Counter({t["reason"][0].as_py(): len(t) for t in task.emitted["rejects"]})
        is_sound = reasons.total() < task.counters[f"{source} read"] or "missing_code" in reasons
        return None if is_sound else reasons

    def refuse_if_all_wrong(source: str, split: Split, data: pa.Buffer) -> None:
        if split.size < LARGE_BYTES or not split.layout:
            return
        sample = next(cut([memoryview(data).cast("B")], split.file, split.layout, SAMPLE_BYTES))
        if sole_faults(source, split, sample) is None:
            return
        if (reasons := sole_faults(source, split, data)) is not None:
            listed = ", ".join(f"{count:,} {reason}" for reason, count in reasons.most_common())
            raise DataRefusedError(
                f"{split.file} has no sound row from line {split.first_line} to line "
                f"{split.first_line + split.lines - 1} ({listed or 'all are blank'}). Check that "
                "it is the right file and, with `yearone init`, that [codes] and study.scale fit "
                "it. With checks.max_rejected_share = 1 it is read to its end."
            )

    return refuse_if_all_wrong if settings.checks.max_rejected_share < 1 else None
