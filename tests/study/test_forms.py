"""Workbooks, Parquet, JSON Lines, fixed width, queries and databases."""

import csv
import gzip
import json
import random
import zipfile
from datetime import datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as parquet
import pytest
import xlsxwriter

from support import CATALAN, ENGLISH, SPANISH, Office, admission, as_csv, as_text, grade
from yearone.config.settings import Settings
from yearone.lake.local import LocalLake
from yearone.sources.reader import read_rows
from yearone.sources.staging import stage_exports

RESULTS = ["SELECT * EXCLUDE (route) FROM student_degrees ORDER BY ALL", "FROM row_counts"]


def fill(office):
    """Numeric ids, as most registrars have. The grades are left for the test to write."""
    for number in range(12):
        student = str(1_000_024_166 + number)
        office.admissions.append(admission(student, ["6,5", "7,1"][number % 2]))
        for subject in range(8 + number % 4):
            office.grades.append(grade(student, 29_250 + subject, degree="FÍSICA", mark="7.5"))
    office.grades[5][6] = "??"
    office.settings(study="current_year = 2016\nbands = { A = 0, B = 7.1 }")
    (office.write().exports / "qualificacio.txt").unlink()
    return office.grades


def results(office):
    return [office.internal(query) for query in RESULTS]


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    office = Office(tmp_path_factory.mktemp("clean"))
    fill(office)
    office.write().publish()
    return results(office)


def typed(rows, number=float):
    moment = datetime(2011, 7, 10, 12, 24)
    return [[*r[:2], number(r[2]), number(r[3]), r[4], moment, r[6], float(r[7])] for r in rows]


def write_workbook(path, sheets, corner=(0, 0), hidden=()):
    options = {"default_date_format": "dd/mm/yyyy", "strings_to_formulas": False}
    with xlsxwriter.Workbook(path, options) as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for number, row in enumerate(rows, start=corner[0]):
                sheet.write_row(number, corner[1], row)
            if name in hidden:
                sheet.hide()


def write_parquet(path, header, rows, **options):
    parquet.write_table(pa.table(list(map(list, zip(*rows, strict=True))), header), path, **options)


def as_json_lines(header, rows):
    objects = ({k: v for k, v in zip(header, row, strict=True) if v != ""} for row in rows)
    return "".join(json.dumps(each, default=str, ensure_ascii=False) + "\n" for each in objects)


WIDTHS = {field: [12 * at, 12 * at + 12] for at, field in enumerate(ENGLISH)}
FIXED = "widths = { " + ", ".join(f"{field} = {span}" for field, span in WIDTHS.items()) + " }"


def as_fixed_width(rows):
    return "".join("".join(value[:12].ljust(12) for value in row).rstrip() + "\n" for row in rows)


def test_a_workbook_with_a_title_several_sheets_and_numbers_for_ids(office, clean):
    rows = typed(fill(office))
    sheets = {
        "Read me": [["Exported for the office"]],
        "2010": [["Grades of 2010"], [], CATALAN, *rows[:50]],
        "The rest": rows[50:],
        "Old": [SPANISH, ["2010", "X", "1", "1", "", "", "AP"]],
    }
    write_workbook(office.exports / "grades.xlsx", sheets, corner=(2, 1), hidden=["Old"])

    assert "sheets not read: Read me, Old" in office.publish().stderr
    assert results(office) == clean
    assert office.internal("SELECT file, line FROM rejects") == [("grades.xlsx[2010]", 11)]


def test_a_sheet_that_is_not_understood_refuses_until_the_others_are_named(office, clean):
    sheets = {"Rows": [ENGLISH, *typed(fill(office))], "Totals": [list("abcde"), [1] * 5]}
    write_workbook(office.exports / "grades.xlsx", sheets)
    assert "sources.grades.sheets" in office.refusal()
    office.publish("--config", office.config('[sources.grades]\nsheets = ["Rows"]'))
    assert results(office) == clean


