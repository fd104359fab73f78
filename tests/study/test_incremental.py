"""A run that reuses the work of earlier ones gives what a run from an empty home does."""

import gzip
import os
import random
import shutil

import pytest

from random_exports import LENIENT, random_exports
from support import Office, as_settings, as_text, grade
from yearone.config.settings import Settings
from yearone.engines.embedded import engine
from yearone.lake.local import LocalLake
from yearone.pipeline import mapping_ahead
from yearone.sources import staging, stamps
from yearone.sources.forms import decoding
from yearone.support.errors import DataRefusedError

TABLES = ["failure_index", "student_degrees", "row_counts", "rejects", "outliers", "inputs"]
TABLES += ["subject_results", "cohort_outcomes", "degrees"]
CELLS = "SELECT students, failed FROM failure_index"


@pytest.fixture
def work_done(monkeypatch):
    """The files that were read, and those of which a split was mapped."""
    done = {"read": [], "mapped": []}
    read, mapped = staging.read_export, engine.map_split

    def read_export(export):
        done["read"].append(export.name)
        return read(export)

    def map_split(plan, input, split, data):
        done["mapped"] += [split.file] if split.layout else []
        return mapped(plan, input, split, data)

    monkeypatch.setattr(staging, "read_export", read_export)
    for module in (engine, mapping_ahead):
        monkeypatch.setattr(module, "map_split", map_split)
    monkeypatch.setattr(stamps, "SETTLING_SECONDS", 0)
    return done


class Registrar:
    """Each of `CHANGES` is something that may happen between two nights."""

    def __init__(self, office, rng):
        self.office, self.rng = office, rng
        self.study, self.more = {"subjects_to_pass": 2}, ""
        office.admissions, office.grades = random_exports(rng)
        office.write()
        for _ in range(3):
            self.add_a_file()

    def some_file(self):
        return self.rng.choice(sorted(self.office.exports.glob("grades*.txt")))

    def add_a_file(self):
        text = as_text([grade("S", 1), grade("S", 2), *random_exports(self.rng)[1][:200]]).encode()
        path = self.office.exports / f"grades{self.rng.randrange(10**6)}"
        path.with_suffix(".txt").write_bytes(text)
        path.with_suffix(".gz").write_bytes(gzip.compress(text[text.index(b"\n") :]))

    def append_rows(self):
        with self.some_file().open("a") as file:
            file.write(as_text(random_exports(self.rng)[1][:50]))

    def edit_but_keep_size_and_time(self):
        before = (path := self.some_file()).stat()
        path.write_bytes(path.read_bytes().replace(b"\tSU\t", b"\tAP\t", 20))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    def insert_a_line_on_top(self):
        (path := self.some_file()).write_bytes(b"\n" + path.read_bytes())

    def rename(self):
        (path := self.some_file()).rename(path.with_stem(path.stem + "0"))

    def remove(self):
        self.some_file().unlink()

    def change_a_threshold(self):
        self.study |= {"subjects_to_pass": 3, "within_years": self.rng.randint(1, 3)}

    def change_a_scale(self):
        self.study |= {"scale": [0, 30], "bands": {"A": 0, "B": 7}}

    def change_the_codes(self):
        self.more += '\n[codes]\npassed = ["AP"]\nfailed = ["SU", "MH"]'

    def change_the_encoding(self):
        self.more += '\n[sources.grades]\nencoding = "latin-1"'

    def name_a_successor(self):
        (self.office.exports / "pla.txt").write_text("GADE\tBusiness\t4\t0101\n")

    def damage_the_cache(self):
        for path in (path for path in self.office.home.glob("cache/**/*") if path.is_file()):
            data = bytearray(path.read_bytes())
            data[self.rng.randrange(len(data))] ^= 1
            path.write_bytes(data[: self.rng.choice([None, None, 0, 9, -1])])

    def damage_the_lake(self):
        for path in self.office.home.glob("lake/*"):
            path.write_bytes(path.read_bytes().replace(b"AP", b"SU"))

    def lose_the_lake(self):
        shutil.rmtree(self.office.home / "lake")

    def publish(self, office):
        study = as_settings(self.study)
        self.office.settings(f"{LENIENT}\nmax_shrink_share = 1{self.more}", study)
        office.exports = self.office.exports
        office.publish()
        return {name: office.internal(f"FROM {name} ORDER BY ALL") for name in TABLES}


