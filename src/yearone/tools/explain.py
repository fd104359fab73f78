"""`yearone explain`: one student's rows in the exports, and each step to their status."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from yearone import bundled
from yearone.config.catalog import SOURCES
from yearone.engines import open_engine
from yearone.home import INTERNAL_DATABASE, Home
from yearone.lake.splits import Split
from yearone.mapreduce.job import load_job
from yearone.mapreduce.tasks import Plan, map_rows
from yearone.releases.reading import open_as_of_today
from yearone.releases.record import Run
from yearone.releases.rule import read_rule
from yearone.sources.reader import read_rows
from yearone.sources.values import upper
from yearone.study import JOB_1
from yearone.support.database import records, set_variables
from yearone.support.parallel import in_parallel
from yearone.support.templates import templates_of
from yearone.warehouse.tables import define_rules

Row = dict[str, Any]


@dataclass(frozen=True)
class Explanation:
    rows: dict[str, list[Row]]
    """By source: the file, the line, the fields as they were written, and the row's fate."""
    steps: str


def explain(student: str, release: Path, home: Home) -> Explanation:
    student, run = student.strip().upper(), Run.load(release)
    search = _Search(run, home)
    rows = {source: search.rows_of(source, {student}) for source in ("admissions", "records")}
    owned = {(row["degree"].upper(), row["record"].upper()) for row in rows["records"]}
    for source in ("enrolments", "subject_enrolments", "grades", "graduations"):
        if run.settings.study.student_key == "student":
            rows[source] = search.rows_of(source, {student})
        else:
            found = search.rows_of(source, {record for _, record in owned})
            rows[source] = [
                r for r in found if (r["degree"].upper(), r["student"].upper()) in owned
            ]

    with open_as_of_today(release / INTERNAL_DATABASE) as db:
        lines = [row["line"] for found in rows.values() for row in found]
        rejects = records(db, bundled.sql("explain/rejects"), lines=lines)
        set_variables(db, run.params())
        define_rules(db)
        careers = records(db, bundled.sql("explain/careers"), student=student)
    reasons = {(each["source"], each["file"], each["line"]): each["reason"] for each in rejects}
    for source, found in rows.items():
        for row in found:
            if reason := reasons.get((source, row["file"], row["line"])):
                row["fate"] = f"rejected: {reason}"

    templates = templates_of(__package__)
    used = [row for found in rows.values() for row in found if row["fate"] == "used"]
    steps = templates.get_template("explain.txt.j2").render(
        student=student,
        careers=careers,
        rule=read_rule(release, internal=True),
        written_degrees={row["degree"].upper() for row in used if {"degree", "year"} <= set(row)},
    )
    return Explanation({source: found for source, found in rows.items() if found}, steps)


class _Search:
    def __init__(self, run: Run, home: Home) -> None:
        folder = bundled.JOBS / JOB_1
        self.plan = Plan(job=load_job(folder), folder=folder, params=run.params())
        self.inputs, self.lake = run.inputs, open_engine(run.engine, home).lake

    def rows_of(self, source: str, students: set[str]) -> list[Row]:
        wanted = pa.array(students, pa.string())

        def search(split: Split) -> list[Row]:
            data = self.lake.fetch(split)
            ids = upper(read_rows(data, split, ["student"], ["student"]), "student")
            if not pc.is_in(ids, wanted).true_count:
                return []
            fields = list(SOURCES[source].fields)
            rows = read_rows(data, split, fields, self.plan.job.inputs[source].varied)
            rows = rows.filter(pc.is_in(upper(rows, "student"), wanted))
            return [
                {"file": split.file, **row, "fate": self._fate(source, rows.slice(at, 1))}
                for at, row in enumerate(rows.select(["line", *fields]).to_pylist())
            ]

        splits = self.inputs.get(source, []) if students else []
        found = [row for rows in in_parallel(search, splits) for row in rows]
        return sorted(
            found, key=lambda row: [row.get(key, "") for key in ("degree", "year", "subject")]
        )

    def _fate(self, source: str, row: pa.Table) -> str:
        """Only admissions are ever ignored. Rejects are in the release."""
        if source != "admissions":
            return "used"
        kept = map_rows(self.plan.task(source), self.plan.job.inputs[source], row)
        return "used" if len(kept) else "ignored"