@pytest.mark.parametrize("number", [int, float, lambda text: Decimal(text + ".00")], ids=range(3))
def test_parquet_with_ids_of_any_numeric_type(office, clean, number):
    rows = [[*row, ["nested"]] for row in typed(fill(office), number)]
    write_parquet(office.exports / "grades.parquet", [*SPANISH, "notes"], rows, row_group_size=7)
    finals = pa.array([float(row[6].replace(",", ".")) for row in office.admissions], pa.float32())
    admissions = {"student": [row[0] for row in office.admissions], "final_grade": finals}
    parquet.write_table(
        pa.table(admissions | {"year": [2009] * 12}), office.exports / "acces.parquet"
    )
    (office.exports / "acces.txt").unlink()

    office.publish()

    assert results(office) == clean
    assert office.internal("SELECT line FROM rejects") == [(6,)]


def test_json_lines_with_blank_lines_mixed_types_and_gzip(office, clean):
    rows = fill(office)
    mixed = [*typed(rows[:30], int), *typed(rows[30:60]), *rows[60:]]
    text = "\ufeff\n" + as_json_lines(CATALAN, mixed).rstrip()
    (office.exports / "grades.jsonl.gz").write_bytes(gzip.compress(text.encode()))
    office.publish()
    assert results(office) == clean
    assert office.internal("SELECT line FROM rejects") == [(7,)]


def test_fixed_width_with_a_header_on_each_page(office, clean):
    rows, top = fill(office), [ENGLISH, ["-" * 11] * 8]
    text = as_fixed_width([*top, *rows[:40], *top, *rows[40:]])
    (office.exports / "grades.dat").write_bytes(text.encode("cp1252"))
    assert "sources.grades.widths" in office.refusal()
    office.publish("--config", office.config(f"[sources.grades]\n{FIXED}"))
    assert results(office) == clean
    assert office.internal("SELECT line FROM rejects") == [(8,)]


def test_fixed_widths_may_be_padded_with_spaces_of_any_kind(office, clean):
    text = as_fixed_width(fill(office)).replace("  ", " \N{EN SPACE}")
    (office.exports / "grades.dat").write_text(text, "utf-8")
    office.publish("--config", office.config(f"[sources.grades]\n{FIXED}"))
    assert results(office) == clean


def write_two_tables(office):
    rows = fill(office)
    (office.exports / "marks.csv").write_text(
        as_csv([["who", "what", "code"], *([r[2], r[3], r[6]] for r in rows)])
    )
    people = {(row[2], row[1], row[0]) for row in rows}
    (office.exports / "people.csv").write_text(as_csv([["who", "degree", "year"], *people]))


def with_query(office, query):
    return "--config", office.config(f'[sources.grades]\nquery = """{query}"""')


JOIN = "SELECT *, who AS student, what AS subject FROM 'marks.csv' JOIN 'people.csv' USING (who);"


def test_a_query_joins_files_of_the_folder(office, clean):
    write_two_tables(office)
    office.publish(*with_query(office, JOIN))
    assert results(office) == clean
    assert "Nothing changed" in office.publish(*with_query(office, JOIN)).stderr


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("FROM '../elsewhere.csv'", "may read only"),
        ("FROM 'link.csv'", "may read only"),
        ("COPY (SELECT 1) TO 'made.csv'", "a single SELECT"),
        ("SELECT nothing FROM 'marks.csv'", "nothing"),
    ],
)
def test_a_query_that_is_wrong_or_reaches_out_exits_2(office, query, cause):
    write_two_tables(office)
    (office.folder / "elsewhere.csv").write_text(as_csv([ENGLISH, *office.grades]))
    (office.exports / "link.csv").symlink_to(office.folder / "elsewhere.csv")
    assert cause in office.refusal(*with_query(office, query), status=2)
    assert not (office.exports / "made.csv").exists()


def test_settings_among_the_exports_may_not_have_a_query(office):
    office.settings(f'[sources.grades]\nquery = "{JOIN}"')
    assert "--config" in office.refusal(status=2)


def test_only_check_shows_the_row_that_a_query_failed_on(office):
    write_two_tables(office)
    options = with_query(office, JOIN.replace("who AS", "who::VARCHAR::TINYINT AS"))
    assert "10000241" not in office.refusal(*options)
    assert "10000241" in office.call("check", office.exports, *options).stderr


