"""A Hadoop cluster on this machine's loopback interface, with its state in the home."""

import json
import logging
import math
import os
import re
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import psutil
import requests

from yearone import bundled
from yearone.engines.hadoop import java
from yearone.home import Home
from yearone.support.errors import SettingsError, YearoneError
from yearone.support.files import exists, matching
from yearone.support.parallel import cores
from yearone.support.servers import HOST, free_ports, get_json, stop_all

log = logging.getLogger(__name__)

START_SECONDS = 180
TASK_MB, MASTER_MB = 2048, 1024

# Every process of a cluster, down to a task's Python, inherits these. Unlike a file of process
# ids, they find the orphans of a crashed node, and cannot come to mean another program.
CLUSTER_MARK, DAEMON_MARK = "YEARONE_CLUSTER", "YEARONE_DAEMON"

MAIN_CLASSES = {
    "namenode": "org.apache.hadoop.hdfs.server.namenode.NameNode",
    "datanode": "org.apache.hadoop.hdfs.server.datanode.DataNode",
    "resourcemanager": "org.apache.hadoop.yarn.server.resourcemanager.ResourceManager",
    "nodemanager": "org.apache.hadoop.yarn.server.nodemanager.NodeManager",
    "jobhistory": "org.apache.hadoop.mapreduce.v2.hs.JobHistoryServer",
}
PAGE_SETTINGS = {
    "namenode": "dfs.namenode.http-address",
    "datanode": "dfs.datanode.http.address",
    "resourcemanager": "yarn.resourcemanager.webapp.address",
    "nodemanager": "yarn.nodemanager.webapp.address",
    "jobhistory": "mapreduce.jobhistory.webapp.address",
}
SERVICE_SETTINGS = (
    "dfs.namenode.rpc-address",
    "yarn.resourcemanager.address",
    "yarn.resourcemanager.scheduler.address",
    "yarn.resourcemanager.resource-tracker.address",
    "yarn.resourcemanager.admin.address",
    "mapreduce.jobhistory.address",
    "mapreduce.jobhistory.admin.address",
)
NODE_SERVICE_SETTINGS = (
    "dfs.datanode.address",
    "dfs.datanode.ipc.address",
    "yarn.nodemanager.address",
    "yarn.nodemanager.localizer.address",
)


