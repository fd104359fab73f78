"""Files as people save them give the clean file's result, or a message that names the cause."""

import csv
import gzip
import random

import pytest

from support import CATALAN, ENGLISH, SPANISH, Office, admission, as_csv, as_text, grade
from yearone.config.catalog import GRADES
from yearone.config.settings import Settings
from yearone.lake.local import LocalLake
from yearone.sources.reader import read_rows
from yearone.sources.staging import stage_exports


def fill(office):
    office.enrol(6, failed=2)
    office.enrol(4, failed=1, degree="FÍSICA", admitted_with="9,25")
    return office.write()


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    office = fill(Office(tmp_path_factory.mktemp("clean")))
    facts, counts = office.facts()
    assert (len(facts), len(counts)) == (10, 2)
    return facts, counts


FORMS = {
    "commas": lambda rows: as_csv(rows),
    "semicolons under a header": lambda rows: as_csv([ENGLISH, *rows], delimiter=";"),
    "pipes": lambda rows: as_text(rows, "|"),
    "every field quoted": lambda rows: as_csv([SPANISH, *rows], quoting=csv.QUOTE_ALL),
    "columns in another order": lambda rows: as_text(row[::-1] for row in [CATALAN, *rows]),
    "another column, with line breaks": lambda rows: as_csv(
        [["notes 2", *ENGLISH], *(['a "b",\nc', *row] for row in rows)]
    ),
    "CRLF": lambda rows: as_text(rows).replace("\n", "\r\n"),
    "CR": lambda rows: as_text(rows).replace("\n", "\r"),
    "no final line break": lambda rows: as_text(rows).rstrip("\n"),
    "empty last fields dropped": lambda rows: as_text(row[:7] for row in rows),
    "a separator after each row": lambda rows: as_text([*row, ""] for row in rows),
    "blank rows": lambda rows: "\n" + as_text(rows).replace("\n", "\n\n\t \t\n", 9),
    "a BOM": lambda rows: "\ufeff" + as_text(rows),
    "a BOM before a quote": lambda rows: "\ufeff" + as_csv(rows, quoting=csv.QUOTE_ALL),
    "a title": lambda rows: "Grades, all of them, 2016\n\n" + as_csv([ENGLISH, *rows]),
    "a sep= line": lambda rows: "sep=;\n" + as_text(rows, ";"),
    "the header again": lambda rows: as_csv([ENGLISH, *rows[:9], ENGLISH, *rows[9:]]),
    "files joined, one with a header": lambda rows: as_text([*rows[:9], SPANISH, *rows[9:]]),
    "UTF-16": lambda rows: as_text(rows).encode("utf-16"),
    "UTF-16 without a BOM": lambda rows: as_text(rows).encode("utf-16-le"),
    "Windows-1252": lambda rows: as_text([CATALAN, *rows], ";").encode("cp1252"),
    "Windows-1252, accents far in": lambda rows: (
        (" " * 999 + "\n") * 5_000 + as_text(rows)
    ).encode("cp1252"),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_form_reads_like_the_clean_file(office, clean, form):
    content = FORMS[form](fill(office).grades)
    (office.exports / "qualificacio.txt").write_bytes(
        content.encode() if isinstance(content, str) else content
    )
    assert office.facts() == clean


def test_a_source_may_be_many_files_in_different_forms(office, clean):
    rows = fill(office).grades
    (office.exports / "qualificacio.txt").unlink()
    for name, content in {
        "Qualificacions1.gz": gzip.compress(as_text(rows[:20]).encode())
        + gzip.compress(as_text(rows[20:30]).encode()),
        "QUALIFICACIÓ_2.CSV": as_csv([ENGLISH, *rows[30:70]]).encode(),
        "grades.dat": as_text(rows[70:]).encode(),
        "grades copy.dat": as_text(rows[70:]).encode(),
        "grades-none-yet.csv": b"",
        "grades.csv.bak": b"old",
        "~$grades.csv": b"lock",
        "gradebook.txt": b"another thing",
    }.items():
        (office.exports / name).write_bytes(content)

    messages = office.publish().stderr

    assert office.facts() == clean
    assert "read Qualificacions1.gz" in messages
    assert "grades.dat repeats grades copy.dat" in messages
    assert "not read: gradebook.txt" in messages


def test_settings_name_the_files_columns_and_encoding(office, clean):
    header = ["year", "degree", "Núm. matrícula", "subject", "a", "b", "Resultat", "code"]
    (fill(office).exports / "qualificacio.txt").unlink()
    (office.exports / "notes").mkdir()
    (office.exports / "notes/x.csv").write_bytes(as_csv([header, *office.grades]).encode("cp850"))
    office.settings(
        '[sources.grades]\nfiles = ["notes/*.csv"]\nencoding = "cp850"\n'
        'columns = { student = "Núm. matrícula", code = "resultat" }'
    )
    assert office.facts() == clean


def test_decimal_commas_survive_every_separator(office, clean):
    (fill(office).exports / "acces.txt").write_text(as_csv(office.admissions[:5]))
    (office.exports / "acces2.txt").write_text(as_text(office.admissions[5:], ";"))
    assert office.facts() == clean


def test_a_reject_has_its_file_and_the_line_where_it_starts(office):
    rows = [[*row, "two\nlines"] for row in fill(office).grades]
    rows[2][6], rows[50][0] = "??", "2011-13"
    (office.exports / "qualificacio.txt").unlink()
    (office.exports / "grades.csv").write_text("A title\n" + as_csv([[*ENGLISH, "note"], *rows]))
    office.publish()

    assert office.internal("SELECT file, line, reason, value FROM rejects") == [
        ("grades.csv", 7, "unknown_code", "??"),
        ("grades.csv", 103, "bad_year", "2011-13"),
    ]


def test_quotes_are_ordinary_characters_in_the_uib_layout(office):
    fill(office).grades += [grade('"A', 1), grade('B"', 1)]
    office.write().publish()
    assert office.internal("SELECT count() FROM student_degrees WHERE '\"' IN student") == [(2,)]


def with_quotes_at(*numbers):
    def damage(rows):
        for number in numbers:
            rows[number][2] = '"' + rows[number][2]
        return as_text([ENGLISH, *rows], ",").encode()

    return damage


DAMAGE = {
    "one stray quote": (with_quotes_at(3), "line 5: a quote"),
    "two stray quotes": (with_quotes_at(3, 9), "line 5: a quote"),
    "stray quotes on neighbouring lines": (with_quotes_at(3, 4), "line 5: a quote"),
    "a stray quote on the last line": (with_quotes_at(99), "line 101: a quote"),
    "an unknown header": (lambda rows: as_text([list("abcdefgh"), *rows]).encode(), "columns ="),
    "a header without a required column": (
        lambda rows: as_text([[*ENGLISH[:6], "result 1", "mark"], *rows]).encode(),
        "no column for code",
    ),
    "a second header in another order": (
        lambda rows: as_text(
            [ENGLISH, *rows[:9], [*ENGLISH[:2], "subject", "student", *ENGLISH[4:]], *rows[9:]]
        ).encode(),
        "line 11: this header has its columns in another order",
    ),
    "two columns for one field": (
        lambda rows: as_text([[*SPANISH, "Alumno"], *rows]).encode(),
        "could each be `student`",
    ),
    "spaces between fields": (lambda rows: as_text(rows, " ").encode(), "separated by tabs"),
    "cut in the middle of a row": (lambda rows: as_text(rows).encode()[:-30], "cut short"),
    "two encodings": (
        lambda rows: (as_text(rows) * 40).encode() + as_text(rows).encode("cp1252"),
        "sources.grades.encoding",
    ),
    "not text": (lambda rows: b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not text"),
    "an endless row": (lambda rows: as_text(rows).encode() + b"x" * (3 << 20), "longer"),
    "ids that a spreadsheet rounded": (
        lambda rows: as_text([*rows, grade("1,00002E+09", 1)]).encode(),
        "line 101: a spreadsheet",
    ),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_is_refused_by_name(office, damage):
    content, cause = DAMAGE[damage]
    (office.exports / "qualificacio.txt").write_bytes(content(fill(office).grades))
    message = office.refusal()
    assert "qualificacio.txt" in message
    assert cause in message
    assert "ID70" not in message


def test_a_truncated_gzip_is_refused(office):
    (fill(office).exports / "grades.gz").write_bytes(
        gzip.compress(as_text(office.grades).encode())[:-9]
    )
    assert "grades.gz is unreadable or cut short" in office.refusal()


@pytest.mark.parametrize(
    "written", ["01/11/2010", "11/1/10", "2010-11-01 00:00", "nov-10", "40483"]
)
def test_a_year_that_a_spreadsheet_took_for_a_date_is_refused(office, written):
    fill(office).grades[7][0] = written
    assert "line 8: a spreadsheet has turned a year" in office.write().refusal()


@pytest.mark.parametrize("lost_in", ["admissions", "grades", "one year's grades", "degrees"])
def test_leading_zeros_lost_in_only_some_files_are_refused(office, lost_in):
    office.enrol(30)
    for student in ("0071", "0072", "0073"):
        bare = student.lstrip("0")
        office.admissions.append(admission(bare if lost_in == "admissions" else student))
        office.grades += [
            grade(bare if lost_in == "grades" else student, 1, degree="0101"),
            grade(
                bare if "grades" in lost_in else student,
                2,
                degree="101" if lost_in == "degrees" else "0101",
            ),
        ]
    message = office.write().refusal()
    assert "3 students" in message
    assert "leading zeros" in message
    assert "spreadsheet" in message


def test_a_file_that_is_replaced_or_added_while_others_are_read_is_refused(office, monkeypatch):
    put = LocalLake.put

    def put_while_a_file_arrives(lake, digest, data):
        put(lake, digest, data)
        (office.exports / "grades-late.txt").touch()

    monkeypatch.setattr(LocalLake, "put", put_while_a_file_arrives)
    assert "grades-late.txt changed while it was read" in fill(office).refusal()


def test_a_file_that_changes_while_it_is_read_is_refused(office, monkeypatch):
    put = LocalLake.put

    def put_while_the_registrar_writes(lake, digest, data):
        put(lake, digest, data)
        with (office.exports / "acces.txt").open("a") as file:
            file.write("\n")

    monkeypatch.setattr(LocalLake, "put", put_while_the_registrar_writes)
    assert "acces.txt changed while it was read" in fill(office).refusal()


@pytest.mark.parametrize("seed", range(40))
def test_quoted_rows_read_back_the_same_wherever_the_splits_fall(tmp_path, seed):
    rng = random.Random(seed)
    values = ["a", "é", "1,5", 'say "x"', "two\nlines", "x\r\n\r\ny", "a;b|c\td", ""]
    rows = [[str(number), *rng.choices(values, k=7)] for number in range(60)]
    dialect = {
        "delimiter": rng.choice(",;\t|"),
        "lineterminator": rng.choice(["\n", "\r\n"]),
        "quoting": rng.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    }
    encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
    (tmp_path / "grades.csv").write_bytes(as_csv([ENGLISH, *rows], **dialect).encode(encoding))
    lake = LocalLake(tmp_path / "lake")

    staged = stage_exports(tmp_path, Settings(), lake, split_bytes=rng.randint(20, 900))

    read = {}
    for split in staged["grades"]:
        for row in read_rows(
            lake.get(split.digest), split, list(GRADES.fields), ["year"]
        ).to_pylist():
            read[row["line"]] = [row[field] for field in ENGLISH]
    starts = [2 + as_csv(rows[:number]).count("\n") for number in range(len(rows))]
    assert read == dict(zip(starts, rows, strict=True))


def test_many_small_files_are_each_accounted_for(office):
    office.enrol(20)
    office.settings("[checks]\nmax_rejected_share = 1")
    office.write()
    for number in range(30):
        rows = [grade("ID7000001", 100 + number), grade("ID7000001", "")]
        (office.exports / f"grades{number:02}.txt").write_text(as_text(rows))
    office.publish()
    rejects = office.internal("SELECT file, line FROM rejects")
    assert rejects == [(f"grades{number:02}.txt", 2) for number in range(30)]
    counts = office.internal("SELECT read, rejected FROM row_counts WHERE source = 'grades'")
    assert counts == [(len(office.grades) + 60, 30)]
