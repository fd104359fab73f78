"""`yearone job`: its inputs, outputs and messages, and writing a job of one's own."""

import csv
import random
import re
import shutil
from collections import Counter

import pyarrow as pa
import pyarrow.parquet as parquet
import pytest
from click.testing import CliRunner

from catalogue import CASES
from support import ROOT
from yearone import bundled, jobs
from yearone.airflow.job import CATALOGUE
from yearone.cli import main


@pytest.fixture
def here(office, monkeypatch):
    monkeypatch.chdir(office.folder)
    return office.folder


@pytest.fixture
def run(office, here):
    def run(job, source, *options, output="out.csv", status=0):
        """The output's rows, or the message."""
        result = office.call("job", "run", job, "--input", source, "--output", output, *options)
        assert result.exit_code == status, result.output
        assert not list(office.home.glob("lake/*")) + list(office.home.glob("work/*"))
        if status:
            assert not (here / output).exists()
            return result.stderr
        if output.endswith(".parquet"):
            return parquet.read_table(output).to_pylist()
        with (here / output).open(newline="") as file:
            return list(csv.reader(file, delimiter="," if output.endswith(".csv") else "\t"))

    return run


def test_the_list_the_form_and_the_conformance_suite_know_every_job():
    listing = CliRunner().invoke(main, ["job", "list"]).stdout
    names = re.findall(r"^\w+", listing, re.MULTILINE)
    assert set(names) - {"student_degrees", "failure_index"} == set(CASES) == set(CATALOGUE)
    assert "--input contacts=PATH" in listing
    assert "--param pattern=STR" in listing


def test_a_new_job_passes_its_own_example(run, here):
    assert CliRunner().invoke(main, ["job", "new", "mine"]).stdout.startswith("Made mine.")
    expected = list(csv.reader((here / "mine/expected.csv").read_text().splitlines()))
    assert sorted(run("mine", "mine/example.csv")) == sorted(expected)
    assert ["LAWS", "1", "7.5"] in run("./mine", "marks=mine/example.csv", "--param", "lowest=5")
    again = CliRunner().invoke(main, ["job", "new", "mine"])
    assert (again.exit_code, again.stderr) == (
        2,
        "Error: mine exists already. Give a new folder.\n",
    )


@pytest.mark.parametrize("seed", range(3))
def test_a_combiner_changes_nothing(run, here, seed):
    plain = shutil.copytree(bundled.JOBS / "max_grade", here / "plain")
    definition = (plain / "job.toml").read_text()
    assert "\ncombine =" in definition
    (plain / "job.toml").write_text(definition.replace("\ncombine =", "\n# combine ="))
    (here / "grades").mkdir()
    _, expected = CASES["max_grade"](here / "grades", random.Random(seed))
    combined = sorted(run("max_grade", "grades"))
    assert len(combined) == len(expected) + 1
    assert sorted(run("./plain", "grades", output="plain.csv")) == combined


def test_the_manuals_python_step_and_following_job_run(run, here):
    jobs.new("mean_mark")
    manual = (ROOT / "docs" / "jobs.md").read_text()
    for path, text in re.findall(r"```\w+\n(?:#|--) (\w+/[\w.]+)\n(.*?)```", manual, re.DOTALL):
        (here / path).parent.mkdir(exist_ok=True)
        (here / path).write_text(text)
    assert run("./struggling", "marks=mean_mark/example.csv") == [
        ["degree", "mean"],
        ["LAWS", "6.0"],
    ]


@pytest.mark.parametrize(
    ("file", "text", "named"),
    [
        ("map.sql", 'SELECT degre FROM "rows"', "mine/map.sql"),
        ("combine.sql", 'SELECT degree FROM "rows"', "mine/combine.sql raised LookupError"),
        ("reduce.sql", "SELEC 1", "mine/reduce.sql"),
        ("job.toml", ('key = ["degree"]', 'key = ["plan"]'), "job.toml: every map step must give"),
        ("job.toml", ("reduce =", "reduse ="), "did you mean 'reduce'"),
        ("job.toml", ('"map.sql"', '"absent.py"'), "mine/absent.py"),
        ("job.toml", ('map = "map.sql"', 'map = "map.sql"\njob = "."'), "follows itself"),
    ],
)
def test_a_mistake_is_reported_before_anything_is_submitted(run, here, file, text, named):
    path = jobs.new("mine") / file
    path.write_text(path.read_text().replace(*text) if isinstance(text, tuple) else text)
    # There is no cluster, so reaching the engine would give another message.
    assert named in run("mine", "mine/example.csv", "--engine", "hadoop", status=2)


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("nothing a.csv", "yearone job list"),
        ("grep a.csv", "--param pattern="),
        ("grep a.csv --param pattern=(", "grep/map.sql"),
        ("sort a.csv --param numeric=perhaps", "the param numeric"),
        ("sort a.csv --param by=absent", "absent"),
        ("sort a.csv --param bye=x", "no param 'bye'"),
        ("sort absent.csv", "no file or folder"),
        ("sort other=a.csv", "--input rows=PATH"),
    ],
)
def test_a_wrong_call_exits_2(run, here, words, named):
    (here / "a.csv").write_text("x,y\n1,2\n")
    assert named in run(*words.split(), status=2)


