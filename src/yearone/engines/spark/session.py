"""The one SparkSession of a process, which its chained jobs share."""

import atexit
import os
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import psutil
import pyspark
from pyspark.sql import SparkSession

from yearone import bundled
from yearone.engines.hadoop import java
from yearone.engines.hadoop.settings import HadoopSettings
from yearone.engines.hadoop.storage import Storage
from yearone.support.files import entries, matching
from yearone.support.servers import HOST

_open: dict[str, tuple[SparkSession, Path]] = {}


def session(
    master: str, folder: Path, hadoop: HadoopSettings, storage: Storage | None
) -> tuple[SparkSession, Path]:
    """The session, and a private folder that lasts as long as it does."""
    key = repr((master, folder, hadoop))
    if key not in _open:
        stop()
        scratch = _scratch(folder)
        os.environ.update(_environment(master, hadoop))
        options = _options(master, scratch, hadoop)
        if master == "yarn" and storage:
            options |= _yarn_options(hadoop, storage)
        builder = SparkSession.builder.appName("yearone").master(master).config(map={**options})
        _open[key] = builder.getOrCreate(), scratch
    return _open[key]


@atexit.register
def stop() -> None:
    while _open:
        _, (spark, scratch) = _open.popitem()
        spark.stop()
        shutil.rmtree(scratch, ignore_errors=True)


def _scratch(folder: Path) -> Path:
    """A shuffle holds student rows, so it stays in the home, and a killed run's is cleared."""
    for old in entries(folder):
        if not psutil.pid_exists(int(old.name)):
            shutil.rmtree(old, ignore_errors=True)
    scratch = folder / str(os.getpid())
    scratch.mkdir(mode=0o700, parents=True, exist_ok=True)
    return scratch


def _environment(master: str, hadoop: HadoopSettings) -> dict[str, str]:
    found = {"PYSPARK_PYTHON": hadoop.interpreter, "JAVA_HOME": str(java.java_home())}
    places = f"{master} {hadoop.namenodes}"
    if master.startswith("local") or HOST in places or "//localhost" in places:
        found["SPARK_LOCAL_IP"] = HOST
    if hadoop.namenodes and hadoop.conf_dir:
        found["HADOOP_CONF_DIR"] = str(hadoop.conf_dir.resolve())
    if not hadoop.kerberos:
        found["HADOOP_USER_NAME"] = hadoop.user
    return found


def _options(master: str, scratch: Path, hadoop: HadoopSettings) -> dict[str, str]:
    logging_file = (bundled.HADOOP / "spark-log4j2.properties").as_uri()
    options = {
        "spark.local.dir": str(scratch),
        "spark.ui.showConsoleProgress": "false",
        "spark.driver.extraJavaOptions": f"-Dlog4j2.configurationFile={logging_file}",
        "spark.driver.maxResultSize": "0",
        # A row is a whole block or split, and partitions have been sized already.
        "spark.sql.execution.arrow.maxRecordsPerBatch": "16",
        "spark.sql.adaptive.enabled": "false",
        "spark.sql.files.openCostInBytes": str(64 << 20),
        "spark.hadoop.fs.permissions.umask-mode": "077",
        "spark.executorEnv.OMP_NUM_THREADS": "1",
    }
    if master.startswith("local"):
        # Nobody logs in to the web page, and without the secret any local user could read blocks.
        options |= {"spark.ui.enabled": "false", "spark.authenticate": "true"}
        options |= {"spark.driver.host": HOST, "spark.driver.memory": "2g"}
    elif hadoop.packed_env:
        options["spark.archives"] = f"{hadoop.packed_env_uri}#env"
    return options


def _yarn_options(hadoop: HadoopSettings, storage: Storage) -> dict[str, str]:
    """Spark's jars are sent to HDFS once, and not with every application."""
    name = f"jars-{pyspark.__version__}.zip"
    if name not in storage.names("spark"):
        storage.delete("spark")
        storage.write(f"spark/{name}", _zipped_jars)
    heap = hadoop.task_memory_mb // 2
    return {
        "spark.yarn.archive": storage.uri(f"spark/{name}"),
        "spark.yarn.queue": hadoop.queue or "default",
        "spark.executor.instances": str(hadoop.tasks),
        "spark.executor.cores": "1",
        "spark.executor.memory": f"{heap}m",
        "spark.executor.memoryOverhead": str(hadoop.task_memory_mb - heap),
        "spark.executorEnv.XDG_CACHE_HOME": ".",
        "spark.scheduler.minRegisteredResourcesRatio": "0",
    }


def _zipped_jars() -> Iterator[bytes]:
    home = Path(os.environ.get("SPARK_HOME") or Path(pyspark.__file__).parent)
    with tempfile.TemporaryFile() as file:
        with zipfile.ZipFile(file, "w") as archive:
            for jar in matching(home, "jars/*.jar"):
                archive.write(jar, jar.name)
        file.seek(0)
        yield from iter(partial(file.read, 1 << 20), b"")
