import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import numpy as np
import pytest

from icub_objects.errors import UserError
from icub_objects.memory.names import clean_name
from icub_objects.memory.store import Memory
from tests.builders import SIZE, views


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "my mémory?#"
    with Memory(folder) as memory:
        memory.add_lesson("Mug", views(0, 5), "f")
        memory.add_lesson("ball", views(1, 4), "f")
    return folder


def contents(folder):
    with Memory(folder, "read") as memory:
        return {entry.name: entry.pictures for entry in memory.entries()}


@pytest.mark.parametrize(
    ("first", "second"),
    [("Tazza 2", " tazza  2 "), ("café", "CAFE\u0301"), ("Straße", "STRASSE"), ("杯子", "杯子")],
)
def test_spellings_of_a_name_are_one_object(folder, first, second):
    with Memory(folder) as memory:
        memory.add_lesson(first, views(2, 1), "f")
        memory.add_lesson(second, views(2, 1), "f")
    assert contents(folder) == {"Mug": 5, "ball": 4, first: 2}


@pytest.mark.parametrize("name", ["", "  ", "?!", "a\x00b", "\udcff", "x" * 101])
def test_bad_names_are_refused(name):
    with pytest.raises(UserError, match="name"):
        clean_name(name)


def test_renaming_never_merges(folder):
    with Memory(folder) as memory:
        with pytest.raises(UserError, match="already called"):
            memory.rename("ball", "MUG")
        with pytest.raises(UserError, match="did you mean 'ball'"):
            memory.rename("bal", "x")
        memory.rename("mug", "MUG")
        memory.rename("ball", "'); DROP TABLE objects; --")
    assert contents(folder) == {"MUG": 5, "'); DROP TABLE objects; --": 4}


def test_forgetting_takes_the_pictures_off_the_disk(folder):
    with closing(sqlite3.connect(folder / "memory.sqlite")) as database:
        marks = [crop[-200:-170] for (crop,) in database.execute("SELECT crop FROM pictures")]

    def on_disk():
        stored = b"".join(path.read_bytes() for path in folder.iterdir())
        return [mark in stored for mark in marks], b"Mug" in stored

    assert on_disk() == ([True] * 9, True)
    with Memory(folder) as memory:
        memory.forget("mug")
        assert on_disk() == ([False] * 5 + [True] * 4, False)


def with_newer_version(stored):
    return stored[:60] + (2).to_bytes(4) + stored[64:]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (with_newer_version, "newer"),
        (lambda stored: stored[: len(stored) // 2], "damaged"),
        (lambda stored: stored.replace(b"JFIF", b"JFIX", 1), "damaged"),
        (lambda stored: b"", "damaged"),
        (lambda stored: b"shopping list\n" * 400, "damaged"),
    ],
)
@pytest.mark.parametrize("mode", ["write", "read", "visitor"])
def test_a_newer_or_damaged_file_is_refused_untouched(folder, damage, cause, mode):
    path = folder / "memory.sqlite"
    path.write_bytes(damaged := damage(path.read_bytes()))
    with pytest.raises(UserError, match=cause):
        Memory(folder, mode)
    assert path.read_bytes() == damaged


def test_one_writer_at_a_time(folder):
    with Memory(folder):
        with pytest.raises(UserError, match="in use"):
            Memory(folder)
        assert contents(folder) == {"Mug": 5, "ball": 4}


def test_relearning_goes_on_after_an_interruption(folder):
    described = []

    def describe(view):
        described.append(view.crop.shape)
        if len(described) == 40:
            raise KeyboardInterrupt
        return np.ones(7, np.float32)

    with Memory(folder) as memory:
        memory.add_lesson("pen", views(2, 41), "f")
        with pytest.raises(KeyboardInterrupt):
            memory.relearn("g", describe)
        memory.relearn("g", describe)
        assert memory.vectors(7, memory.find("pen")).tolist() == [[1] * 7] * 41
    assert described == [(64, 64, 3)] * (40 + 50 - 32)


def test_import_adds_what_is_missing_once(folder, tmp_path):
    with Memory(folder, "read") as memory:
        memory.export(tmp_path / "saved.sqlite")
        with pytest.raises(UserError, match="already exists"):
            memory.export(tmp_path / "saved.sqlite")
    with Memory(tmp_path / "other") as other:
        other.add_lesson("mug", views(0, 2), "f")
        assert [other.merge(tmp_path / "saved.sqlite") for _ in range(2)] == [2, 0]
        assert len(other.vectors(SIZE, other.find("ball"))) == 4
    assert contents(tmp_path / "other") == {"mug": 7, "ball": 4}


TEACHING_FOR_EVER = """
import itertools, pathlib, resource, sys
from icub_objects.memory.store import Memory
from tests.builders import views
lesson = views(0, 20)
resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[3]),) * 2)
with Memory(pathlib.Path(sys.argv[1])) as memory:
    for number in itertools.count():
        memory.add_lesson(name := f"{sys.argv[2]}-{number}", lesson, "f")
        print(name, flush=True)
"""


def teaching(folder, prefix, limit_bytes, root):
    command = [sys.executable, "-c", TEACHING_FOR_EVER, folder, str(prefix), str(limit_bytes)]
    return subprocess.Popen(command, stdout=-1, stderr=-1, text=True, cwd=root)


def test_acknowledged_lessons_survive_a_kill_and_no_part_of_another_does(tmp_path, pytestconfig):
    acknowledged = []
    for attempt in range(8):
        with teaching(tmp_path, attempt, 10**9, pytestconfig.rootpath) as writer:
            acknowledged.append(writer.stdout.readline().strip())
            time.sleep(0.007 * attempt)
            writer.kill()
            acknowledged += writer.stdout.read().split()
        stored = contents(tmp_path)
        assert set(acknowledged) <= set(stored)
        assert set(stored.values()) == {20}


def test_a_full_disk_loses_nothing_that_was_acknowledged(tmp_path, pytestconfig):
    printed, error = teaching(tmp_path, "a", 700_000, pytestconfig.rootpath).communicate()
    assert "UserError: the memory" in error
    assert contents(tmp_path) == dict.fromkeys(printed.split(), 20) != {}
