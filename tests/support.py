"""Writing exports and calling yearone as its users do."""

import csv
import getpass
import io
import itertools
import json
import os
import shutil
import time
from pathlib import Path

import duckdb
import hdfs
import pytest
import requests
from click.testing import CliRunner

from yearone.cli import main
from yearone.config.sections import as_toml
from yearone.config.settings import THESIS

ROOT = Path(__file__).parents[1]
JOBS = ROOT / "tests" / "jobs"

ENGLISH = ["year", "degree", "student", "subject", "sitting", "graded_at", "code", "mark"]
CATALAN = ["Any acadèmic", "Pla d'estudis", "ALUMNE", "Assignatura", "Conv.", "Data"]
CATALAN += ["Qualificació", "Nota"]
SPANISH = ["Curso", "Titulación", "ID_ALUMNO", "Asignatura", "Convocatoria", "Fecha"]
SPANISH += ["Calificación", "Nota"]


def need(program, places=None):
    """The program's path."""
    return shutil.which(program, path=places) or missing(program)


def missing(program):
    """The test skips, except in CI, where it fails."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")


def seeds(count, quick):
    """Only the first few are in `make quick`."""
    return [pytest.param(n, marks=[pytest.mark.slow] * (n >= quick)) for n in range(count)]


def wait_for(find, seconds=180, pause=0.1):
    deadline = time.monotonic() + seconds
    while not (found := find()):
        assert time.monotonic() < deadline
        time.sleep(pause)
    return found


def yarn_applications(cluster):
    url = f"{cluster.pages()['resourcemanager']}/ws/v1/cluster/apps"
    return {app["id"]: app for app in requests.get(url).json()["apps"].get("app", [])}


def files_in_hdfs(cluster):
    client = hdfs.InsecureClient(cluster.pages()["namenode"], getpass.getuser())
    if not client.status("yearone", strict=False):
        return {}
    return {
        f"{folder}/{name}": status
        for (folder, _), _, files in client.walk("yearone", status=True)
        for name, status in files
    }


def admission(student, grade="6,5", year="2009-10", outcome="APTE"):
    return [student, year, "JUN", "PAU", outcome, "5,1", grade]


def grade(student, subject, code="AP", degree="GADE", year="2010-11", mark=""):
    return [year, degree, student, str(subject), "JUN", "10/07/2011 12:24:38", code, mark]


def as_text(rows, separator="\t"):
    return "".join(separator.join(row) + "\n" for row in rows)


def as_settings(values):
    return "\n".join(f"{key} = {as_toml(value)}" for key, value in values.items())


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


class Office:
    """An exports folder and a home. Rows gather in `admissions` and `grades` until `write`."""

    def __init__(self, folder):
        self.folder = folder
        self.exports = folder / "exports"
        self.home = folder / "home"
        self.exports.mkdir()
        self.admissions, self.grades = [], []
        self._ids = (f"ID{number}" for number in itertools.count(7_000_001))
        self.settings()

    def settings(self, text="", study="current_year = 2016", rule=THESIS):
        """Unless `rule` is empty, it is that of 2017, which needs the fewest rows to show."""
        usual = as_settings({key: value for key, value in rule.items() if f"{key} =" not in study})
        (self.exports / "yearone.toml").write_text(f"[study]\n{usual}\n{study}\n{text}", "utf-8")

    def config(self, text):
        """A file for --config, with the folder's settings and more."""
        path = self.folder / "config.toml"
        path.write_text(f"{(self.exports / 'yearone.toml').read_text()}\n{text}", "utf-8")
        return path

    def enrol(self, students, failed=0, degree="GADE", admitted_with="6,5", year="2010-11"):
        """Add students, of whom `failed` stop one subject short. Returns their ids."""
        ids = list(itertools.islice(self._ids, students))
        for number, student in enumerate(ids):
            if admitted_with:
                self.admissions.append(admission(student, admitted_with))
            for subject in range(10):
                code = "SU" if subject == 9 and number < failed else "AP"
                self.grades.append(grade(student, subject, code, degree, year))
        return ids

    def write(self):
        (self.exports / "acces.txt").write_text(as_text(self.admissions), "utf-8")
        (self.exports / "qualificacio.txt").write_text(as_text(self.grades), "utf-8")
        return self

    def call(self, command, *arguments):
        words = [command, *map(str, arguments), "--home", str(self.home)]
        return CliRunner().invoke(main, words, catch_exceptions=False)

    def says(self, command, *arguments, status=0):
        """What a command printed: its result or, if it must fail, its message."""
        result = self.call(command, *arguments)
        assert result.exit_code == status, result.output
        assert not (status and result.stdout)
        return result.stderr if status else result.stdout

    def run(self, *options):
        return self.call("run", self.exports, *options)

    def publish(self, *options):
        result = self.run(*options)
        assert result.exit_code == 0, result.output
        return result

    def refusal(self, *options, status=3):
        """The message of a run that must fail, and leave the releases as they were."""
        before = self.releases()
        result = self.run(*options)
        assert result.exit_code == status, result.output
        assert result.stdout == ""
        assert sum(line.startswith("Error: ") for line in result.stderr.splitlines()) == 1
        assert self.releases() == before
        return result.stderr[result.stderr.index("Error: ") :]

    def releases(self):
        files = sorted(self.home.glob("releases/*/*"))
        return (self.home / "current").resolve(), [(f, f.stat().st_mtime_ns) for f in files]

    def public(self, query, *options):
        result = self.call("sql", query, "--format", "json", *options)
        assert result.exit_code == 0, result.output
        return [tuple(row.values()) for row in json.loads(result.stdout)]

    def internal(self, query):
        return self.public(query, "--internal")

    def tables(self):
        """Every table of both databases, but for those that tell of the run itself."""
        found = {}
        for name in ("internal", "public"):
            with duckdb.connect(self.home / "current" / f"{name}.duckdb", read_only=True) as db:
                for (table,) in db.sql("SHOW TABLES").fetchall():
                    if table not in ("release", "checks", "findings"):
                        found[name, table] = db.table(table).order("ALL").fetchall()
        return found

    def facts(self):
        """Job 1's rows, and what became of each source's, without the rest of a run."""
        output = self.folder / "facts.parquet"
        self.says("job", "run", "student_degrees", "--input", self.exports, "--output", output)
        counts = (
            "SELECT source, sum(COLUMNS(* EXCLUDE source)) FROM counts GROUP BY ALL ORDER BY ALL"
        )
        files = {"facts": output, "counts": output.with_suffix(".row_counts.parquet")}
        with duckdb.connect() as db:
            for name, file in files.items():
                db.read_parquet(str(file)).create_view(name)
            return db.sql("FROM facts ORDER BY ALL").fetchall(), db.sql(counts).fetchall()

    def report(self):
        return (self.home / "current" / "report.html").read_text("utf-8")
