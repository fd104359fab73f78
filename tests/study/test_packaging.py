"""The wheel carries everything that a run needs."""

import os
import subprocess
import sys
import zipfile

import pytest

from support import ROOT


@pytest.mark.slow
def test_a_run_from_the_wheel_publishes_and_notices_when_its_code_is_edited(office, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    (wheel,) = tmp_path.glob("*.whl")
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")

    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
        command = [sys.executable, *arguments]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)

    office.enrol(150, failed=40)
    python("-m", "yearone", "run", office.write().exports, "--home", office.home)

    assert office.public("SELECT students, failed FROM failure_index") == [(150, 40)]

    def run_again():
        python("-m", "yearone", "run", office.exports, "--home", office.home)
        return office.releases()[0], {path.name for path in office.home.glob("cache/*/*")}

    first = run_again()
    assert "Nothing changed" in office.publish().stderr  # The checkout has the same code.
    query = tmp_path / "site/yearone/include/sql/tables/degrees/table.sql"
    query.write_text(query.read_text().replace("degree_name,", "'Edited' AS degree_name,"))
    second = run_again()
    assert office.public("SELECT degree_name FROM degrees") == [("Edited",)]
    assert not second[1] & first[1]
    with (tmp_path / "site/yearone/study/careers.py").open("a") as module:
        module.write("# Edited\n")
    assert len({first[0], second[0], run_again()[0]}) == 3

    folders = python(
        "-c", "from yearone.bundled import *; print(*DAGS.iterdir(), *PLUGINS.iterdir())"
    )
    for file in ("dags/yearone_nightly.py", "plugins/yearone_plugin.py"):
        assert str(tmp_path / "site/yearone" / file) in folders
