"""An Airflow on this machine's loopback interface, with its state in the home."""

import json
import logging
import os
import secrets
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path

import psutil
import requests
from filelock import FileLock, Timeout

from yearone import bundled
from yearone.home import Home
from yearone.support.errors import SettingsError, YearoneError
from yearone.support.files import exists
from yearone.support.servers import HOST, get_json, is_free, stop_all

log = logging.getLogger(__name__)

USER = "admin"
START_SECONDS = 180

# `airflow standalone` would serve its logs on every interface. No task defers, so no triggerer.
COMPONENTS = (("api-server",), ("scheduler", "--skip-serve-logs"), ("dag-processor",))


def require_airflow() -> None:
    if not find_spec("airflow"):
        raise SettingsError("This needs the extra `airflow`: pip install '.[airflow]'.")


class LocalAirflow:
    def __init__(self, home: Home, exports: Path, port: int) -> None:
        self.home, self.exports, self.port = home, exports, port
        self.folder = home.path / "airflow"
        self.url = f"http://{HOST}:{port}"
        self._components: dict[str, psutil.Popen] = {}

    @property
    def password(self) -> str:
        return self._secrets()[USER]

    @contextmanager
    def running(self) -> Iterator[None]:
        self.home.prepare()
        self.folder.mkdir(mode=0o700, exist_ok=True)
        try:
            lock = FileLock(self.folder / "lock").acquire(blocking=False)
        except Timeout:
            raise SettingsError(f"Airflow is running in {self.home.path} already.") from None
        with lock:
            if not is_free(self.port):
                raise SettingsError(f"Port {self.port} is in use. Give another with --port.")
            try:
                self._start()
                yield
            finally:
                self._stop()

    def watch(self) -> None:
        """Raises if a component has stopped."""
        for name, process in self._components.items():
            if process.poll() is not None:
                raise self._failure(name)

    def _start(self) -> None:
        log.info("Starting Airflow; its logs are in %s", self.folder)
        for step in (("db", "migrate"), ("dags", "reserialize")):
            if self._launch(*step).wait():
                raise self._failure(step[0])
            del self._components[step[0]]
        for component in COMPONENTS:
            self._launch(*component)
        deadline = time.monotonic() + START_SECONDS
        while time.monotonic() < deadline:
            self.watch()
            with suppress(requests.RequestException, LookupError):
                health = get_json(f"{HOST}:{self.port}/api/v2/monitor/health")
                if health["scheduler"]["status"] == "healthy":
                    return
            time.sleep(0.3)
        raise YearoneError(f"Airflow was not ready after {START_SECONDS} s. See {self.folder}.")

    def _launch(self, name: str, *arguments: str) -> psutil.Popen:
        with (self.folder / f"{name}.log").open("w") as output:
            self._components[name] = psutil.Popen(
                [sys.executable, "-m", "airflow", name, *arguments],
                env=self._environment(),
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        return self._components[name]

    def _stop(self) -> None:
        family: set[psutil.Process] = set(self._components.values())

        def alive() -> list[psutil.Process]:
            found = []
            for process in list(family):
                with suppress(psutil.NoSuchProcess):
                    family.update(process.children(recursive=True))
            for process in family:
                with suppress(psutil.NoSuchProcess):
                    if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                        found.append(process)
            return found

        stop_all(alive, patience=10)

    def _environment(self) -> dict[str, str]:
        """The caller's variables may tune Airflow, but not move it or open it to others."""
        tunable = {
            "YEARONE_ALLOWED_EXPORTS": "/",
            "YEARONE_ALLOWED_HOMES": "/",
            "YEARONE_QUIET_SECONDS": "10",
            "AIRFLOW__CORE__PARALLELISM": "2",
            "AIRFLOW__SCHEDULER__SCHEDULER_IDLE_SLEEP_TIME": "0.1",
        }
        fixed = {
            "YEARONE_HOME": self.home.path,
            "YEARONE_EXPORTS": self.exports,
            "AIRFLOW_HOME": self.folder,
            "AIRFLOW_CONFIG": self.folder / "airflow.cfg",
            "AIRFLOW__DATABASE__SQL_ALCHEMY_CONN": f"sqlite:///{self.folder}/airflow.db",
            "AIRFLOW__CORE__EXECUTOR": "LocalExecutor",
            "AIRFLOW__CORE__DAGS_FOLDER": bundled.DAGS,
            "AIRFLOW__CORE__PLUGINS_FOLDER": bundled.PLUGINS,
            "AIRFLOW__CORE__LOAD_EXAMPLES": False,
            "AIRFLOW__CORE__DAGS_ARE_PAUSED_AT_CREATION": False,
            "AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_ALL_ADMINS": False,
            "AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_USERS": f"{USER}:admin",
            "AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_PASSWORDS_FILE": self.folder / "secrets.json",
            "AIRFLOW__CORE__EXECUTION_API_SERVER_URL": f"{self.url}/execution/",
            "AIRFLOW__API__HOST": HOST,
            "AIRFLOW__API__PORT": self.port,
            "AIRFLOW__API__BASE_URL": self.url,
            "AIRFLOW__API_AUTH__JWT_SECRET": self._secrets()["token key"],
            "no_proxy": f"{HOST},{os.environ.get('no_proxy', '')}",
        }
        return tunable | dict(os.environ) | {name: str(value) for name, value in fixed.items()}

    def _secrets(self) -> dict[str, str]:
        path = self.folder / "secrets.json"
        if not exists(path):
            path.touch(mode=0o600)
            made = {USER: secrets.token_urlsafe(12), "token key": secrets.token_urlsafe(64)}
            path.write_text(json.dumps(made))
        found: dict[str, str] = json.loads(path.read_text())
        return found

    def _failure(self, name: str) -> YearoneError:
        return YearoneError(f"Airflow's {name} stopped. See {self.folder / name}.log.")
