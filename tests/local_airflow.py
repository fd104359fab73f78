"""`yearone airflow` as a process, with its REST API and a mail server for its alerts."""

import email
import email.policy
import json
import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager

import requests
from aiosmtpd.controller import Controller

from support import wait_for
from yearone.support.servers import free_ports

NIGHTLY = "yearone_nightly"


class Mailbox(list):
    async def handle_DATA(self, server, session, envelope):
        self.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    def take(self):
        """The subject and body of the next alert."""
        wait_for(lambda: self)
        mail = self.pop(0)
        return mail["Subject"], mail.get_body(["html"]).get_content()


@contextmanager
def running_airflow(office, **environment):
    port, smtp_port = free_ports(2)
    mailbox = Mailbox()
    smtp = Controller(mailbox, hostname="127.0.0.1", port=smtp_port)
    plain = {"disable_tls": True, "disable_ssl": True, "from_email": "yearone@example.org"}
    connection = {"conn_type": "smtp", "host": "127.0.0.1", "port": smtp_port, "extra": plain}
    environment |= {
        "AIRFLOW_CONN_SMTP_DEFAULT": json.dumps(connection),
        "YEARONE_ALERT_EMAILS": "office@example.org",
    }
    command = [sys.executable, "-m", "yearone", "airflow", "--port", str(port)]
    command += ["--exports", office.exports, "--home", office.home]
    smtp.start()
    with subprocess.Popen(
        command, env=os.environ | environment, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield Airflow(process, office, mailbox)
        finally:
            process.send_signal(signal.SIGINT)
            smtp.stop()


class Airflow:
    def __init__(self, process, office, mailbox):
        self.process, self.office, self.mailbox = process, office, mailbox
        printed = "".join(process.stdout.readline() for _ in range(4))
        self.url = re.search(r"http://127.0.0.1:\d+", printed)[0]
        self.login = {key.lower(): word for key, word in re.findall(r"(\w+):  (\S+)\n", printed)}
        token = requests.post(f"{self.url}/auth/token", json=self.login).json()["access_token"]
        self.session = requests.Session()
        self.session.headers.update(Authorization=f"Bearer {token}", Connection="close")

    def api(self, path, method="GET", **body):
        response = self.session.request(method, f"{self.url}/api/v2/{path}", json=body or None)
        assert response.ok, response.text
        return response.json() if response.content else None

    def page(self, path, **query):
        return self.session.get(f"{self.url}/yearone{path}", params=query)

    def runs(self, dag=NIGHTLY):
        listed = self.api(f"dags/{dag}/dagRuns?order_by=id")["dag_runs"]
        return [DagRun(self, dag, run["dag_run_id"]) for run in listed]

    def trigger(self, office=None, dag=NIGHTLY, **params):
        if office:
            params |= {"exports": str(office.exports), "home": str(office.home)}
        run = self.api(f"dags/{dag}/dagRuns", "POST", logical_date=None, conf=params)
        return DagRun(self, dag, run["dag_run_id"])


class DagRun:
    def __init__(self, airflow, dag, run_id):
        self.airflow, self.dag, self.id = airflow, dag, run_id
        self.path = f"dags/{dag}/dagRuns/{requests.utils.quote(run_id)}"

    def about(self):
        return self.airflow.api(self.path)

    def task(self, name, part=""):
        return self.airflow.api(f"{self.path}/taskInstances/{name}{part}")

    def tasks(self):
        listed = self.airflow.api(f"{self.path}/taskInstances")["task_instances"]
        return {task["task_id"]: task for task in listed}

    def end(self):
        """The run's final state, and the state of each task that did not succeed."""
        wait_for(lambda: self.about()["state"] in ("success", "failed"), seconds=400, pause=0.5)
        others = {name: t["state"] for name, t in self.tasks().items() if t["state"] != "success"}
        return self.about()["state"], others

    def log(self, name):
        return json.dumps(self.task(name, f"/logs/{self.task(name)['try_number']}"))

    def link(self, task, name):
        return self.task(task, "/links")["extra_links"][name]

    def clear(self, *names):
        self.airflow.api(
            f"dags/{self.dag}/clearTaskInstances",
            "POST",
            dag_run_id=self.id,
            task_ids=names,
            only_failed=False,
            dry_run=False,
        )
