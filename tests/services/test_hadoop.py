"""The study on a real HDFS and YARN, and what happens when parts of them fail."""

import re
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress

import psutil
import pytest
import requests

from random_exports import fill
from support import as_text, files_in_hdfs, wait_for, yarn_applications
from yearone.engines.hadoop.cluster import DAEMON_MARK
from yearone.engines.hadoop.java import java_home


@contextmanager
def started(office):
    command = [sys.executable, "-m", "yearone", "run", office.exports, "--home", office.home]
    with subprocess.Popen(
        [*command, "--engine", "hadoop"], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as run:
        try:
            yield run
        finally:
            run.kill()


def application_of(run):
    return next(filter(None, (re.search(r"application_\d+_\d+", line) for line in run.stderr)))[0]


def map_workers(cluster):
    return [p for p in cluster.processes() if p.info["cmdline"][-2:] == ["code/task.py", "map"]]


def test_the_study_is_two_applications_and_gives_the_embedded_tables(running_cluster, expected):
    office, earlier = fill(running_cluster.owner), files_in_hdfs(running_cluster)

    messages = office.publish("--engine", "hadoop").stderr

    assert office.tables() == expected
    announced = re.findall(r"(application_\w+); follow it at http", messages)
    known = yarn_applications(running_cluster)
    assert [(known[each]["name"], known[each]["finalStatus"]) for each in announced] == [
        ("yearone student_degrees", "SUCCEEDED"),
        ("yearone failure_index", "SUCCEEDED"),
    ]
    history = running_cluster.pages()["jobhistory"]
    job = f"{history}/ws/v1/history/mapreduce/jobs/{announced[0].replace('application', 'job')}"
    assert requests.get(job).json()["job"]["reducesTotal"] > 1
    groups = requests.get(f"{job}/counters").json()["jobCounters"]["counterGroup"]
    (ours,) = (group["counter"] for group in groups if group["counterGroupName"] == "yearone")
    counters = {counter["name"]: counter["totalCounterValue"] for counter in ours}
    assert (
        counters["grades read"]
        == dict(office.internal("SELECT source, read FROM row_counts"))["grades"]
    )

    # Job 2's input and both jobs' outputs are gone, and a second night sends nothing again.
    digests = {digest for (digest,) in office.internal("SELECT digest FROM inputs")}
    stored = files_in_hdfs(running_cluster)
    (root,) = {
        path.partition("/lake/")[0] for path in set(stored) - set(earlier) if path[-32:] in digests
    }
    kept = {path: status for path, status in stored.items() if path.startswith(root)}
    assert {path[-32:] for path in kept if "/code/" not in path} == digests
    assert {status["permission"] for status in kept.values()} == {"600"}
    assert "Nothing changed" in office.publish("--engine", "hadoop").stderr
    assert kept.items() <= files_in_hdfs(running_cluster).items()


def test_the_daemons_have_pages_and_listen_on_loopback(running_cluster):
    status = running_cluster.owner.call("cluster", "status")
    assert status.exit_code == 0
    pages = re.findall(r"running +(\S+)", status.stdout)
    assert [requests.get(page).status_code for page in pages] == [200] * 7

    open_to_all = [
        name
        for name, daemon in running_cluster.daemons().items()
        for each in daemon.net_connections()
        if each.status == psutil.CONN_LISTEN and not each.laddr.ip.endswith("127.0.0.1")
    ]
    assert sorted(open_to_all) == ["nodemanager-1", "nodemanager-2"]  # Their shuffle handlers.


def test_data_that_a_task_refuses_exits_3(on_cluster, office):
    rows = [["year", "degree", "student", "subject", "code"], *[["2010", "A", '"1', "2", "AP"]] * 3]
    (fill(office).exports / "grades.csv").write_text(as_text(rows, ","))
    assert "grades.csv, line 2: a quote" in office.refusal("--engine", "hadoop")


def test_a_packed_interpreter_without_the_libraries_says_so(on_cluster, office, monkeypatch):
    packed = office.folder / "bare"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", packed], check=True)
    subprocess.run(["tar", "-czf", f"{packed}.tar.gz", "-C", packed, "."], check=True)
    monkeypatch.setenv("YEARONE_HADOOP_PACKED_ENV", f"{packed}.tar.gz")

    message = fill(office).refusal("--engine", "hadoop", status=1)

    assert "env/bin/python does not have the submitter's libraries" in message
    assert "duckdb" in message


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "kill -9"])
def test_the_application_dies_with_its_run(on_cluster, office, stop):
    with started(fill(office)) as run:
        application = application_of(run)
        run.send_signal(stop)
        wait_for(lambda: yarn_applications(on_cluster)[application]["finalStatus"] != "UNDEFINED")
    assert yarn_applications(on_cluster)[application]["finalStatus"] == "KILLED"


