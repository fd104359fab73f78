"""Submitting one Hadoop Streaming application, and following it to its end."""

import json
import logging
import os
import queue
import re
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

from yearone.engines.hadoop import guard, java
from yearone.engines.hadoop.settings import HadoopSettings
from yearone.engines.hadoop.worker import COUNTER_GROUP
from yearone.support.errors import YearoneError
from yearone.support.progress import progress

log = logging.getLogger(__name__)

STREAMING = "org.apache.hadoop.streaming.HadoopStreaming"
YARN_CLIENT = "org.apache.hadoop.yarn.client.cli.ApplicationCLI"
SECONDS_BETWEEN_CHECKS = 5
SECONDS_TO_KILL = 15

# Left alone, a client waits a quarter of an hour for a ResourceManager that is gone.
IMPATIENT = (
    "-Dyarn.resourcemanager.connect.max-wait.ms=30000",
    "-Dyarn.resourcemanager.connect.retry-interval.ms=10000",
)

_TRACKING_URL = re.compile(r"The url to track the job: (\S+)")
_RUNNING = re.compile(r"Running job: job_(\S+)")
_PROGRESS = re.compile(r" map (\d+)% reduce (\d+)%")
_COUNTERS = re.compile(rf"^\t{COUNTER_GROUP}\n((?:\t\t.*\n)+)", re.MULTILINE)
_CAUSE = re.compile(
    r"^(?:Error: |Caused by: |Exception in .*?\" |.* ERROR \w+: |.*due to: )(.+)", re.M
)


def run_application(
    name: str,
    arguments: list[str],
    settings: HadoopSettings,
    scratch: Path,
    check_storage: Callable[[], object],
) -> None:
    """Return once it has succeeded. `check_storage` raises if there is no point in waiting."""
    conf = None if settings.local else settings.conf_dir and settings.conf_dir.resolve()
    options = (java.QUICK_START, f"-Djava.io.tmpdir={scratch}")
    commands = {
        "submit": [*java.command(conf, STREAMING, *options), *IMPATIENT, *arguments],
        "kill": [*java.command(conf, YARN_CLIENT, options[0]), "application", *IMPATIENT, "-kill"],
    }
    client = subprocess.Popen(
        [sys.executable, "-I", guard.__file__],
        env=os.environ | ({} if settings.kerberos else {"HADOOP_USER_NAME": settings.user}),
        cwd=scratch,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        errors="replace",
        start_new_session=True,
    )
    assert client.stdin and client.stdout  # noqa: PT018
    try:
        print(json.dumps(commands), file=client.stdin, flush=True)
        said = _follow(name, _lines(client.stdout, check_storage))
        client.wait()
    finally:
        client.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            client.wait(SECONDS_TO_KILL)
    if client.returncode:
        check_storage()  # Hadoop's own words for a lost NameNode never name it.
        raise _failure(name, said)
    if counters := _COUNTERS.search(said):
        log.info("%s: %s", name, ", ".join(map(str.strip, counters[1].splitlines())))


def _lines(stream: IO[str], check: Callable[[], object]) -> Iterator[str]:
    lines: queue.SimpleQueue[str | None] = queue.SimpleQueue()

    def read() -> None:
        with stream:
            for line in stream:
                lines.put(line)
        lines.put(None)

    threading.Thread(target=read, daemon=True).start()
    checked_at = time.monotonic()
    while True:
        with suppress(queue.Empty):
            if (line := lines.get(timeout=1)) is None:
                return
            yield line
        if time.monotonic() - checked_at > SECONDS_BETWEEN_CHECKS:
            check()
            checked_at = time.monotonic()


def _follow(name: str, lines: Iterator[str]) -> str:
    """Show the application's id, address and progress. Returns all that the client said."""
    said, url, done = [], "", 0
    with progress(name, 200) as advance:
        for line in lines:
            said.append(line)
            if found := _TRACKING_URL.search(line):
                url = found[1]
            elif (found := _RUNNING.search(line)) and not found[1].startswith("local"):
                message = "%s is application_%s; follow it at %s"
                log.info(message, name, found[1], url, extra={"tracking_url": url})
            elif found := _PROGRESS.search(line):
                advance(int(found[1]) + int(found[2]) - done)
                done = int(found[1]) + int(found[2])
            elif "Status : FAILED" in line:
                log.warning("%s: a task attempt failed", name)
    return "".join(said)


def _failure(name: str, said: str) -> YearoneError:
    causes = list(dict.fromkeys(_CAUSE.findall(said)))[:6] or said.splitlines()[-6:]
    lines = [f"Hadoop could not run {name}:", *(f"- {cause.strip()}" for cause in causes)]
    if url := _TRACKING_URL.search(said):
        lines.append(f"The tasks' logs are at {url[1]}")
    return YearoneError("\n".join(lines))
