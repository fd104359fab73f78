"""Runs Hadoop's client, and kills its YARN application if the run that wanted it goes away.

This is a process of its own that watches a pipe from the run. The pipe closes however the run
ends, so Ctrl-C, a killed Airflow task and kill -9 all come to the same thing.
"""

import json
import os
import re
import signal
import subprocess
import sys
import threading
from contextlib import suppress

JOB_ID = re.compile(r"Submitting tokens for job: job_(\d+_\d+)")
"""The client says this just before it submits, so no application starts unnoticed."""


def main() -> int:
    commands = json.loads(sys.stdin.buffer.readline())
    client = subprocess.Popen(
        commands["submit"],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )

    def stop_when_abandoned() -> None:
        os.read(0, 1)
        client.kill()

    signal.signal(signal.SIGTERM, lambda *_: client.kill())
    threading.Thread(target=stop_when_abandoned, daemon=True).start()
    application, has_ended = None, False
    for line in client.stdout or ():
        text = line.decode(errors="replace")
        if found := JOB_ID.search(text):
            application = f"application_{found[1]}"
        has_ended |= "failed with state" in text
        with suppress(BrokenPipeError):
            os.write(1, line)
    if client.wait() and application and not has_ended:
        subprocess.run([*commands["kill"], application], capture_output=True)
    return client.returncode


if __name__ == "__main__":
    sys.exit(main())
