"""The DAGs and the plugin, on a real scheduler and API server."""

import re
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import psutil
import pytest
import requests
from playwright.sync_api import expect

from local_airflow import NIGHTLY, running_airflow
from support import Office, wait_for, yarn_applications
from yearone import bundled

TASKS = ["wait_for_exports", "stage", "job_1", "job_2", "check", "build", "publish", "announce"]
CELLS = "SELECT students, failed FROM failure_index"
ZONE = "Asia/Kathmandu"


def failed_at(task):
    return "failed", {task: "failed"} | dict.fromkeys(
        TASKS[TASKS.index(task) + 1 :], "upstream_failed"
    )


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    """Its nightly run is due as it starts, and is over before any test begins."""
    office = Office(tmp_path_factory.mktemp("airflow"))
    office.enrol(150, failed=40)
    now, allowed = datetime.now(ZoneInfo(ZONE)), str(tmp_path_factory.getbasetemp())
    with running_airflow(
        office.write(),
        YEARONE_SCHEDULE=f"{now.minute} {now.hour} * * *",
        YEARONE_TIMEZONE=ZONE,
        YEARONE_ALLOWED_EXPORTS=allowed,
        YEARONE_ALLOWED_HOMES=allowed,
        YEARONE_QUIET_SECONDS="1",
        YEARONE_DEADLINE_MINUTES="0.15",
        YEARONE_RETRY_SECONDS="2",
        YEARONE_STALE_DAYS="0.00001",
        AIRFLOW__WORKERS__MIN_HEARTBEAT_INTERVAL="1",
    ) as airflow:
        (airflow.scheduled,) = wait_for(airflow.runs)
        airflow.scheduled.end()
        yield airflow


@pytest.fixture
def airflow(started):
    started.mailbox.clear()
    return started


def asset_events(airflow):
    return [event["extra"] for event in airflow.api("assets/events")["asset_events"]]


def test_a_scheduled_run_publishes_and_updates_the_asset(airflow):
    run, office = airflow.scheduled, airflow.office
    assert run.about()["run_type"] == "scheduled"
    assert run.end() == ("success", {})
    assert sorted(run.tasks()) == sorted(TASKS)
    assert office.public(CELLS) == [(150, 40)]

    (event,) = asset_events(airflow)
    assert event["release"] == office.releases()[0].name
    assert event["row_counts"]["grades"] == {
        "read": 1500,
        "used": 1500,
        "ignored": 0,
        "rejected": 0,
    }
    assert "The current release" in airflow.session.get(run.link("publish", "Report")).text
    assert run.task("stage", "/xcomEntries/return_value")["value"] == event["release"]
    assert "ID70" not in "".join(
        run.log(task) + repr(run.task(task, "/xcomEntries")) for task in TASKS
    )


def test_a_manual_run_with_nothing_new_is_green_says_so_and_alerts_when_stale(airflow):
    before = airflow.office.releases()
    run = airflow.trigger()

    assert run.end() == ("success", dict.fromkeys(TASKS[1:], "skipped"))
    assert run.about()["logical_date"] is None
    assert "Nothing new" in run.about()["note"]
    assert airflow.office.releases() == before
    subject, body = airflow.mailbox.take()
    assert "have not changed" in subject
    assert str(airflow.office.exports) in body


