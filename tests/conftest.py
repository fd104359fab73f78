import os
import socket

import pytest
from playwright.sync_api import sync_playwright

from postgres import running_postgres
from random_exports import fill
from support import Office, need
from yearone.engines.hadoop.cluster import Cluster
from yearone.home import Home

SERVICES = ("airflow", "browser", "cassandra", "hadoop", "postgres", "spark")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A test that uses a service's fixture gets its mark, and any of those brings `service`."""
    for item in items:
        for name in SERVICES:
            if name in item.fixturenames or item.get_closest_marker(name):
                item.add_marker(name)
                item.add_marker("service")


@pytest.fixture
def office(tmp_path):
    return Office(tmp_path)


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """An office that has run `yearone demo`. Tests must not change it."""
    office = Office(tmp_path_factory.mktemp("demo"))
    office.printed = office.call("demo")
    assert office.printed.exit_code == 0, office.printed.output
    return office


@pytest.fixture(scope="session")
def expected(tmp_path_factory):
    """The tables that the embedded engine gives for `fill`."""
    office = fill(Office(tmp_path_factory.mktemp("embedded")))
    office.publish()
    return office.tables()


@pytest.fixture(scope="session")
def hadoop():
    need("java")
    if "HADOOP_HOME" not in os.environ:
        need("mvn")


@pytest.fixture(scope="session")
def cluster(hadoop, tmp_path_factory):
    """Two DataNodes and two NodeManagers. `cluster.owner` is the office whose home they are in."""
    owner = Office(tmp_path_factory.mktemp("cluster"))
    cluster = Cluster(Home(owner.home))
    cluster.owner = owner
    yield cluster
    cluster.down()


@pytest.fixture
def running_cluster(cluster):
    """The cluster, started again if an earlier test stopped any part of it."""
    result = cluster.owner.call("cluster", "up", "--nodes", 2)
    assert result.exit_code == 0, result.output
    return cluster


@pytest.fixture
def on_cluster(running_cluster, monkeypatch):
    """Points every home at the cluster, as a user would at their own. The first URL is dead."""
    namenode = running_cluster.pages()["namenode"]
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        other = f"http://127.0.0.1:{silent.getsockname()[1]}"
        monkeypatch.setenv("YEARONE_HADOOP_NAMENODES", f"{other},{namenode}")
        monkeypatch.setenv("HADOOP_CONF_DIR", str(running_cluster.conf))
        yield running_cluster


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=need("chromium"))


@pytest.fixture(scope="session")
def postgres():
    with running_postgres() as server:
        yield server
