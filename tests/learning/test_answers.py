from dataclasses import replace

import numpy as np
import pytest

from icub_objects.geometry.views import Answer
from icub_objects.learning.filter import TemporalFilter, vote
from icub_objects.learning.learner import Learner
from icub_objects.learning.lesson import Lesson
from icub_objects.memory.store import Memory
from tests.builders import SIZE, vectors, views


@pytest.fixture
def learner(tmp_path):
    with Memory(tmp_path) as memory:
        learner = Learner(memory)
        learner.load("f", SIZE, None)
        yield learner


def test_an_empty_memory_knows_nothing(learner):
    assert learner.model.answer(vectors(0, 1)[0]) == Answer("", 0, False)


def test_one_known_object_does_not_lend_its_name_to_everything(learner):
    learner.teach("mug", views(0, 20), "f")
    assert {learner.model.answer(v).name for v in vectors(0, 20, seed=1)} == {"mug"}
    assert {learner.model.answer(v).name for v in vectors(1, 20)} == {""}


@pytest.mark.parametrize(
    ("names", "familiarity", "expected"),
    [
        ("aab", 0.9, "a"),  # one stray frame is outvoted
        ("aabb", 0.9, ""),  # no majority
        ("aaaa", 0.3, ""),  # steady, but unfamiliar
    ],
)
def test_vote(names, familiarity, expected):
    assert vote([Answer(name, familiarity, True) for name in names]).name == expected


@pytest.mark.parametrize("second_track", [1, 2])
def test_the_filter_restarts_when_the_object_changes(learner, second_track):
    learner.teach("mug", views(0, 20), "f")
    learner.teach("ball", views(1, 20), "f")
    votes = TemporalFilter()
    stream = views(0, 30, seed=1) + views(1, 2, second_track, seed=1)
    names = [votes.answer([view], learner.model, 15)[0].answer.name for view in stream]
    assert names == ["mug"] * 30 + ["ball"] * 2


def test_a_lesson_counts_from_the_very_next_frame(learner):
    votes, shown = TemporalFilter(), views(0, 21, seed=1)
    for view in shown[:-1]:
        votes.answer([view], learner.model, 15)
    learner.teach("mug", views(0, 20), "f")
    assert votes.answer(shown[-1:], learner.model, 15)[0].answer.name == "mug"


def gathered(stream, wanted=100):
    lesson = Lesson(wanted)
    for view in stream:
        lesson.offer([view] if view else [])
    return [int(view.vector.argmax()) for view in lesson.views]


@pytest.mark.parametrize(
    ("stream", "expected"),
    [
        (views(0, 9) + views(1, 9, track=2), [0] * 3),  # another object comes
        (views(0, 9) + views(1, 9), [0] * 3),  # the track slips on to another object
        (views(1, 9, moving=False) + views(0, 9, track=2), [0] * 3),  # a leftover lies still
        (views(0, 9) + [None] * 5 + views(0, 9, track=2, seed=1), [0] * 6),  # it comes back
        (views(0, 30, spread=0.01), [0]),  # it is not turned
        (views(1, 4) + views(0, 11, track=2), [0] * 3),  # a false start
        ([None] * 9, []),
    ],
)
def test_a_lesson_keeps_different_views_of_one_object(stream, expected):
    assert gathered(stream) == expected


def test_a_track_that_creeps_on_to_another_object_is_not_followed():
    """As when one thing sinks out of the picture and the next rises in its place."""
    first, second = views(0, 24), views(1, 24)
    blends = [np.cos(a) * first[-1].vector + np.sin(a) * second[0].vector for a in (0.5, 0.9, 1.3)]
    between = [replace(first[-1], vector=blend / np.linalg.norm(blend)) for blend in blends]
    assert gathered(first + between + second) == [0] * 9


def test_a_lesson_stops_at_the_views_it_wants():
    assert len(gathered(views(0, 60), wanted=4)) == 4