def test_a_refused_night_fails_at_once_with_its_cause_and_can_be_cleared(airflow, office):
    office.enrol(150, failed=40)
    office.write().publish()
    before = office.releases()
    odd = office.exports / "grades <b>{{ 7 * 7 }}.txt"
    odd.write_text("2010-11\tGADE\tID7000001\t\tJUN\t\tAP\t\n" * 200)
    run = airflow.trigger(office)

    assert run.end() == failed_at("check")
    assert run.task("check")["try_number"] == 1
    assert office.releases() == before
    subject, body = airflow.mailbox.take()
    assert subject == "yearone_nightly failed at check"
    for text in (body, airflow.page("/refusals", home=office.home).text):
        assert "200 missing_subject, first in grades &lt;b&gt;{{ 7 * 7 }}.txt" in text
        assert "ID70" not in text
    assert "faulty.</td><td><strong>Failed" in airflow.page("/refusals", home=office.home).text
    assert "was refused" in airflow.page("/", home=office.home).text

    odd.unlink()
    office.enrol(10)
    office.write()
    run.clear(*TASKS)
    assert run.end() == ("success", {"announce": "skipped"})
    assert office.public(CELLS) == [(160, 40)]

    published = office.releases()
    run.clear("job_1", "build", "publish")
    assert run.end() == ("success", {"announce": "skipped"})
    assert office.releases() == published


def test_it_waits_without_a_worker_and_fails_at_the_deadline_with_the_reason(airflow, office):
    office.enrol(5)
    (office.write().exports / "qualificacio.txt").unlink()
    run = airflow.trigger(office)
    wait_for(lambda: run.task("wait_for_exports")["state"] == "up_for_reschedule")

    assert run.end() == failed_at("wait_for_exports")
    assert "has no file of grades" in airflow.mailbox.take()[1]


def test_a_password_comes_from_a_connection_and_settings_from_the_deployment(
    airflow, office, postgres
):
    # Only a deployment's settings may name a database, so this runs `dags test` with its own.
    # It takes a copy of Airflow's database, since a live scheduler would fail the tasks it queues.
    office.enrol(5, failed=2)
    config = postgres.hold_grades_of(office)
    (office.exports / "yearone.toml").write_text("This is not read.")
    connection = {"connection_id": "yearone_grades", "conn_type": "generic"}
    airflow.api("connections", "POST", **connection, password=postgres.password)
    (scheduler,) = (
        p for p in psutil.Process(airflow.process.pid).children() if "scheduler" in p.cmdline()
    )
    environment = scheduler.environ() | {"YEARONE_CONFIG": str(config)}
    with (
        closing(sqlite3.connect(Path(environment["AIRFLOW_HOME"], "airflow.db"))) as live,
        closing(sqlite3.connect(office.folder / "copy.db")) as copy,
    ):
        live.backup(copy)
    environment["AIRFLOW__DATABASE__SQL_ALCHEMY_CONN"] = f"sqlite:///{office.folder}/copy.db"
    params = f'{{"exports": "{office.exports}", "home": "{office.home}"}}'
    command = [sys.executable, "-m", "airflow", "dags", "test", NIGHTLY, "--conf", params]

    done = subprocess.run(command, env=environment, capture_output=True, text=True)

    assert done.returncode == 0, done.stdout + done.stderr
    assert office.internal(CELLS) == [(5, 2)]
    assert postgres.password not in done.stdout + done.stderr


def test_a_passing_fault_is_retried(airflow, office):
    office.enrol(5)
    office.write().home.write_text("in the way")
    run = airflow.trigger(office)
    wait_for(lambda: run.task("stage")["state"] == "up_for_retry")
    office.home.unlink()

    assert run.end() == ("success", {"announce": "skipped"})
    assert run.task("stage")["try_number"] > 1
    assert airflow.mailbox == []


def test_params_are_validated_and_paths_must_be_allowed(airflow, office):
    for params in ({"subjects_to_pass": "1; DROP"}, {"engine": "$(x)"}, {"home": "relative"}):
        with pytest.raises(AssertionError, match=next(iter(params))):
            airflow.trigger(**params)

    (office.folder / "link").symlink_to(bundled.DAGS)
    run = airflow.trigger(exports=str(office.folder / "link"))
    assert run.end() == failed_at("wait_for_exports")
    assert "YEARONE_ALLOWED_EXPORTS" in airflow.mailbox.take()[1]
    assert "YEARONE_ALLOWED_HOMES" in airflow.page("/", home=bundled.DAGS).text
    assert "inside another home" in airflow.page("/", home=airflow.office.home / "work").text


