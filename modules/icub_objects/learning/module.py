"""rlsClassifier."""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
import yarp

from icub_objects.errors import UserError
from icub_objects.geometry.views import Progress, Sight, View
from icub_objects.learning.browsing import Browsing
from icub_objects.learning.filter import TemporalFilter
from icub_objects.learning.learner import Learner
from icub_objects.learning.lesson import Lesson, distinct
from icub_objects.learning.linear import LINEAR_PREFIX, Linear, linear_reply, sight_of
from icub_objects.learning.model import Model
from icub_objects.learning.settings import ClassifierSettings
from icub_objects.memory.names import clean_name
from icub_objects.memory.store import GIVEN, Memory
from icub_objects.ports.commands import command
from icub_objects.ports.messages import pack_sight, unpack_array, unpack_sight
from icub_objects.ports.module import Module, yield_to_frames
from icub_objects.ports.spec import launch_file, report

_MOST_VIEWS = 1000
_SILENCE_S = 2.0
_LEASE_S = 3.0  # a lesson that its teacher stops asking about is dropped


@dataclass
class Running:
    name: str
    mark: str
    features_id: str
    lesson: Lesson
    asked_at: float = field(default_factory=time.monotonic)
    has_begun: bool = False
    is_cut_off: bool = False


def _described(message: list) -> Sight:
    sight = unpack_sight(message)
    foreign = not sight.features_id or sight.features_id.startswith(GIVEN)
    if foreign or any(view.vector is None for view in sight.views):
        raise UserError("it takes the extractor's views, which have vectors")
    return sight


def _check_vectors(sight: Sight, model: Model) -> None:
    if any(np.shape(view.vector) != model.weights.shape[1:] for view in sight.views):  # type: ignore[arg-type]
        raise UserError(f"a vector must have {model.weights.shape[1]} numbers")


