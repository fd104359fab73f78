"""What cannot be read is never taken to be absent."""

import os
import subprocess
import sys

import pytest

from support import as_text, need

pytestmark = pytest.mark.slow


def run_without_privileges(office, *options):
    """Root may read anything, unless it gives those rights up."""
    dropping = ["--bounding-set", "-dac_override,-dac_read_search", "--inh-caps", "-all"]
    command = [need("setpriv"), *dropping] if os.geteuid() == 0 else []
    command += [sys.executable, "-m", "yearone", "run", office.exports, "--home", office.home]
    done = subprocess.run([*command, *options], capture_output=True, text=True)
    assert not list(office.home.glob("releases/*"))
    assert "Traceback" not in done.stderr
    return done.returncode, done.stderr.splitlines()


@pytest.mark.parametrize("fault", ["is unreadable", "links to a closed folder", "links to nothing"])
def test_settings_that_cannot_be_read_stop_the_run(office, fault):
    settings, closed = office.exports / "yearone.toml", office.folder / "closed"
    closed.mkdir()
    if fault == "is unreadable":
        settings.chmod(0)
    elif fault == "links to nothing":
        settings.unlink()
        settings.symlink_to(closed / "gone.toml")
    else:
        settings.symlink_to(settings.move_into(closed))
    closed.chmod(0)

    status, said = run_without_privileges(office.write())

    assert status == 2
    assert said[-1].startswith(f"Error: Cannot read the settings file {settings}")


def test_suites_that_cannot_be_read_stop_the_run(office):
    (office.home / "checks").mkdir(mode=0, parents=True)
    assert run_without_privileges(office.write()) == (
        2,
        [f"Error: Cannot read {office.home / 'checks'}: Permission denied."],
    )


@pytest.mark.parametrize("pattern", ["*/grades.txt", "**/grades.txt"])
def test_a_closed_folder_of_exports_stops_the_run(office, pattern):
    office.enrol(10)
    for year, rows in {"2010": office.grades[:50], "2011": office.grades[50:]}.items():
        (office.exports / year).mkdir()
        (office.exports / year / "grades.txt").write_text(as_text(rows))
    office.settings(f'[sources.grades]\nfiles = ["{pattern}"]')
    (office.write().exports / "2011").chmod(0)

    status, said = run_without_privileges(office)

    assert status == 1
    assert "Permission denied" in said[0]
    assert str(office.exports / "2011") in said[0]
