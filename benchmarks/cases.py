"""The same exports in other forms and shapes. Each case writes its files, and any settings."""

import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

import duckdb
import xlsxwriter
from timing import HERE, synthetic

Rows = duckdb.DuckDBPyRelation
MOST_SHEET_ROWS = 1_000_000
FIELD_WIDTH = 20
REQUIRED = ("admissions", "grades")
OPTIONAL = ("subject_enrolments", "enrolments", "records", "graduations", "degrees")


def as_text(rows: Rows, stem: Path) -> None:
    rows.write_csv(f"{stem}.txt", sep="\t")


def as_utf16(rows: Rows, stem: Path) -> None:
    as_text(rows, stem)
    with (
        Path(f"{stem}.txt").open() as plain,
        Path(f"{stem}.tsv").open("w", encoding="utf-16") as wide,
    ):
        shutil.copyfileobj(plain, wide)
    Path(f"{stem}.txt").unlink()


def as_workbook(rows: Rows, stem: Path) -> None:
    with xlsxwriter.Workbook(f"{stem}.xlsx", {"constant_memory": True}) as book:
        every = rows.fetchall()
        for start in range(0, len(every), MOST_SHEET_ROWS):
            sheet = book.add_worksheet()
            for number, row in enumerate([rows.columns, *every[start : start + MOST_SHEET_ROWS]]):
                sheet.write_row(number, 0, row)


def as_json_lines(rows: Rows, stem: Path) -> None:
    objects = rows.set_alias("each_row").select("to_json(each_row)")
    objects.write_csv(f"{stem}.jsonl", sep="\t", quotechar="", header=False)


def in_fixed_widths(rows: Rows, stem: Path) -> str:
    cells = rows.select(f"rpad(coalesce(COLUMNS(*)::VARCHAR, ''), {FIELD_WIDTH}, ' ')")
    cells.select("concat(*COLUMNS(*))").write_csv(f"{stem}.dat", sep="\t", header=False)
    places = (
        f"{name} = [{at * FIELD_WIDTH}, {(at + 1) * FIELD_WIDTH}]"
        for at, name in enumerate(rows.columns)
    )
    return f"widths = {{ {', '.join(places)} }}"


def behind_a_query(rows: Rows, stem: Path) -> str:
    rows.write_parquet(f"{stem}.parquet")
    return f'''query = "FROM '{stem.name}.parquet'"'''


def in_postgresql(rows: Rows, stem: Path) -> str:
    import psycopg

    as_text(rows, stem)
    with psycopg.connect(os.environ["BENCHMARK_URL"]) as db, Path(f"{stem}.txt").open("rb") as text:
        db.execute(f"CREATE TABLE {stem.name} ({' text, '.join(rows.columns)} text)")
        with db.cursor().copy(f"COPY {stem.name} FROM STDIN (HEADER, NULL '')") as copy:
            shutil.copyfileobj(text, copy)
    Path(f"{stem}.txt").unlink()
    return f'url = "{os.environ["BENCHMARK_URL"]}"\nquery = "SELECT * FROM {stem.name}"'


def in_small_files(rows: Rows, stem: Path) -> None:
    as_text(rows, stem)
    header, *lines = Path(f"{stem}.txt").read_text().splitlines(keepends=True)
    Path(f"{stem}.txt").unlink()
    for number in range(1_000):
        Path(f"{stem}-{number}.txt").write_text("".join([header, *lines[number::1_000]]))


FORMS: dict[str, Callable[[Rows, Path], str | None]] = {
    "text": as_text,
    "quoted": lambda rows, stem: rows.write_csv(f"{stem}.csv", quoting="all"),
    "gzip": lambda rows, stem: rows.write_csv(f"{stem}.gz", sep="\t", compression="gzip"),
    "UTF-16": as_utf16,
    "Parquet": lambda rows, stem: rows.write_parquet(f"{stem}.parquet"),
    "JSON Lines": as_json_lines,
    "fixed widths": in_fixed_widths,
    "xlsx": as_workbook,
    "query": behind_a_query,
    "PostgreSQL": in_postgresql,
    "2,000 files": in_small_files,
}
"""Each may return settings for its source."""
SHAPES = {
    "4% rejected": {"subject": "if(hash(student, subject) % 25 = 0, NULL, subject)"},
    "text ids": {"student": "lower(md5(student::VARCHAR)::UUID::VARCHAR)"},
    "5,000 degrees": {"degree": "'D' || hash(student) % 5000", "subject": "subject % 100"},
    "seven sources": {},
    "keyed by record": {"student": "student - 1000000000"},
}
CASES = [*FORMS, *SHAPES]


@contextmanager
def prepared(case: str, scale: int, folder: Path) -> Iterator[list[object]]:
    """The arguments of `yearone run` for a case, while any server that it needs is up."""
    exports, config = folder / "exports", folder / "settings.toml"
    exports.mkdir()
    with _postgresql() if case == "PostgreSQL" else nullcontext():
        config.write_text("\n".join(_write(case, scale, exports)))
        yield [exports, "--config", config]


def _write(case: str, scale: int, exports: Path) -> Iterator[str]:
    by_record = case == "keyed by record"
    yield '[study]\nstudent_key = "record"' * by_record
    with synthetic(scale) as db:
        db.execute((HERE / "study/other_sources.sql").read_text())
        for source in REQUIRED + OPTIONAL * (case == "seven sources") + ("records",) * by_record:
            rows = db.table(source)
            changes = {} if by_record and source != "grades" else SHAPES.get(case, {})
            columns = (f"{changes.get(name, name)} AS {name}" for name in rows.columns)
            if own := FORMS.get(case, as_text)(rows.select(", ".join(columns)), exports / source):
                yield f"[sources.{source}]\n{own}"


@contextmanager
def _postgresql() -> Iterator[None]:
    sys.path.append(str(HERE.parent / "tests"))
    from postgres import running_postgres

    with running_postgres() as server:
        os.environ |= {"BENCHMARK_URL": server.url, "PGPASSWORD": server.password}
        yield