def test_the_form_takes_the_rules_settings(airflow, office):
    office.enrol(150, failed=40)
    office.write().publish()
    chosen = {
        "within_years": "all",
        "leave_out": ["moved"],
        "to_pass": "gade = 9",
        "first_year": 2009,
    }
    assert airflow.trigger(office, **chosen).end() == ("success", {"announce": "skipped"})
    (what_if,) = office.home.glob("releases/*-what-if")
    found = "SELECT failed, needed, leave_out, first_year FROM degree_rules, release"
    assert office.public(found, "--release", what_if.name) == [(0, 9, ["moved"], 2009)]

    assert airflow.trigger(office, credits_to_pass=48).end() == failed_at("check")
    assert "the exports give no credits" in airflow.mailbox.take()[1]


def test_in_a_browser_a_what_if_is_triggered_from_the_form_and_compared(airflow, browser):
    current, events = airflow.office.releases()[0], asset_events(airflow)
    known = len(airflow.runs())
    page = browser.new_page(viewport={"width": 1400, "height": 1000})
    page.goto(f"{airflow.url}/dags/{NIGHTLY}")
    page.locator("input[name=username]").fill(airflow.login["username"])
    page.locator("input[name=password]").fill(airflow.login["password"])
    page.locator("button[type=submit]").click()

    page.get_by_test_id("trigger-dag-button").click()
    page.get_by_text("What if: leave these empty").click()
    page.get_by_label("Subjects to pass first year").fill("9")
    page.get_by_test_id("trigger-dag-submit").click()
    (run,) = wait_for(lambda: airflow.runs()[known:])
    assert run.end() == ("success", {"announce": "skipped"})
    assert (airflow.office.releases()[0], asset_events(airflow)) == (current, events)

    page.get_by_role("link", name="Yearone", exact=True).click()
    plugin = page.frame_locator("iframe")
    report = plugin.frame_locator("iframe")
    expect(report.locator("#chart svg")).to_contain_text("40 / 150", timeout=30_000)
    expect(report.locator("#chart svg")).to_be_in_viewport()
    plugin.get_by_role("link", name="Releases").click()
    plugin.get_by_role("link", name="-what-if").click()
    expect(report.locator("header")).to_contain_text("not the official figures")
    plugin.get_by_role("link", name="Compare").click()
    expect(plugin.locator("tbody")).to_contain_text(
        re.compile(r"40 of 150 .*0 of 150 .*-26.7", re.S)
    )
    page.close()


def test_the_pages_need_a_login_and_serve_only_public_files(airflow):
    release = f"/releases/{airflow.office.releases()[0].name}"
    paths = ["/", "/releases", "/refusals", release]
    paths += [f"{release}/{part}" for part in ("report.html", "public.duckdb", "changes")]
    listing = "from yearone.airflow.pages import app; print(len(app.routes))"
    home = {"AIRFLOW_HOME": str(airflow.office.folder / "listing")}
    assert int(python(listing, **home).split()[-1]) == len(paths)

    assert {requests.get(f"{airflow.url}/yearone{path}").status_code for path in paths} == {401}
    for response in map(airflow.page, paths):
        assert response.status_code == 200
        assert "default-src 'none'" in response.headers["Content-Security-Policy"]
        assert b"ID70" not in response.content
    for path in (
        f"{release}/internal.duckdb",
        f"{release}/run.json",
        "/releases/..%2Flake",
        "/docs",
    ):
        assert airflow.page(path).status_code == 404


