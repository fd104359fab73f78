"""The embedded engine: a task on each core of this machine, with the shuffle on its disk."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa

from yearone.engines.embedded.spill import (
    DamagedSpillError,
    SpillNames,
    Stretch,
    open_spill,
    write_spill,
)
from yearone.lake.local import LocalLake, read_range
from yearone.mapreduce.outputs import Outputs
from yearone.mapreduce.tasks import Plan, map_split, reduce_partition, summarise
from yearone.support.parallel import in_parallel
from yearone.support.progress import progress
from yearone.support.system import reuse_freed_memory


class EmbeddedEngine:
    def __init__(self, lake: Path) -> None:
        self.lake = LocalLake(lake)
        reuse_freed_memory()

    def run(self, plan: Plan, outputs: Outputs) -> None:
        with _spill_paths(plan, outputs) as paths:
            try:
                self._run(plan, outputs, paths)
            except DamagedSpillError:
                for path in paths:  # Whatever damaged one may have damaged others.
                    path.unlink(missing_ok=True)
                self._run(plan, outputs, paths)
        pa.default_memory_pool().release_unused()

    def _run(self, plan: Plan, outputs: Outputs, paths: list[Path]) -> None:
        splits = plan.splits
        waiting: dict[int, list[Stretch]] = defaultdict(list)

        def run_map(number: int) -> dict[int, Stretch]:
            (input, split), path = splits[number], paths[number]
            if spill := open_spill(path):
                files = {name: stretch.read() for name, stretch in spill.outputs.items()}
            else:
                result = map_split(plan, input, split, self.lake.fetch(split))
                files = result.outputs
                spill = write_spill(result, path) if plan.has_reduce else None
            outputs.add_all(files, f"map-{number:05}")
            return spill.blocks if spill else {}

        def run_reduce(partition: int) -> None:
            blocks = map(Stretch.read, waiting[partition])
            outputs.add_all(reduce_partition(plan, blocks).outputs, f"reduce-{partition:05}")

        with progress(plan.job.name, len(splits) + plan.partitions * plan.has_reduce) as advance:
            for blocks in in_parallel(run_map, range(len(splits))):
                for partition, block in blocks.items():
                    waiting[partition].append(block)
                advance(1)
            summarise(
                plan, {name: map(read_range, outputs.files(name)) for name in plan.job.summarised}
            )
            for _ in in_parallel(run_reduce, waiting):
                advance(1)


@contextmanager
def _spill_paths(plan: Plan, outputs: Outputs) -> Iterator[list[Path]]:
    """Where each split's spill goes: in the plan's cache, whose other files are removed, if any."""
    if plan.cache:
        plan.cache.mkdir(mode=0o700, parents=True, exist_ok=True)
        names = SpillNames(plan)
        paths = [plan.cache / names.of(input, split) for input, split in plan.splits]
        for stale in set(plan.cache.iterdir()).difference(paths):
            stale.unlink()
        yield paths
    else:
        with tempfile.TemporaryDirectory(dir=outputs.folder) as scratch:
            yield [Path(scratch, str(number)) for number in range(len(plan.splits))]