class RlsClassifier(Module[ClassifierSettings], Browsing, Linear):
    def start(self) -> None:
        folder = self.settings.memory or self.home_context / "memory" / self.settings.platform
        visit_file = launch_file("visit.sqlite")  # so that a restart keeps the visitors' lessons
        memory = Memory(folder, "visitor" if self.settings.visitor else "write", visit_file)
        self._learner = Learner(self.resources.enter_context(memory))
        self._filter = TemporalFilter()
        self._lock = threading.Lock()  # guards the filter, the lesson and the last sight
        self._sight = Sight()
        self._running: Running | None = None
        self._asked = Sight()
        self._relearned = 0
        self._versions: dict[int, View] = {}
        self._scoring = self.prefix != LINEAR_PREFIX
        self._orphan = ""
        self._table_features = ""
        self.listen("views:i", lambda message, stamp: self._classify(_described(message), stamp))
        self.listen("features:i", self._on_features)
        self.listen("table:i", self._on_table)
        self.repeat(
            self._maintain, lambda: 0.2 if self._learner.rls and not self._running else 0.05
        )
        self.repeat(self._tidy, period_s=1.0)

    def _on_features(self, message: list, stamp: yarp.Stamp) -> None:
        sight, learner = sight_of(message), self._learner
        # Refused here, or one stray vector would unload the memory and end the lesson.
        if sight.features_id != learner.features_id:
            if learner.features_id.startswith(GIVEN) and learner.model.names:
                wanted = learner.features_id.removeprefix(GIVEN)
                raise UserError(f"a vector must have {wanted} numbers, not {len(message)}")
            if self.silent_s("views:i") < _SILENCE_S or learner.memory.has_other_features(
                sight.features_id
            ):
                raise UserError("these vectors need a classifier and a memory of their own")
        self._classify(sight, stamp)

    def _on_table(self, message: list, stamp: yarp.Stamp) -> None:
        yield_to_frames(10)
        sight, model = _described(message), self._learner.model
        self._table_features = sight.features_id
        if sight.features_id == self._learner.features_id:
            _check_vectors(sight, model)
            views = [replace(v, answer=model.answer(v.rows[0])) for v in sight.views]
            self.send("table:o", stamp, lambda: pack_sight(replace(sight, views=views)))

    def _classify(self, sight: Sight, stamp: yarp.Stamp) -> None:
        with self._lock:
            model, is_loaded = self._learner.model, sight.features_id == self._learner.features_id
            if is_loaded:
                _check_vectors(sight, model)
            if self._saving:
                self._saving.offer(sight)
            if sight.features_id != self._sight.features_id:
                self._filter, self._running = TemporalFilter(), None
            if is_loaded:
                views = self._filter.answer(sight.views, model, self.settings.window_frames)
                sight = replace(sight, views=views, lesson=self._gather(sight))
            self._sight = sight
        self.send("views:o", stamp, lambda: pack_sight(sight, arrays=False))
        answers = [
            [v.answer.name, v.answer.familiarity, v.box.xyxy] for v in sight.views if v.answer
        ]
        self.send("answers:o", stamp, lambda: answers)
        if answers and model.names and self._scoring:
            vector = sight.views[0].rows[0]
            self.send(
                "scores:o", stamp, lambda: zip(model.names, model.weights @ vector, strict=True)
            )
            self.send("classification:o", stamp, lambda: [answers[0][0] or "?"])

    def _gather(self, sight: Sight) -> Progress | None:
        if (running := self._running) is None:
            return None
        if sight.mark == running.mark:
            running.lesson.offer(sight.views)
            running.has_begun = True
        running.is_cut_off = running.has_begun and sight.mark != running.mark
        return Progress(running.name, len(running.lesson.views), running.lesson.wanted)

    def _maintain(self) -> None:
        with self._lock:
            if self._running and time.monotonic() - self._running.asked_at > _LEASE_S:
                self._orphan, self._running = self._running.name, None
                report("rlsClassifier", f"the teacher is gone, so {self._orphan!r} was not learned")
        wanted = self._sight.features_id or self._table_features
        if wanted not in ("", self._learner.features_id):
            self._load(wanted)
        elif running := self._running:
            with suppress(UserError):  # this only makes the commit quick
                self._varied(running.lesson.views[:], running.features_id)
        elif self._versions:
            self._versions = {}

    def _tidy(self) -> None:
        yield_to_frames(10)
        self._learner.tidy()

    def _load(self, features_id: str) -> None:
        if features_id.startswith(GIVEN):
            if self._learner.memory.has_other_features(features_id):
                raise UserError("bare vectors need a memory of their own")
            size = int(features_id.removeprefix(GIVEN))
        else:
            current, size = self.call("extractor:rpc", "features")
            if current != features_id:
                raise UserError("the views come from another network than extractor:rpc reaches")
        self._relearned = 0

        def describe(view: View) -> np.ndarray:
            self._relearned += 1
            return self._describe(view, features_id)

        self._learner.load(features_id, size, describe)

    def _describe(self, view: View, features_id: str) -> np.ndarray:
        request = pack_sight(Sight([replace(view, vector=None, shape=None)]))
        used, versions = self.call("extractor:rpc", "versions", request)
        if used != features_id:
            raise UserError("the network has changed meanwhile")
        return unpack_array(versions)

    def _varied(self, views: list[View], features_id: str) -> list[View]:
        """With the varied copies that make a lesson hold in other light."""
        if features_id.startswith(GIVEN):
            return views
        done = self._versions
        for view in views:
            if id(view.crop) not in done:  # the entry keeps the crop alive, so its id stays its own
                done[id(view.crop)] = view.with_versions(self._describe(view, features_id))
        return [done[id(view.crop)] for view in views]

    def _teach(self, name: str, views: list[View], features_id: str) -> list:
        return [self._learner.teach(name, self._varied(views, features_id), features_id)]

    def _require_ready(self) -> None:
        if min(map(self.silent_s, ("views:i", "features:i"))) > _SILENCE_S:
            raise UserError(
                "no pictures are reaching the classifier; `icub-objects doctor` says why"
            )
        if self._learner.features_id != self._sight.features_id:
            done = f" ({self._relearned} pictures re-learned)" if self._relearned else ""
            raise UserError(f"the memory is still loading{done}")

    def details(self) -> dict[str, object]:
        rls, running = self._learner.rls, self._running
        return {
            "ready": bool(self._learner.features_id),
            "memory": str(self._learner.memory.path),
            "objects": len(self._learner.model.names),
            "lesson_views": len(running.lesson.views) if running else 0,
            "lambda": rls.lambda_ if rls else 0.0,
        }

    @command
    def begin(self, name: str, mark: str, views: int) -> list:
        """Start gathering views from the frames that carry the mark."""
        self._require_ready()
        if not 0 < views <= _MOST_VIEWS:
            raise UserError(f"views must be from 1 to {_MOST_VIEWS}, not {views}")
        with self._lock:
            self._running = Running(clean_name(name), mark, self._sight.features_id, Lesson(views))
            self._orphan = ""
        return []

    def _lesson(self, mark: str, name: str) -> Running:
        if (running := self._running) is None or running.mark != mark:
            raise UserError("the classifier lost the lesson")
        running.name, running.asked_at = clean_name(name), time.monotonic()
        return running

    @command
    def progress(self, mark: str, name: str) -> list:
        """Reply with the views gathered, whether their object is in view, and whether any is."""
        self._require_ready()
        with self._lock:
            lesson = (running := self._lesson(mark, name)).lesson
            if running.is_cut_off:
                raise UserError("the segmenter was restarted")
            return [len(lesson.views), lesson.in_view, bool(self._sight.views)]

    @command
    def commit(self, mark: str, name: str) -> list:
        """Store the gathered views. Reply with the lesson's id, once it is on the disk."""
        with self._lock:
            running, self._running = self._lesson(mark, name), None
        return self._teach(running.name, running.lesson.views, running.features_id)

    @command
    def abandon(self) -> list:
        """Drop the running lesson. Reply with its name, or that of one whose teacher vanished."""
        with self._lock:
            name = self._running.name if self._running else self._orphan
            self._running, self._orphan = None, ""
        return [name] if name else []

    @command
    def answer(self, mark: str) -> list:
        """Reply with the frames that voted, the name, the closest name and the familiarity."""
        self._require_ready()
        with self._lock:
            sight = self._sight
            if sight.mark != mark or not sight.views or not (answer := sight.views[0].answer):
                return [0, "", "", 0.0]
            history = self._filter.histories[sight.views[0].track].views
            self._asked = replace(sight, views=list(history))
            return [len(history), answer.name, answer.best, answer.familiarity]

    @command
    def correct(self, name: str) -> list:
        """Store the views behind the last answer under this name. Reply with the lesson's id."""
        asked = self._asked
        if not asked.views:
            raise UserError("there is no answer to correct")
        return self._teach(name, distinct(asked.views), asked.features_id)

    @command
    def learn(self, name: str, views: list) -> list:
        """Store views that sceneKeeper gave. Reply with the lesson's id."""
        given = unpack_sight(views).views
        if any(view.vector is None or not view.crop.size for view in given):
            raise UserError("each view needs its crop and its vector")
        _check_vectors(Sight(given), self._learner.model)
        return self._teach(name, distinct(given), self._learner.features_id)

    @command
    def relabel(self, lesson_id: str, name: str) -> list:
        """Move one lesson to a new or known name."""
        self._learner.relabel(lesson_id, name)
        return []

    @command
    def drop(self, lesson_id: str) -> list:
        """Remove one lesson."""
        self._learner.drop_lesson(lesson_id)
        return []

    @command
    def rename(self, old: str, new: str) -> list:
        """Give an object another name. Reply with the name that it had."""
        memory = self._learner.memory
        before = memory.names()[memory.find(old)]
        self._learner.rename(old, new)
        return [before]

    @command
    def forget(self, name: str) -> list:
        """Remove an object and its pictures."""
        self._learner.forget(name)
        return []

    @command
    def forget_all(self) -> list:
        """Remove every object."""
        self._learner.forget_all()
        return []

    @command
    def names(self) -> list:
        """Reply with the names of the objects."""
        return list(self._learner.memory.names().values())

    def reply_to(self, verb: str, arguments: list) -> list:
        if self.prefix == LINEAR_PREFIX:
            return linear_reply(super().reply_to, verb, arguments)
        return super().reply_to(verb, arguments)