class Cluster:
    def __init__(self, home: Home) -> None:
        self.home = home
        self.folder = home.path / "cluster"
        self.conf = self.folder / "conf"
        self.logs = self.folder / "logs"
        self._pages = self.folder / "pages.json"

    def pages(self) -> dict[str, str]:
        """The web page of each daemon that `up` started. Empty once the cluster is down."""
        return json.loads(self._pages.read_text()) if exists(self._pages) else {}

    def daemons(self) -> dict[str, psutil.Process]:
        """The daemons that are running, by name."""
        return {
            process.info["environ"][DAEMON_MARK]: process
            for process in self.processes()
            if set(process.info["cmdline"] or ()) & set(MAIN_CLASSES.values())
        }

    def processes(self) -> list[psutil.Process]:
        return [
            process
            for process in psutil.process_iter(["environ", "cmdline"])
            if (process.info["environ"] or {}).get(CLUSTER_MARK) == str(self.folder)
        ]

    def up(self, nodes: int | None = None) -> None:
        """Start it, unless it is whole. `nodes` defaults to as many as have held data."""
        if not re.fullmatch(r"[\w./@+-]+", str(self.folder), re.ASCII):
            raise SettingsError(
                f"Hadoop cannot run in {self.folder}. Give a --home whose path has only letters, "
                "digits and . / @ + - _"
            )
        nodes = nodes or len(matching(self.folder, "node-*")) or 1
        names = ["namenode", "resourcemanager", "jobhistory"]
        names += [f"{kind}-{n + 1}" for n in range(nodes) for kind in ("datanode", "nodemanager")]
        with self.home.writing():
            if self.pages() and set(self.daemons()) == set(names):
                return
            self.down()
            try:
                self._start(names, nodes)
            except BaseException:
                self.down()
                raise

    def down(self) -> None:
        """Stop every process. The data stays."""
        self._pages.unlink(missing_ok=True)
        stop_all(self.processes)

    def _start(self, names: list[str], nodes: int) -> None:
        java.java_home()
        self.logs.mkdir(parents=True, exist_ok=True)
        self.conf.mkdir(exist_ok=True)
        for shared in (bundled.HADOOP / "conf").iterdir():
            shared.copy_into(self.conf)
        free = (f"{HOST}:{port}" for port in free_ports(len(names) + len(SERVICE_SETTINGS)))
        pages = {name: next(free) for name in names}
        addresses = {setting: next(free) for setting in SERVICE_SETTINGS}
        addresses |= {PAGE_SETTINGS[name]: pages[name] for name in names if name in PAGE_SETTINGS}
        java.write_configuration(self.conf / "cluster.xml", self._settings(addresses, nodes))

        log.info("Starting Hadoop; its logs are in %s", self.logs)
        is_new = not exists(self.folder / "namenode/current/VERSION")
        if is_new and self._launch("namenode", "-format", "-nonInteractive").wait():
            raise self._failure("namenode")
        started = {
            name: self._launch(name, *self._node_options(name, pages[name]))
            for name in names
            if name != "jobhistory"
        }

        def namenode(bean: str) -> Any:
            query = f"jmx?qry=Hadoop:service=NameNode,name={bean}"
            return get_json(f"{pages['namenode']}/{query}")["beans"][0]

        self._wait(started, lambda: namenode("FSNamesystemState")["NumLiveDataNodes"] == nodes)
        self._wait(started, lambda: not namenode("NameNodeInfo")["Safemode"])
        started["jobhistory"] = self._launch("jobhistory")
        metrics = f"{pages['resourcemanager']}/ws/v1/cluster/metrics"
        self._wait(started, lambda: get_json(metrics)["clusterMetrics"]["activeNodes"] == nodes)
        self._wait(started, lambda: get_json(f"{pages['jobhistory']}/ws/v1/history/info"))
        self._pages.write_text(json.dumps({name: f"http://{at}" for name, at in pages.items()}))

    def _settings(self, addresses: dict[str, str], nodes: int) -> dict[str, object]:
        history = addresses[PAGE_SETTINGS["jobhistory"]]
        return {
            **addresses,
            **dict.fromkeys(NODE_SERVICE_SETTINGS, f"{HOST}:0"),
            "fs.defaultFS": f"hdfs://{addresses['dfs.namenode.rpc-address']}",
            "hadoop.tmp.dir": self.folder / "tmp",
            "dfs.namenode.name.dir": (self.folder / "namenode").as_uri(),
            "dfs.datanode.hostname": "localhost",
            "dfs.replication": min(nodes, 2),
            "yarn.nodemanager.hostname": HOST,
            "yarn.nodemanager.resource.memory-mb": MASTER_MB + TASK_MB * math.ceil(cores() / nodes),
            "yarn.nodemanager.env-whitelist": f"JAVA_HOME,PATH,LANG,{CLUSTER_MARK},{DAEMON_MARK}",
            "yarn.log.server.url": f"http://{history}/jobhistory/logs",
            # An application master listens on every interface, whatever the settings.
            "hadoop.security.authorization": "true",
            "security.service.authorization.default.hosts": "127.0.0.0/8",
            # Nobody logs in to these pages, so they must not be able to start or stop anything.
            "yarn.resourcemanager.webapp.ui-actions.enabled": "false",
            "yarn.webapp.enable-rest-app-submissions": "false",
            "mapreduce.application.classpath": ",".join(java.class_path()),
        }

    def _node_options(self, name: str, page: str) -> list[str]:
        kind, _, number = name.partition("-")
        node = self.folder / f"node-{number}"
        own = {
            PAGE_SETTINGS[kind]: page,
            "dfs.datanode.data.dir": (node / "blocks").as_uri(),
            "yarn.nodemanager.local-dirs": node / "work",
            "yarn.nodemanager.log-dirs": node / "logs",
        }
        return [f"-D{setting}={value}" for setting, value in own.items()] if number else []

    def _launch(self, name: str, *arguments: str) -> subprocess.Popen[bytes]:
        kind = name.partition("-")[0]
        options = ["-Xmx768m", f"-Dhadoop.log.dir={self.logs}", f"-Djava.io.tmpdir={self.logs}"]
        if kind != "datanode":
            options.append(java.QUICK_START)
        inherited = {key: os.environ[key] for key in ("PATH", "LANG", "HOME") if key in os.environ}
        marks = {CLUSTER_MARK: str(self.folder), DAEMON_MARK: name}
        with (self.logs / f"{name}.log").open("w") as output:
            return subprocess.Popen(
                [*java.command(self.conf, MAIN_CLASSES[kind], *options), *arguments],
                env={**inherited, **marks, "JAVA_HOME": str(java.java_home())},
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )

    def _wait(
        self, started: dict[str, subprocess.Popen[bytes]], is_ready: Callable[[], Any]
    ) -> None:
        deadline = time.monotonic() + START_SECONDS
        while time.monotonic() < deadline:
            for name, process in started.items():
                if process.poll() is not None:
                    raise self._failure(name)
            with suppress(requests.RequestException, LookupError):
                if is_ready():
                    return
            time.sleep(0.3)
        raise YearoneError(f"Hadoop was not ready after {START_SECONDS} s. See {self.logs}.")

    def _failure(self, name: str) -> YearoneError:
        return YearoneError(f"Hadoop's {name} stopped as it started. See {self.logs / name}.log.")
