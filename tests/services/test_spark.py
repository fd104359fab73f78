"""The study on Spark: on this machine, on a standalone master, and on YARN."""

import os
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
import pyspark
import pytest
import requests

from random_exports import fill
from support import files_in_hdfs, wait_for, yarn_applications
from yearone.support.servers import HOST, free_ports, stop_all

pytestmark = pytest.mark.spark


def run_apart(office, master):
    """A JVM keeps the configuration that it started with, so each master gets a process."""
    command = [sys.executable, "-m", "yearone", "run", office.exports, "--home", office.home]
    environment = os.environ | {"YEARONE_SPARK_MASTER": master, "YEARONE_HADOOP_TASKS": "1"}
    done = subprocess.run(
        [*command, "--engine", "spark"], env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


def test_local_spark_gives_the_embedded_tables_and_listens_on_loopback(hadoop, office, expected):
    fill(office).publish("--engine", "spark")

    assert office.tables() == expected
    alive = (p for p in psutil.Process().children() if p.status() != psutil.STATUS_ZOMBIE)
    (driver,) = (p for p in alive if "SparkSubmit" in " ".join(p.cmdline()))
    listening = [
        each.laddr.ip
        for process in (driver, *driver.children(recursive=True))
        for each in process.net_connections()
        if each.status == psutil.CONN_LISTEN
    ]
    assert len(listening) > 2
    assert all(address.endswith(HOST) for address in listening)


@pytest.fixture
def standalone(hadoop, tmp_path):
    """A master and a worker. Yields the master's URL, and a function that gives its state."""
    port, page, worker_page = free_ports(3)
    home, url = Path(pyspark.__file__).parent, f"spark://{HOST}:{port}"
    environment = os.environ | {"SPARK_HOME": str(home), "SPARK_LOCAL_IP": HOST}
    environment["SPARK_DAEMON_JAVA_OPTS"] = (
        "-XX:TieredStopAtLevel=1 -Dspark.master.rest.enabled=false"
    )
    daemons = {
        "master.Master": ["--port", port, "--webui-port", page],
        "worker.Worker": ["--webui-port", worker_page, "--work-dir", tmp_path / "work", url],
    }

    def state():
        with suppress(requests.RequestException, ValueError):
            return requests.get(f"http://{HOST}:{page}/json/").json()
        return {}

    with ExitStack() as stack:
        for name, options in daemons.items():
            command = [home / "bin/spark-class", f"org.apache.spark.deploy.{name}", "--host", HOST]
            daemon = psutil.Popen(
                [*command, *map(str, options)], env=environment, stderr=subprocess.DEVNULL
            )
            stack.callback(stop_all, lambda p=daemon: [p] if p.poll() is None else [])
            wait_for(state)
        wait_for(lambda: state().get("aliveworkers"))
        yield url, state


def test_on_a_standalone_master_both_jobs_share_one_application(standalone, office, expected):
    url, state = standalone
    run_apart(fill(office), url)
    assert office.tables() == expected
    assert [app["name"] for app in state()["activeapps"] + state()["completedapps"]] == ["yearone"]
    assert not list(office.home.glob("spark/*"))


def test_on_yarn_it_reads_from_hdfs(on_cluster, office, expected):
    run_apart(fill(office), "yarn")

    assert office.tables() == expected
    kinds = [app["applicationType"] for app in yarn_applications(on_cluster).values()]
    assert kinds.count("SPARK") == 1
    digests = {digest for (digest,) in office.internal("SELECT digest FROM inputs")}
    assert digests <= {path[-32:] for path in files_in_hdfs(on_cluster)}
    assert not list(office.home.glob("lake/*"))
