"""Whatever goes wrong, `current` is one whole release, and the next run succeeds and tidies up."""

import gzip
import subprocess
import sys

import pytest

from support import ROOT, as_text, need

CELLS = "SELECT students, failed FROM failure_index"


def command(office):
    return [sys.executable, "-m", "yearone", "run", office.exports, "--home", office.home]


@pytest.mark.slow
def test_kills_at_random_moments_lose_nothing():
    soak = [sys.executable, ROOT / "benchmarks" / "soak.py", "--kills", "8"]
    done = subprocess.run(soak, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "8 kills" in done.stdout


@pytest.mark.slow
def test_two_runs_at_once_make_one_release(office):
    office.enrol(5, failed=2)
    runs = [subprocess.Popen(command(office.write()), stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [run.wait(120) for run in runs] == [0, 0]
    assert len(list(office.home.glob("releases/*"))) == 1
    assert office.internal(CELLS) == [(5, 2)]


@pytest.mark.slow
def test_damaged_or_missing_splits_are_mended_by_the_next_run(office):
    office.enrol(5, failed=2)
    (office.write().exports / "qualificacio.txt").unlink()
    for number in range(3):
        part = as_text(office.grades[number::3])
        (office.exports / f"grades{number}.gz").write_bytes(gzip.compress(part.encode()))
    office.publish()
    first, *others = (path for path in office.home.glob("lake/*") if b"GADE" in path.read_bytes())
    first.unlink()
    for path in others:
        path.write_text(path.read_text().replace("AP", "SU"))
    office.settings(study="current_year = 2016\nmark_scale = [0, 20]")

    office.publish()

    assert office.internal(CELLS) == [(5, 2)]
    assert "comes out the same" in office.says("recompute")


# Runs in a mount namespace of its own, where the home is a small disk in memory.
ON_A_SMALL_DISK = """
import os, pathlib, subprocess, sys
from support import Office
office = Office(pathlib.Path(sys.argv[1]))
office.home.mkdir()
def mount(options):
    subprocess.run(["mount", "-t", "tmpfs", "-o", options, "small", office.home], check=True)
def leave_free(kilobytes):
    disk = os.statvfs(office.home)
    mount(f"remount,size={(disk.f_blocks - disk.f_bfree) * disk.f_frsize // 1024 + kilobytes}k")
mount("size=200m")
office.enrol(150, failed=40)
office.write().publish()
office.enrol(10)
office.write()

mount("remount,ro")
assert "Make the home writable" in office.refusal(status=1)
assert office.public("SELECT students FROM failure_index") == [(150,)]
mount("remount,rw")
for kilobytes in (0, 80, 110, 140, 600, 2_000):
    subprocess.run(["rm", "-r", office.home / "work"])
    leave_free(kilobytes)
    assert "Free some space" in office.refusal(status=1), kilobytes
    assert office.public("SELECT students FROM failure_index") == [(150,)]

leave_free(100_000)
office.publish()
assert office.public("SELECT students FROM failure_index") == [(160,)]
assert not list(office.home.glob("work/*")) and len(list(office.home.glob("lake/*"))) == 4
"""


@pytest.mark.slow
def test_a_read_only_home_and_a_disk_that_fills_at_each_step(tmp_path):
    isolated = [need("unshare"), "--map-root-user", "--mount"]
    if subprocess.run([*isolated, "true"]).returncode:
        pytest.skip("this system allows no mount namespace")
    script = [sys.executable, "-c", ON_A_SMALL_DISK, tmp_path]
    done = subprocess.run([*isolated, *script], cwd=ROOT / "tests", capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
