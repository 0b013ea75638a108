"""rlsClassifier."""

import threading
import time
from dataclasses import dataclass, field, replace

import numpy as np
import yarp

from icub_objects.errors import UserError
from icub_objects.geometry.views import Progress, Sight, View
from icub_objects.learning.filter import TemporalFilter
from icub_objects.learning.learner import Learner
from icub_objects.learning.lesson import Lesson
from icub_objects.learning.settings import ClassifierSettings
from icub_objects.memory.names import clean_name
from icub_objects.memory.store import Memory
from icub_objects.ports.module import Module, command, yield_to_frames
from icub_objects.ports.wire import pack_sight, unpack_array, unpack_sight

_LEASE_S = 3.0  # a lesson that its teacher stops asking about is dropped


@dataclass
class Running:
    name: str
    mark: str
    features_id: str
    lesson: Lesson
    asked_at: float = field(default_factory=time.monotonic)


class RlsClassifier(Module[ClassifierSettings]):
    def start(self) -> None:
        folder = self.settings.memory or self.home_context / "memory" / self.settings.platform
        memory = Memory(folder, "visitor" if self.settings.visitor else "write")
        self._learner = Learner(self.resources.enter_context(memory))
        self._filter = TemporalFilter()
        self._lock = threading.Lock()  # guards the filter, the lesson and the last sight
        self._sight = Sight()
        self._running: Running | None = None
        self._asked = Sight()
        self._relearned = 0
        self.listen("views:i", self._classify)
        self.repeat(self._maintain, period_s=0.1)

    def _classify(self, message: list, stamp: yarp.Stamp) -> None:
        sight = unpack_sight(message)
        if not sight.features_id or any(view.vector is None for view in sight.views):
            raise UserError("views:i needs the extractor's views, and these have no vectors")
        with self._lock:
            if sight.features_id != self._sight.features_id:
                self._filter, self._running = TemporalFilter(), None
            self._sight = sight
            model = self._learner.model
            if sight.features_id == self._learner.features_id:
                if any(
                    np.asarray(view.vector).shape != model.weights.shape[1:] for view in sight.views
                ):
                    raise UserError(f"a vector must have {model.weights.shape[1]} numbers")
                views = self._filter.answer(sight.views, model, self.settings.window_frames)
                sight = self._sight = replace(sight, views=views, lesson=self._gather(sight))
        self.send("views:o", stamp, lambda: pack_sight(sight, arrays=False))
        answers = [
            [v.answer.name, v.answer.familiarity, v.box.xyxy] for v in sight.views if v.answer
        ]
        self.send("answers:o", stamp, lambda: answers)

    def _gather(self, sight: Sight) -> Progress | None:
        if self._running and time.monotonic() - self._running.asked_at > _LEASE_S:
            self._running = None
        if (running := self._running) is None:
            return None
        if sight.mark == running.mark:
            running.lesson.offer(sight.views)
        return Progress(running.name, len(running.lesson.views), running.lesson.wanted)

    def _maintain(self) -> None:
        if self._sight.features_id in ("", self._learner.features_id):
            yield_to_frames(10)
            self._learner.retune()
            return
        features_id, size = self.call("extractor:rpc", "features")
        self._relearned = 0

        def describe(view: View) -> np.ndarray:
            used, vector = self.call("extractor:rpc", "describe", pack_sight(Sight([view])))
            if used != features_id:
                raise UserError("the network changed while re-learning")
            self._relearned += 1
            return unpack_array(vector)

        self._learner.load(features_id, size, describe)

    def _require_ready(self) -> None:
        if self.silent_s("views:i") > 2:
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
        with self._lock:
            self._running = Running(clean_name(name), mark, self._sight.features_id, Lesson(views))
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
            lesson = self._lesson(mark, name).lesson
            return [len(lesson.views), lesson.in_view, bool(self._sight.views)]

    @command
    def commit(self, mark: str, name: str) -> list:
        """Store the gathered views. Reply with the lesson's id, once it is on the disk."""
        with self._lock:
            running, self._running = self._lesson(mark, name), None
        return [self._learner.teach(running.name, running.lesson.views, running.features_id)]

    @command
    def abandon(self) -> list:
        """Drop the running lesson."""
        with self._lock:
            self._running = None
        return []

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
        lesson = Lesson(len(asked.views))
        for view in reversed(asked.views):  # the newest is the one that was asked about
            lesson.offer([replace(view, moving=True)])
        return [self._learner.teach(name, lesson.views, asked.features_id)]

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