def test_the_ending_picks_the_form_and_only_csv_guards_formulas(run, here):
    (here / "a.tsv").write_text("id\tnote\n007\t=1+1\n-5\t\n")
    assert run("convert", "a.tsv") == [["id", "note"], ["007", "'=1+1"], ["-5", ""]]
    assert run("convert", "a.tsv", output="b.parquet")[0] == {"id": "007", "note": "=1+1"}
    run("convert", "b.parquet", output="c.tsv")
    assert (here / "c.tsv").read_text() == (here / "a.tsv").read_text()
    assert ".parquet" in run("convert", "a.tsv", output="d.json", status=2)


def test_text_has_lists_numbers_and_awkward_names_as_they_are(run, here):
    columns = {"a": ['x,"y"\n', None], "A": [[1, 2], []], "n n": [6.0, None], "flag": [True, False]}
    parquet.write_table(pa.table(columns), "a.parquet")
    (here / "it's * [1]").mkdir()
    assert run("convert", "a.parquet", output="it's * [1]/b.csv") == [
        list(columns),
        ['x,"y"\n', "1,2", "6.0", "true"],
        ["", "", "", "false"],
    ]
    assert run("grep", "it's * [1]/b.csv", "--param", "pattern=nowhere") == [
        ["file", "line", "text"]
    ]


def test_a_row_with_too_many_fields_or_a_file_with_other_columns_is_refused(run, here):
    (here / "a.csv").write_text("x,y\n1,2\n1,2,3\n4,5\n")
    (here / "b.csv").write_text("x,z\n1,2\n")
    assert "a.csv, line 3" in run("convert", "a.csv", status=3)
    assert "same columns" in run("convert", "a.csv", "--input", "b.csv", status=3)


TRIANGLE = [["1", "2", "1", "3"], ["1", "3", "1", "2"], ["2", "3", "1", "1"]]


@pytest.mark.parametrize(
    "text",
    [
        "1,2\n2,3\n3,1",
        "left;right\n1;2\n2;3\n3;1\n",
        "node_1,node_2\n1,2\n2, 3\n3,1\n1,1\n2,1\n",
        "# Edges\n# From To\n1 2\n2 3\n3 1\n",
        "since,contact,user\n2016,1,2\n2016,2,3\n2016,3,1\n",
    ],
)
def test_an_edge_list_in_any_usual_form(run, here, text):
    (here / "edges.txt").write_text(text)
    header, *rows = run("mutual_contacts", "contacts=edges.txt")
    assert (header, sorted(rows)) == (["user_a", "user_b", "mutual_count", "mutual"], TRIANGLE)


def test_a_first_row_like_the_others_is_kept_unless_it_is_called_a_header(run, here):
    (here / "edges.csv").write_text("ann,bo\nbo,cy\n")
    assert len(run("mutual_contacts", "edges.csv")[1:]) == 2
    assert len(run("mutual_contacts", "edges.csv", "--header")[1:]) == 1


def test_a_user_with_100_000_contacts(here):
    """Pairing that user's contacts would take five thousand million rows."""
    others = list(range(1, 100_001))
    edges = pa.table({"user": [0, 1], "contacts": [others, [2]]})
    parquet.write_table(edges, "edges.parquet")
    found = jobs.collect("mutual_contacts", {"contacts": "edges.parquet"}, home="home")
    assert Counter(found["mutual_count"].to_pylist()) == {0: 99_998, 1: 3}


def test_sort_gives_one_order_across_many_reducers(here):
    numbers = [(number * 7_919) % 30_011 for number in range(30_000)]
    parquet.write_table(pa.table({"n": [*numbers, None]}), "a.parquet")
    folder = jobs.new("sort")
    for path in (ROOT / "include/mapreduce/sort").glob("*.*"):
        (folder / path.name).write_text(path.read_text().replace("_mb = 64", "_mb = 0.02"))
    found = jobs.collect(folder, {"rows": "a.parquet"}, home="home")["n"]
    assert found.num_chunks > 5
    assert found.to_pylist() == [*sorted(numbers), None]


def test_the_studys_jobs_run_on_their_own(run, office):
    office.enrol(5, failed=2)
    assert run("failure_index", office.write().exports)[1][:4] == ["GADE", "AP", "5", "2"]
    run("student_degrees", office.exports, output="facts.parquet")
    given = "student_degrees=facts.parquet"
    assert "must come from its job" in run("failure_index", given, output="no.csv", status=2)