def test_a_database_and_its_password_is_kept_nowhere(office, clean, postgres, monkeypatch):
    fill(office)
    options = "--config", postgres.hold_grades_of(office)
    monkeypatch.setenv("YEARONE_GRADES_PASSWORD", "not-the-password")
    message = office.refusal(*options, status=1)
    assert "YEARONE_GRADES_PASSWORD" in message
    assert "not-the-password" not in message

    monkeypatch.setenv("YEARONE_GRADES_PASSWORD", postgres.password)
    printed = office.publish(*options).output

    assert results(office) == clean
    stored = b"".join(path.read_bytes() for path in office.home.rglob("*") if path.is_file())
    assert postgres.password.encode() not in stored + printed.encode()
    with postgres.connect() as db:
        db.execute("UPDATE notes SET nota = nota WHERE assignatura = 29250")  # Moves those rows.
    assert "Nothing changed" in office.publish(*options).stderr


@pytest.mark.parametrize(
    ("query", "status", "cause"),
    [
        ("SELECT * FROM absent", 2, "absent"),
        ("DELETE FROM notes RETURNING *", 2, "sources.grades.query"),
        ("SELECT * FROM notes WHERE alumne::boolean", 3, "failed on the data"),
        ("SELECT * FROM notes LIMIT 0", 3, "grades has no file, or no row"),
    ],
)
def test_a_database_query_that_fails(office, postgres, monkeypatch, query, status, cause):
    rows = fill(office)
    monkeypatch.setenv("YEARONE_GRADES_PASSWORD", postgres.password)
    message = office.refusal("--config", postgres.hold_grades_of(office, query), status=status)
    assert cause in message
    assert "10000241" not in message
    with postgres.connect() as db:
        assert db.execute("SELECT count(*) FROM notes").fetchone() == (len(rows),)


@pytest.mark.parametrize(
    "url", ["postgresql://me:hunter2@db/x", "postgresql://db?password=hunter2"]
)
def test_a_password_in_the_settings_is_refused_and_not_repeated(office, url):
    config = office.config(f'[sources.grades]\nurl = "{url}"\nquery = "SELECT 1"')
    message = office.refusal("--config", config, status=2)
    assert "take the password out" in message
    assert "hunter2" not in message


def far_apart(path, rows):
    with xlsxwriter.Workbook(path) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write("A1", 1)
        sheet.write("XFD1048576", 1)


def claiming_to_be_huge(path, rows):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("xl/worksheets/sheet1.xml", "<worksheet/>")
        archive.filelist[0].file_size = 3 << 30


def cut_parquet(path, rows):
    write_parquet(path, ENGLISH, rows)
    path.write_bytes(path.read_bytes()[:-20])


def one_changed(rows, column, value):
    rows = typed(rows)
    rows[3][column] = value
    return rows


DAMAGE = {
    "grades-cut.xlsx": (lambda path, rows: path.write_bytes(b"PK\3\4"), "not a whole workbook"),
    "grades-sparse.xlsx": (far_apart, "too far apart"),
    "grades-huge.xlsx": (claiming_to_be_huge, "may unpack to 2 GB"),
    "grades-one-column.xlsx": (
        lambda path, rows: write_workbook(path, {"A": [[";".join(row)] for row in rows]}),
        "stands in one cell",
    ),
    "grades-dates.xlsx": (
        lambda path, rows: write_workbook(path, {"A": one_changed(rows, 0, datetime(2010, 11, 1))}),
        "line 4: a spreadsheet has turned a year",
    ),
    "grades-long-ids.xlsx": (
        lambda path, rows: write_workbook(path, {"A": one_changed(rows, 2, 12345678901234567)}),
        "line 4: a spreadsheet has rounded the student",
    ),
    "grades-cut.parquet": (cut_parquet, "not a whole Parquet file"),
    "grades-unnamed.parquet": (
        lambda path, rows: write_parquet(path, list("abcdefgh"), rows),
        "sources.grades",
    ),
    "grades-cut.jsonl": (
        lambda path, rows: path.write_text(as_json_lines(ENGLISH, rows[:9])[:-9]),
        "line 9: this is not one whole JSON object",
    ),
    "grades-array.jsonl": (lambda path, rows: path.write_text(json.dumps(rows)), "line 1"),
    "grades-bomb.gz": (
        lambda path, rows: path.write_bytes(
            gzip.compress(as_text(rows[:1]).encode() * 100_000) * 60
        ),
        "over 200 times its size",
    ),
    "grades-wide.csv": (
        lambda path, rows: path.write_text(as_csv([[*ENGLISH, *["x"] * 2_000]])),
        "over 2,000 columns",
    ),
    "grades-wrong.csv": (
        lambda path, rows: path.write_text(
            "10.0.0.1,GET,/index.html,200,512,0.3,a,b\n" * 2_000_000
        ),
        "no sound row from line 1",
    ),
}


