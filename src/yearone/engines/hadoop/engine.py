"""The Hadoop engine: each job is one Hadoop Streaming application."""

import math
import shlex
import tempfile
from collections.abc import Iterator
from pathlib import Path

from yearone.engines import bundle, remote
from yearone.engines.hadoop import java, records, worker
from yearone.engines.hadoop.application import run_application
from yearone.engines.hadoop.lake import HadoopLake
from yearone.engines.hadoop.settings import load_hadoop_settings
from yearone.engines.hadoop.storage import open_storage
from yearone.home import Home
from yearone.lake.splits import SPLIT_BYTES
from yearone.mapreduce.outputs import Outputs
from yearone.mapreduce.tasks import Plan
from yearone.support.digests import digest_of
from yearone.support.errors import YearoneError

MOST_BYTES_A_TASK = 1 << 30
"""A JVM and a Python take seconds to start, so a task maps several splits from its node."""
JAVA_HEAP_MB = 512

JOB_FOLDER = "job"
LOCAL_MODE = {"fs.defaultFS": "file:///", "mapreduce.framework.name": "local"}


class HadoopEngine:
    def __init__(self, home: Home) -> None:
        self.settings = load_hadoop_settings(home)
        java.java_home()
        self.storage = open_storage(self.settings, home)
        self.lake = HadoopLake(self.storage)

    def run(self, plan: Plan, outputs: Outputs) -> None:
        # An application of an earlier run may still be writing, so no two share a folder.
        with tempfile.TemporaryDirectory(dir=outputs.folder) as made:
            scratch = Path(made).resolve()
            output = f"{JOB_FOLDER}/{scratch.name}"
            self.storage.delete(JOB_FOLDER)
            run_application(
                plan.job.name,
                self._arguments(plan, output, scratch),
                self.settings,
                scratch,
                check_storage=lambda: self.storage.names(JOB_FOLDER),
            )
            try:
                remote.collect(self._results(output, scratch), plan, self.lake, outputs)
            finally:
                self.storage.delete(JOB_FOLDER)

    def _arguments(self, plan: Plan, output: str, scratch: Path) -> list[str]:
        reducers = min(plan.partitions, max(self.settings.tasks, 2)) if plan.has_reduce else 0
        (scratch / worker.ORDERS).write_text(remote.write_orders(plan, reducers))
        java.write_configuration(scratch / "job.xml", self._configuration(plan, scratch))
        archives = [f"{self._ship(plan)}#code"]
        if self.settings.packed_env:
            archives.append(f"{self.settings.packed_env_uri}#env")
        # Streaming splits a command at spaces, and knows no quotes: a script can have both.
        task = shlex.join([self.settings.interpreter, f"code/{worker.ENTRY_POINT}"])
        (scratch / "task.sh").write_text(f'exec {task} "$@"\n')
        digests = sorted({split.digest for _, split in plan.splits})
        options = [
            ("-conf", "job.xml"),
            ("-files", f"{worker.ORDERS},task.sh"),
            ("-archives", ",".join(archives)),
            ("-io", "rawbytes"),
            ("-inputformat", "org.apache.hadoop.mapred.lib.CombineSequenceFileInputFormat"),
            ("-outputformat", "org.apache.hadoop.mapred.SequenceFileOutputFormat"),
            ("-mapper", "/bin/sh task.sh map"),
            ("-reducer", "/bin/sh task.sh reduce"),
            ("-numReduceTasks", str(reducers)),
            # A task has one core, and may have no home folder for Numba's cache.
            ("-cmdenv", "OMP_NUM_THREADS=1"),
            ("-cmdenv", "XDG_CACHE_HOME=."),
            ("-output", self.storage.uri(output)),
            *(("-input", self.lake.uri(digest)) for digest in digests),
        ]
        return [word for option in options for word in option]

    def _configuration(self, plan: Plan, scratch: Path) -> dict[str, object]:
        settings = self.settings
        size = sum(split.size for _, split in plan.splits)
        waves = math.ceil(size / MOST_BYTES_A_TASK / settings.tasks) or 1
        properties: dict[str, object] = {
            "mapreduce.job.name": f"yearone {plan.job.name}",
            "mapreduce.input.fileinputformat.split.maxsize": max(
                size // (waves * settings.tasks), 2 * SPLIT_BYTES
            ),
            "mapreduce.task.io.sort.mb": JAVA_HEAP_MB // 2,
            "mapreduce.output.fileoutputformat.compress": "false",
            "fs.permissions.umask-mode": "077",
            "stream.jobconf.truncate.limit": 10_000,  # It is copied into the worker's environment.
        }
        for phase in ("map", "reduce"):
            properties |= {
                f"mapreduce.{phase}.memory.mb": settings.task_memory_mb,
                f"mapreduce.{phase}.maxattempts": remote.ATTEMPTS,
                # The heap would take most of the container, and it is Python that needs it.
                f"mapreduce.{phase}.java.opts": f"-Xmx{JAVA_HEAP_MB}m -XX:+UseSerialGC",
            }
        if settings.queue:
            properties["mapreduce.job.queuename"] = settings.queue
        if settings.local:
            places = ("hadoop.tmp.dir", "mapreduce.jobtracker.staging.root.dir")
            properties |= LOCAL_MODE | dict.fromkeys(places, scratch / "hadoop")
        return properties

    def _ship(self, plan: Plan) -> str:
        """Store the job's code, in place of any older version. Returns its URI."""
        archive = bundle.pack(plan, {worker.ENTRY_POINT: worker.SCRIPT})
        folder, name = f"code/{digest_of(plan.job.name.encode())[:12]}", f"{digest_of(archive)}.zip"
        if name not in self.storage.names(folder):
            self.storage.delete(folder)
            self.storage.write(f"{folder}/{name}", lambda: [archive])
        return self.storage.uri(f"{folder}/{name}")

    def _results(self, output: str, scratch: Path) -> Iterator[tuple[bytes, bytes]]:
        parts = [name for name in self.storage.names(output) if name.startswith("part-")]
        if not parts:
            raise YearoneError(
                "The application's output is not in HDFS. Check that YEARONE_HADOOP_NAMENODES and "
                "HADOOP_CONF_DIR name the same cluster."
            )
        for name in parts:
            with tempfile.TemporaryFile(dir=scratch) as copy:
                self.storage.fetch(f"{output}/{name}", copy)
                copy.seek(0)
                yield from records.read_sequence_file(copy)
