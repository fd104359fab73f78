"""What the local Hadoop and the local Airflow share: ports on loopback, and stopping processes."""

import random
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from typing import Any

import psutil
import requests

HOST = "127.0.0.1"
PORTS = range(20_000, 32_000)
"""Below those that the system hands out, one of which could be taken before its server starts."""


def is_free(port: int) -> bool:
    with suppress(OSError), socket.create_server((HOST, port)):
        return True
    return False


def free_ports(count: int) -> list[int]:
    return list(islice(filter(is_free, random.SystemRandom().sample(PORTS, len(PORTS))), count))


def get_json(address: str) -> Any:
    with requests.Session() as session:
        session.trust_env = False  # No proxy can reach this machine's loopback.
        return session.get(f"http://{address}", timeout=5).json()


def stop_all(find: Callable[[], list[psutil.Process]], patience: float = 5) -> None:
    """Ask the processes that `find` gives to end, then kill those that it still gives."""
    for stop in (psutil.Process.terminate, psutil.Process.kill):
        for process in find():
            with suppress(psutil.NoSuchProcess):
                stop(process)
        deadline = time.monotonic() + patience
        while find() and time.monotonic() < deadline:
            time.sleep(0.1)