def test_a_run_survives_the_kill_of_a_map_task_and_of_a_node(on_cluster, office, expected):
    with started(fill(office)) as run:
        first, *_ = wait_for(lambda: map_workers(on_cluster))
        first.kill()
        second, *_ = wait_for(lambda: [p for p in map_workers(on_cluster) if p != first])
        node = second.info["environ"][DAEMON_MARK].partition("-")[2]
        for process in on_cluster.processes():
            if process.info["environ"][DAEMON_MARK].endswith(f"-{node}"):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        _, messages = run.communicate(timeout=400)

    assert run.returncode == 0, messages
    assert "a task attempt failed" in messages
    assert office.tables() == expected
    status = on_cluster.owner.call("cluster", "status")
    assert (status.exit_code, status.stdout.count("stopped")) == (1, 2)


def test_without_the_namenode_a_run_fails_and_the_data_outlives_a_restart(on_cluster, office):
    fill(office).publish()
    published = office.releases()
    with started(fill(office, seed=2)) as run:
        application_of(run)
        stored = {path for path in files_in_hdfs(on_cluster) if "/lake/" in path}
        on_cluster.daemons()["namenode"].kill()
        _, messages = run.communicate(timeout=120)
    assert run.returncode == 1
    assert "NameNode" in messages
    assert office.releases() == published
    assert "does not answer" in office.refusal("--engine", "hadoop", status=1)

    assert "stopped" not in on_cluster.owner.says("cluster", "up")
    assert stored
    assert stored <= set(files_in_hdfs(on_cluster))

    running = on_cluster.processes()
    assert on_cluster.owner.call("cluster", "down").stdout == "The cluster is down.\n"
    assert len(running) >= 7
    assert psutil.wait_procs(running, timeout=5)[1] == []


def test_what_is_missing_is_named(office, monkeypatch):
    assert "yearone cluster up" in office.refusal("--engine", "hadoop", status=2)
    monkeypatch.setenv("YEARONE_HADOOP_TASKS", "none")
    assert "YEARONE_HADOOP_TASKS" in office.refusal("--engine", "hadoop", status=2)
    monkeypatch.setenv("JAVA_HOME", str(office.folder))
    assert f"JAVA_HOME is {office.folder}, which has no" in office.call("cluster", "up").stderr


@pytest.mark.parametrize(
    ("says", "named"),
    [
        ("java.home = /old\n  java.specification.version = 1.8", "is Java 8"),
        ("java.home = /old\n  java.specification.version = 11", "is Java 11"),
        ("No Java runtime present", "does not start"),
    ],
)
@pytest.mark.parametrize("engine", ["hadoop", "spark"])
def test_a_java_that_cannot_work_is_refused_by_name(office, monkeypatch, engine, says, named):
    program = fake_java(office.folder, f"echo '{says}' >&2")
    monkeypatch.setenv("JAVA_HOME", str(office.folder))
    monkeypatch.setenv("YEARONE_HADOOP_LOCAL", "true")
    assert f"{program} {named}" in office.refusal("--engine", engine, status=1)


def test_java_is_found_behind_a_wrapper(hadoop, tmp_path, monkeypatch):
    real = java_home()
    fake_java(tmp_path, f'exec {real}/bin/java "$@"')
    monkeypatch.delenv("JAVA_HOME", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    assert java_home() == real


def fake_java(home, script):
    (program := home / "bin" / "java").parent.mkdir()
    program.write_text(f"#!/bin/sh\n{script}\n")
    program.chmod(0o755)
    return program


def test_missing_maven_is_named(hadoop, office, monkeypatch):
    monkeypatch.setenv("JAVA_HOME", str(java_home()))
    monkeypatch.delenv("HADOOP_HOME", raising=False)
    for name in ("PATH", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(office.folder))
    assert "needs Maven" in office.call("cluster", "up").stderr
