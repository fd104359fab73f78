"""What Hadoop Streaming runs on a node: the shared worker, between two pipes."""

import os
import sys
from pathlib import Path

from yearone.engines.hadoop.records import read_pipe, write_pipe
from yearone.engines.remote import Worker

ORDERS = "orders.json"
COUNTER_GROUP = "yearone"
ENTRY_POINT = "task.py"
SCRIPT = """\
import pathlib, sys
from yearone.engines.hadoop.worker import main
main(sys.argv[1], pathlib.Path(__file__).resolve().parent)
"""


def main(phase: str, unpacked: Path) -> None:
    attempt = int(os.environ["mapreduce_task_attempt_id"].rpartition("_")[2])  # noqa: SIM112
    worker = Worker(Path(ORDERS).read_text("utf-8"), unpacked, attempt, _count)
    # Whatever a step prints must not land among the records.
    with os.fdopen(os.dup(1), "wb") as outgoing:
        os.dup2(2, 1)
        incoming = read_pipe(sys.stdin.buffer)
        write_pipe(outgoing, worker.map(incoming) if phase == "map" else worker.reduce(incoming))
        for _ in incoming:  # Hadoop takes a closed pipe for a crash.
            pass


def _count(counters: dict[str, int]) -> None:
    for name, amount in counters.items():
        line = f"reporter:counter:{COUNTER_GROUP},{name.replace(',', ' ')},{amount}"
        print(line, file=sys.stderr)