def test_on_hadoop_each_job_is_a_task_that_links_to_its_application(
    airflow, office, running_cluster
):
    office.enrol(150, failed=40)
    airflow.api(
        "connections",
        "POST",
        connection_id="yearone_hadoop",
        conn_type="generic",
        host="127.0.0.1",
        port=int(running_cluster.pages()["namenode"].rpartition(":")[2]),
        extra=f'{{"conf_dir": "{running_cluster.conf}", "tasks": 2}}',
    )
    run = airflow.trigger(office.write(), engine="hadoop")

    def application(task):
        return re.search(r"application_\d+_\d+", run.link(task, "YARN application") or "")

    # Clearing a task that is running kills it, and its application, and runs it again.
    killed = wait_for(lambda: application("job_1"))[0]
    run.clear("job_1")

    assert run.end() == ("success", {"announce": "skipped"})
    assert office.public(CELLS) == [(150, 40)]
    known = yarn_applications(running_cluster)
    assert known[killed]["finalStatus"] == "KILLED"
    assert [known[application(task)[0]]["name"] for task in ("job_1", "job_2")] == [
        "yearone student_degrees",
        "yearone failure_index",
    ]


def test_a_catalogue_job_runs_from_its_form_but_only_on_what_is_allowed(airflow, office):
    (office.exports / "a.log").write_text("one\ntwo'; --\n")
    params = {"job": "grep", "home": str(office.home), "job_params": {"pattern": "'; --"}}

    run = airflow.trigger(dag="yearone_job", input=str(office.exports / "a.log"), **params)

    assert run.end() == ("success", {})
    assert (office.home / "outputs/result.csv").read_text() == "file,line,text\na.log,2,two'; --\n"
    run = airflow.trigger(dag="yearone_job", input=str(bundled.DAGS), **params)
    assert run.end() == ("failed", {"run_job": "failed"})
    assert "YEARONE_ALLOWED_EXPORTS" in airflow.mailbox.take()[1]
    with pytest.raises(AssertionError, match="output"):
        airflow.trigger(dag="yearone_job", output="../releases/x.csv", **params)


@pytest.fixture
def own_airflow(office):
    with running_airflow(office.write()) as airflow:
        yield airflow


@pytest.mark.airflow
def test_it_listens_on_loopback_keeps_its_password_private_and_stops_on_ctrl_c(own_airflow):
    airflow = own_airflow
    family = psutil.Process(airflow.process.pid).children(recursive=True)
    listening = {
        each.laddr.ip
        for process in family
        for each in process.net_connections()
        if each.status == psutil.CONN_LISTEN
    }
    assert listening == {"127.0.0.1"}
    assert (airflow.office.home / "airflow/secrets.json").stat().st_mode & 0o077 == 0

    airflow.process.send_signal(signal.SIGINT)

    assert airflow.process.wait(60) == 0
    assert psutil.wait_procs(family, timeout=5)[1] == []


PARSE = """
import runpy, sys
import airflow.sdk
airflow.sdk.DAG("warm_up")
touched = []
def watch(event, arguments):
    if event.startswith(("socket.", "sqlite3.", "subprocess.")):
        touched.append(event)
    elif event.startswith(("open", "os.")) and "/nowhere" in str(arguments[:1]):
        touched.append(arguments[0])
sys.addaudithook(watch)
runpy.run_path(sys.argv[1])
print(touched, [name for name in ("duckdb", "pyarrow", "polars", "numpy") if name in sys.modules])
"""


def python(script, *arguments, **environment):
    command = [sys.executable, "-c", script, *arguments]
    return subprocess.check_output(command, env=psutil.Process().environ() | environment, text=True)


@pytest.mark.parametrize("dag", sorted(bundled.DAGS.glob("*.py")), ids=lambda path: path.stem)
@pytest.mark.airflow
def test_parsing_a_dag_touches_no_data_and_loads_no_engine(dag, tmp_path):
    places = {f"YEARONE_{name}": "/nowhere" for name in ("HOME", "EXPORTS", "CONFIG")}
    assert python(PARSE, dag, AIRFLOW_HOME=str(tmp_path), **places).endswith("[] []\n")
