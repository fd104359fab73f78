"""A home that an earlier format's code made opens whole."""

import io
import os
import subprocess
import sys
import tarfile

import pytest
from python_calamine import CalamineWorkbook

from support import ROOT, missing, need

pytestmark = pytest.mark.slow

COMMITS = {1: "8785ff7"}


def publish_with(commit, office):
    archive = subprocess.run([need("git"), "archive", commit], cwd=ROOT, capture_output=True)
    if archive.returncode:
        missing("The project's history")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(office.folder / "old")
    environment = os.environ | {"PYTHONPATH": str(office.folder / "old" / "src")}
    command = [sys.executable, "-m", "yearone", "run", office.exports, "--home", office.home]
    subprocess.run(command, env=environment, check=True, capture_output=True)
    return office.releases()[0].name


@pytest.mark.parametrize("version", COMMITS)
def test_an_old_release_stays_as_it_is_and_says_its_rule(office, version):
    student, *_ = office.enrol(150, failed=40)
    office.enrol(160, failed=30, degree="GFIS")
    office.settings(rule={})
    old = publish_with(COMMITS[version], office.write())
    files, tables = office.releases()[1], office.tables()
    assert office.public("SELECT format_version FROM release") == [(version,)]

    assert "10 subjects at any time; leaves out nobody" in office.says("releases")
    assert "Needed     10 subjects" in office.says("explain", student)
    office.says("export", office.folder / "out.xlsx")
    book = CalamineWorkbook.from_path(office.folder / "out.xlsx")
    rule = book.get_sheet_by_name("rule", load_merged_cells=False).to_python()
    assert "10 subjects at any time" in rule[1][0]
    office.says("report", "--internal", "--output", office.folder / "internal.html")
    assert "40 / 150" in (office.folder / "internal.html").read_text()

    office.settings()  # The three lines of CHANGELOG.md.
    office.publish()
    assert "No cell differs" in office.says("diff", old)
    assert office.internal("SELECT count() FROM history") == [(4,)]
    office.says("rollback", old)
    assert office.tables() == tables
    assert set(files) <= set(office.releases()[1])
