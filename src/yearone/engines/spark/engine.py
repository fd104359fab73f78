"""The Spark engine: map and reduce are two stages of one Spark job, with its shuffle between."""

import logging
import os
import warnings
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from yearone.engines import bundle, remote
from yearone.engines.hadoop.java import java_home
from yearone.engines.hadoop.lake import HadoopLake
from yearone.engines.hadoop.settings import load_hadoop_settings, read_hadoop_settings
from yearone.engines.hadoop.storage import open_storage
from yearone.home import Home
from yearone.lake.local import LocalLake
from yearone.mapreduce.outputs import Outputs
from yearone.mapreduce.tasks import Plan
from yearone.support.digests import digest_of
from yearone.support.errors import SettingsError, YearoneError
from yearone.support.files import exists
from yearone.support.parallel import cores

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

log = logging.getLogger(__name__)

# No job goes through pandas.
warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")

MASTER_VARIABLE = "YEARONE_SPARK_MASTER"


class SparkEngine:
    """The lake is in HDFS on YARN, or if NameNodes are named. Otherwise workers share the home."""

    def __init__(self, home: Home) -> None:
        if not find_spec("pyspark"):
            raise SettingsError("Spark needs the extra `spark`: pip install '.[spark]'.")
        java_home()
        self.home = home
        self.master = os.environ.get(MASTER_VARIABLE) or f"local[{cores()}]"
        self.hadoop = (
            load_hadoop_settings(home) if self.master == "yarn" else read_hadoop_settings()
        )
        self.storage = open_storage(self.hadoop, home) if self.hadoop.namenodes else None
        self.lake = HadoopLake(self.storage) if self.storage else LocalLake(home.lake)

    def run(self, plan: Plan, outputs: Outputs) -> None:
        from py4j.protocol import Py4JError
        from pyspark.errors import PySparkException

        try:
            results = self._results(plan)
            try:
                rows = results.toLocalIterator()
                remote.collect(((bytes(r.key), r.value) for r in rows), plan, self.lake, outputs)
            finally:
                results.unpersist()
        except (PySparkException, Py4JError) as error:
            said = [line for line in str(error).splitlines() if line and not line[0].isspace()]
            heading = f"Spark at {self.master} could not run {plan.job.name}:"
            raise YearoneError("\n".join([heading, *said[:6]])) from None

    def _results(self, plan: Plan) -> DataFrame:
        from pyspark import StorageLevel

        from yearone.engines.spark.session import session
        from yearone.engines.spark.worker import SCHEMA

        spark, scratch = session(self.master, self.home.path / "spark", self.hadoop, self.storage)
        self._announce(spark, plan)
        archive = bundle.pack(plan, {})
        shipped = scratch / f"{digest_of(archive)}.zip"
        if not exists(shipped):
            shipped.write_bytes(archive)
            spark.sparkContext.addArchive(shipped.as_uri())

        orders = remote.write_orders(plan, plan.partitions if plan.has_reduce else 0)
        stage = (orders, shipped.name, self.master.startswith("local"))
        if isinstance(self.lake, HadoopLake):
            uris = sorted({self.lake.uri(split.digest) for _, split in plan.splits})
            splits, folder = spark.read.format("binaryFile").load(uris).select("content"), ""
        else:
            splits = spark.range(len(plan.splits), numPartitions=len(plan.splits))
            folder = str(self.lake.folder)
        records = splits.mapInArrow(_in_an_executor("map", folder, *stage), SCHEMA)
        if plan.has_reduce:
            records = records.repartitionById(plan.partitions, "reducer").sortWithinPartitions(
                "key"
            )
            records = records.mapInArrow(_in_an_executor("reduce", folder, *stage), SCHEMA)
        # Fetching goes a partition at a time, so the work is done first, all at once.
        records.persist(StorageLevel.DISK_ONLY).count()
        return records

    def _announce(self, spark: SparkSession, plan: Plan) -> None:
        context = spark.sparkContext
        context.setJobDescription(plan.job.name)
        if url := context.uiWebUrl:
            message = "%s is in %s; follow it at %s"
            log.info(
                message, plan.job.name, context.applicationId, url, extra={"tracking_url": url}
            )


def _in_an_executor(
    phase: str, lake: str, orders: str, archive: str, is_local: bool
) -> Callable[..., Iterator[Any]]:
    """Spark sends the inner function by value, so it may name nothing of this package's."""

    def run(batches: Iterator[Any]) -> Iterator[Any]:
        import pathlib
        import sys

        from pyspark import SparkFiles

        unpacked = SparkFiles.get(archive)
        # The submitter's own interpreter has this very code, and has compiled its loops.
        if not is_local and unpacked not in sys.path:
            sys.path.insert(0, unpacked)
        from yearone.engines.spark import worker

        yield from worker.run(phase, orders, pathlib.Path(unpacked), lake, batches)

    return run
