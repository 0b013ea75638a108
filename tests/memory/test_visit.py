import shutil
import subprocess
import sys

import numpy as np
import pytest

from icub_objects.errors import UserError
from icub_objects.memory.store import Memory
from tests.builders import SIZE, views


@pytest.fixture
def folder(tmp_path):
    with Memory(folder := tmp_path / "my mémory?#") as memory:
        for kind, name in enumerate(["mug", "ball", "can", "mug"]):
            memory.add_lesson(name, views(kind, 5), "f")
    return folder


def everything(memory):
    return {
        name: (
            memory.vectors(SIZE, key).tolist(),
            [[memory.picture(each) for each in lesson.pictures] for lesson in memory.lessons(name)],
        )
        for key, name in memory.names().items()
    }


def changes(memory):
    """Each kind of change, with what the memory holds after it."""
    first, last = memory.lessons("mug")
    for change in (
        lambda: memory.drop_picture(first.id, first.pictures[1]),
        lambda: memory.drop_lesson(last.id),  # so that the next lesson takes its pictures' ids
        lambda: memory.add_lesson("ball", views(5, 7), "f"),
        lambda: memory.move_lesson(first.id, "cup"),
        lambda: memory.forget("can"),
        lambda: memory.relearn("g", lambda view: np.full(SIZE, view.crop.mean())),
    ):
        change()
        yield everything(memory), memory.has_other_features("f"), memory.stale_pictures("g")


@pytest.mark.parametrize("mode", ["visitor", "scratch"])
def test_a_visit_acts_as_a_copy_would_and_changes_nothing(folder, tmp_path, mode):
    before = (folder / "memory.sqlite").read_bytes()
    with Memory(shutil.copytree(folder, tmp_path / "copy")) as copy, Memory(folder, mode) as visit:
        assert list(changes(visit)) == list(changes(copy))
        visit.export(tmp_path / "saved?" / "memory.sqlite")
        assert (folder / "memory.sqlite").read_bytes() == before
        shutil.rmtree(folder)
        with Memory(tmp_path / "saved?") as saved:
            assert everything(saved) == everything(copy)


def test_a_visit_needs_no_memory_and_makes_none(tmp_path):
    with Memory(tmp_path / "none", "visitor") as visit:
        visit.add_lesson("pen", views(2, 3), "f")
        assert list(visit.names().values()) == ["pen"]
    assert not (tmp_path / "none").exists()


def test_a_visitor_keeps_writers_from_the_pictures_that_it_borrows(folder):
    with Memory(folder, "visitor"), pytest.raises(UserError, match="in use"):
        Memory(folder)


def test_a_scratch_copy_never_shows_another_picture_for_a_forgotten_one(folder):
    with Memory(folder) as owner, Memory(folder, "scratch") as scratch:
        owner.forget("mug")
        owner.add_lesson("pen", views(5, 7), "f")
        with pytest.raises(UserError, match="no longer"):
            scratch.picture(scratch.lessons("mug")[-1].pictures[0])


def test_a_visit_outlasts_a_kill_but_not_its_end(folder, tmp_path):
    script = """
import os, pathlib, sys
from icub_objects.memory.store import Memory
visit = Memory(pathlib.Path(sys.argv[1]), "visitor", pathlib.Path(sys.argv[2]))
visit.rename("mug", "cup")
os.kill(os.getpid(), 9)
"""
    subprocess.run([sys.executable, "-c", script, folder, file := tmp_path / "visit"], check=False)
    assert file.stat().st_size < (folder / "memory.sqlite").stat().st_size / 3
    with Memory(folder, "visitor", file) as visit:
        assert list(everything(visit)) == ["ball", "can", "cup"]
    assert not file.exists()
