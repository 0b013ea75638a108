"""Teaching and recognising from files, with the live modules' own parts."""

import heapq
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import numpy as np

from icub_objects.errors import UserError
from icub_objects.features.extractor import Extractor
from icub_objects.formats.pictures import read_picture
from icub_objects.geometry.crops import whole_view
from icub_objects.geometry.views import Answer, Sight, View
from icub_objects.learning import snapshot
from icub_objects.learning.filter import TemporalFilter
from icub_objects.learning.learner import Learner
from icub_objects.learning.lesson import FEWEST_VIEWS, Lesson
from icub_objects.learning.model import Model
from icub_objects.learning.settings import ClassifierSettings
from icub_objects.memory.names import clean_name
from icub_objects.memory.store import Memory
from icub_objects.motion.segmenter import Segmenter
from icub_objects.networks.pool import side_by_side

_MOST_CLIP_VIEWS = 200


def _to_teach(view: View, extractor: Extractor) -> View:
    return view.with_versions(extractor.versions(view))


def clip_views(frames: Iterable[np.ndarray], extractor: Extractor) -> Iterator[list[View]]:
    """Each frame's described views."""
    segmenter = Segmenter()
    sights = (Sight([f.view(frame)] if (f := segmenter.find(frame)) else []) for frame in frames)
    return (sight.views for sight in side_by_side(extractor.describe_sight, sights))


def teach_pictures(
    memory: Memory, pictures: Iterable[Path], extractor: Extractor, name: str | None = None
) -> dict[str, int]:
    """Store a lesson for each folder, all or none. Return the number of pictures by name."""
    counts: dict[str, int] = defaultdict(int)

    def described(path: Path) -> tuple[Path, str, View]:
        folder = Path(os.path.abspath(path)).parent
        label = clean_name(folder.name if name is None else name)
        return folder, label, _to_teach(whole_view(read_picture(path)), extractor)

    with memory.transaction():
        # One folder at a time, so that a large data set is never in memory whole.
        for (_, label), group in groupby(side_by_side(described, pictures), itemgetter(0, 1)):
            views = [view for *_, view in group]
            memory.add_lesson(label, views, extractor.features_id)
            counts[memory.names()[memory.find(label)]] += len(views)
    return counts


def teach_clip(
    memory: Memory, frames: Iterable[np.ndarray], extractor: Extractor, name: str
) -> int:
    """Store a lesson on the object that the clip shows most of, and return its number of views."""
    name, lessons = clean_name(name), list[Lesson]()
    for views in clip_views(frames, extractor):
        for lesson in lessons:
            lesson.offer(views)
        if any(view.moving for view in views) and not any(lesson.in_view for lesson in lessons):
            # Nobody marks the start in a recording, so a hand that comes first must not win.
            lessons = heapq.nlargest(3, lessons, key=lambda lesson: len(lesson.views))
            lessons.append(Lesson(_MOST_CLIP_VIEWS))
            lessons[-1].offer(views)
    best = max((lesson.views for lesson in lessons), key=len, default=[])
    if len(best) < FEWEST_VIEWS:
        raise UserError(f"no object is moved about in the clip, so {name!r} was not learned")
    views = list(side_by_side(partial(_to_teach, extractor=extractor), best))
    memory.add_lesson(name, views, extractor.features_id)
    return len(best)


def load_model(memory: Memory, extractor: Extractor) -> Model:
    """It reads from the memory as it answers, so that must stay open."""
    learner = Learner(memory)
    learner.load(extractor.features_id, extractor.size, extractor.versions)
    learner.tidy()
    return learner.model


def settle(memory: Memory, extractor: Extractor) -> None:
    """After teaching: leave nothing slow for the next start to do."""
    if sum(entry.pictures for entry in memory.entries()) >= snapshot.FEWEST_PICTURES:
        load_model(memory, extractor)
    else:
        memory.relearn(extractor.features_id, extractor.versions)


def recognize_pictures(
    model: Model, pictures: Iterable[Path], extractor: Extractor
) -> Iterator[Answer]:
    vectors = side_by_side(
        lambda path: extractor.describe(whole_view(read_picture(path))), pictures
    )
    return map(model.answer, vectors)


def recognize_clip(
    model: Model, frames: Iterable[np.ndarray], extractor: Extractor
) -> Iterator[tuple[int, Answer]]:
    """The index and filtered answer of each frame that shows an object."""
    votes = TemporalFilter()
    for index, views in enumerate(clip_views(frames, extractor)):
        for view in votes.answer(views, model, ClassifierSettings.window_frames):
            assert view.answer is not None
            yield index, view.answer