@pytest.mark.parametrize("name", DAMAGE)
def test_a_damaged_or_oversized_file_is_refused_by_name(office, name):
    write, cause = DAMAGE[name]
    write(office.exports / name, fill(office))
    message = office.refusal()
    assert name in message
    assert cause in message
    assert "10000241" not in message


def write_in_a_random_form(rng, folder, rows):
    """Returns the source's settings."""
    order = rng.sample(range(8), 8)
    names = [
        rng.choice([str, str.upper, " {} ".format])(name) for name in rng.choice([ENGLISH, SPANISH])
    ]
    header, moved = [names[at] for at in order], [[row[at] for at in order] for row in rows]
    form = rng.choice(["header", "header", "bare", "xlsx", "parquet", "jsonl", "fixed", "query"])
    if form == "xlsx":
        write_workbook(
            folder / "grades.xlsx", {"A": [["A title"]] * rng.randrange(3) + [header, *moved]}
        )
        return {}
    if form in ("parquet", "query"):
        write_parquet(folder / "grades.parquet", header, moved)
        return {"query": "FROM 'grades.parquet'"} if form == "query" else {}
    dialect = {
        "delimiter": rng.choice(",;|"),
        "quoting": rng.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    }
    again = rng.randrange(len(rows))
    text = {
        "header": rng.choice(["", "A title\n", f"sep={dialect['delimiter']}\n"])
        + as_csv(
            [header, *moved[:again], [name.lower() for name in header], [], *moved[again:]],
            **dialect,
        ),
        "bare": rng.choice([as_csv(rows, **dialect), as_text(rows)]),
        "jsonl": as_json_lines(header, moved),
        "fixed": as_fixed_width(rows),
    }[form]
    text = text.replace("\r\n", "\n").replace("\n", rng.choice(["\n", "\r\n", "\r"]))
    text = rng.choice([text, text.rstrip("\r\n")])
    content = text.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"]))
    name = "grades.jsonl" if form == "jsonl" else "grades.txt"
    if rng.random() < 0.3:
        name, content = f"{name}.gz", gzip.compress(content)
    (folder / name).write_bytes(content)
    return {"widths": WIDTHS} if form == "fixed" else {}


@pytest.mark.parametrize("seed", range(120))
def test_one_table_in_any_form_reads_back_the_same(tmp_path, seed):
    rng = random.Random(seed)
    values = ["007", "1.0", "Física", "l'ú", "1,5", 'a "b"', "a;b|c", "=1+1", "€", "\\N", "null"]
    rows = [
        [f"{2000 + number}", *rng.choices(values, k=6), rng.choice([*values, "", ""])]
        for number in range(30)
    ]
    settings = Settings.model_validate(
        {"sources": {"grades": write_in_a_random_form(rng, tmp_path, rows)}}
    )
    lake = LocalLake(tmp_path / ".lake")

    staged = stage_exports(tmp_path, settings, lake, split_bytes=rng.randint(100, 3_000))

    tables = [read_rows(lake.get(s.digest), s, ENGLISH, ["student"]) for s in staged["grades"]]
    read = [[row[field] for field in ENGLISH] for table in tables for row in table.to_pylist()]
    assert sorted(read) == rows