CHANGES = [
    change
    for name, change in vars(Registrar).items()
    if callable(change) and name not in ("__init__", "some_file", "publish")
]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_after_any_changes_it_equals_a_run_from_an_empty_home(
    office, seed, work_done, tmp_path_factory
):
    rng = random.Random(seed)
    registrar = Registrar(office, rng)
    registrar.publish(office)
    changes = rng.sample(CHANGES, len(CHANGES))
    while changes:
        tonight = [changes.pop() for _ in changes[: rng.randint(1, 3)]]
        for change in tonight:
            change(registrar)
        fresh = Office(tmp_path_factory.mktemp("fresh"))
        assert registrar.publish(office) == registrar.publish(fresh), tonight
    assert "comes out the same" in office.says("recompute")


@pytest.mark.slow
def test_only_what_changed_is_read_and_mapped(office, work_done):
    def night():
        for files in work_done.values():
            files.clear()
        office.publish()
        return work_done["read"], work_done["mapped"]

    office.enrol(20, failed=2)
    office.write()
    assert night() == (["acces.txt", "qualificacio.txt"],) * 2
    assert night() == ([], [])

    (office.exports / "grades.txt").write_text("2010\tGADE\tID7000001\t77\t\t\tAP\n")
    assert night() == (["grades.txt"], ["grades.txt"])
    assert office.internal(CELLS) == [(20, 1)]

    office.settings(study="current_year = 2016\nsubjects_to_pass = 9")
    assert night() == ([], [])
    assert office.internal(CELLS) == [(20, 0)]

    (office.exports / "grades.txt").unlink()
    night()
    assert len(list(office.home.glob("cache/student_degrees/*"))) == 2
    assert (office.home / "cache").stat().st_mode & 0o077 == 0


def test_a_file_too_young_for_its_stamp_is_read_again(office, work_done, monkeypatch):
    monkeypatch.setattr(stamps, "SETTLING_SECONDS", 3600)
    office.enrol(5)
    office.write().publish()
    work_done["read"].clear()
    office.publish()
    assert work_done["read"] == ["acces.txt", "qualificacio.txt"]


@pytest.mark.slow
def test_a_block_that_is_found_damaged_in_the_reduce_is_made_again(office, work_done):
    office.enrol(20, failed=2)
    office.write().publish()
    for path in office.home.glob("cache/student_degrees/*"):
        # The first is in a block, and the size stays the same.
        path.write_bytes(path.read_bytes().replace(b"ID7000001", b"ID7999999", 1))
    work_done["mapped"].clear()
    office.settings(study="current_year = 2016\nmin_years = 1")
    office.publish()
    assert sorted(work_done["mapped"]) == ["acces.txt", "qualificacio.txt"]
    assert office.internal(CELLS) == [(20, 2)]
    assert not office.internal("FROM student_degrees WHERE student = 'ID7999999'")


@pytest.mark.parametrize("seed", range(12))
def test_a_long_file_is_cut_alike_whatever_was_staged_before(
    tmp_path, seed, work_done, monkeypatch
):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 1_024)
    monkeypatch.setattr(stamps, "HEAD_BYTES", 1_024)
    monkeypatch.setattr(staging, "SMALL_BYTES", 1_024)
    rng, lake = random.Random(seed), LocalLake(tmp_path / "lake")
    (exports := tmp_path / "exports").mkdir()
    header = "any\tpla\talumne\tassignatura\tconvocatòria\tdata\tcodi\tnota\n" * (seed % 2)

    def rows(count):
        return as_text([grade(f"S{rng.randrange(10**6)}", 1) for _ in range(count)]).encode()

    def staged(**options):
        try:
            return staging.stage_exports(exports, Settings(), lake, split_bytes=2_000, **options)
        except DataRefusedError as error:
            return str(error)

    text, resumed = header.encode() + rows(300), 0
    for _ in range(15):
        at = rng.choice([len(text), len(text), rng.randrange(len(text))])
        more = rng.choice([rows(1), rows(60), b"\n", b"\r", "é".encode(), b"\xe9\n", b""])
        changed = text[:at] + more + text[at + rng.choice([0, 0, 1, 3_000]) :]
        (exports / "grades.txt").write_bytes(changed)
        work_done["read"].clear()
        tonight = staged(stamps=(kept := stamps.Stamps(tmp_path / "stamps")))
        resumed += not work_done["read"]
        assert tonight == staged()
        if not isinstance(tonight, str):
            kept.save()
            text = changed if more.isascii() else text
    assert resumed
