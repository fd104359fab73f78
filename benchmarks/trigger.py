"""Time a night from the trigger in Airflow to its release, beside the command line."""

import argparse
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import requests
from timing import YEARONE, Timing, measure, print_timings, write_exports

from yearone import bundled
from yearone.support.servers import free_ports

PARSE = """
import runpy, sys, time
from airflow.sdk import DAG
started = time.perf_counter()
runpy.run_path(sys.argv[1])
print(time.perf_counter() - started)
"""


def triggered(session: requests.Session, url: str, home: Path) -> Timing:
    runs, started = f"{url}/api/v2/dags/yearone_nightly/dagRuns", time.perf_counter()
    run = session.post(runs, json={"logical_date": None, "conf": {"home": str(home)}}).json()
    while not (home / "current").exists():
        if time.perf_counter() - started > 300:
            sys.exit("The triggered run published nothing.")
        time.sleep(0.05)
    seconds = time.perf_counter() - started
    while session.get(f"{runs}/{run['dag_run_id']}").json()["state"] == "running":
        time.sleep(0.5)
    return Timing(seconds, 0, "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=int, default=1, help="of the exports that are made")
    parser.add_argument("--exports", type=Path, help="a folder to use in their place")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    timings = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch, requests.Session() as session:
        exports = args.exports or write_exports(Path(scratch, "exports"), args.scale)
        home, (port,) = Path(scratch, "home"), free_ports(1)
        command = [*YEARONE, "airflow", "--port", str(port), "--exports", exports]
        with subprocess.Popen(
            [*command, "--home", scratch + "/own"], stdout=subprocess.PIPE
        ) as airflow:
            try:
                printed = b"".join(airflow.stdout.readline() for _ in range(4)).decode()
                login = {k.lower(): v for k, v in re.findall(r"(\w+):  (\S+)\n", printed)}
                url = f"http://127.0.0.1:{port}"
                token = session.post(f"{url}/auth/token", json=login).json()["access_token"]
                session.headers.update(Authorization=f"Bearer {token}", Connection="close")
                triggered(session, url, home)  # It waits for the scheduled run.
                for _ in range(args.rounds):
                    shutil.rmtree(home)
                    run = [*YEARONE, "run", exports, "--home", home]
                    timings["command line"].append(measure(run, exports))
                    shutil.rmtree(home)
                    timings["Airflow"].append(triggered(session, url, home))
            finally:
                airflow.send_signal(signal.SIGINT)
        for dag in sorted(bundled.DAGS.glob("*.py")):
            parsed = measure(["env", f"AIRFLOW_HOME={scratch}", sys.executable, "-c", PARSE, dag])
            timings[f"parsing {dag.name}"].append(Timing(float(parsed.printed.split()[-1]), 0, ""))
    print_timings(timings)


if __name__ == "__main__":
    main()
