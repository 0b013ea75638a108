"""Keeping the classifier in step with the memory."""

import threading
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from icub_objects.errors import UserError
from icub_objects.geometry.views import View
from icub_objects.learning.model import Model
from icub_objects.learning.rls import Rls, choose_lambda
from icub_objects.memory.store import Describe, Memory

_RETUNE_CHANGE = 0.3  # share of the pictures that must be new or gone before lambda is reviewed


class Learner:
    """Every change reaches the disk first, and then `model`. Safe to share between threads."""

    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.model = Model()
        self.features_id = ""
        """The features that `model` takes; "" until `load` has finished."""
        self.rls: Rls | None = None
        self._lessons: dict[str, tuple[int, np.ndarray]] = {}
        self._examples: dict[int, np.ndarray] = {}
        self._changed_pictures = 0
        self._lock = threading.RLock()

    def load(self, features_id: str, size: int, describe: Describe) -> None:
        """Learn the whole memory, describing again the pictures that have other features."""
        with self._lock:
            self.features_id, self.model, self.rls = "", Model(), None
            self._lessons, self._examples = {}, {}
        self.memory.relearn(features_id, describe)
        with self._lock:
            self._lessons = self.memory.vectors()
            by_object = defaultdict(list)
            for object_id, vectors in self._lessons.values():
                by_object[object_id].append(vectors)
            self._examples = {key: _join(parts) for key, parts in by_object.items()}
            self.rls = Rls(self._examples, size, choose_lambda(self._examples))
            self._changed_pictures = 0
            self._publish()
            self.features_id = features_id

    def teach(self, name: str, views: Sequence[View], features_id: str) -> str:
        """Store and learn a lesson, and return its id."""
        with self._lock:
            if self.rls is None or features_id != self.features_id:
                raise UserError("the network changed during the lesson")
            lesson_id = self.memory.add_lesson(name, views, features_id)
            self._learn(lesson_id, name, np.array([view.vector for view in views]))
            return lesson_id

    def relabel(self, lesson_id: str, name: str) -> None:
        with self._lock:
            self.memory.move_lesson(lesson_id, name)
            if lesson_id in self._lessons:
                _, vectors = self._lessons[lesson_id]
                self._unlearn([lesson_id])
                self._learn(lesson_id, name, vectors)

    def _learn(self, lesson_id: str, name: str, vectors: np.ndarray) -> None:
        assert self.rls is not None
        object_id = self.memory.find(name)
        self._lessons[lesson_id] = object_id, vectors
        self.rls.add(object_id, vectors)
        self._regroup(object_id, len(vectors))
        self._publish()

    def rename(self, old: str, new: str) -> None:
        with self._lock:
            self.memory.rename(old, new)
            self._publish()

    def forget(self, name: str) -> None:
        with self._lock:
            object_id = self.memory.find(name)
            self.memory.forget(name)
            self._unlearn([key for key, lesson in self._lessons.items() if lesson[0] == object_id])

    def forget_all(self) -> None:
        with self._lock:
            self.memory.forget_all()
            self._lessons, self._examples = {}, {}
            if self.rls:
                self.rls = Rls({}, len(self.rls.weights), self.rls.lambda_)
            self._publish()

    def drop_lesson(self, lesson_id: str) -> None:
        with self._lock:
            self.memory.drop_lesson(lesson_id)
            self._unlearn([lesson_id] if lesson_id in self._lessons else [])

    def retune(self) -> None:
        """Review lambda if much has changed. Slow, but it holds up neither frames nor lessons."""
        with self._lock:
            rls, examples, model = self.rls, dict(self._examples), self.model
            pictures = sum(map(len, examples.values()))
            if rls is None or self._changed_pictures <= _RETUNE_CHANGE * pictures:
                return
        lambda_ = choose_lambda(examples)
        if lambda_ != rls.lambda_:
            rls = Rls(examples, model.weights.shape[1], lambda_)
        with self._lock:
            if (
                self.model is model
            ):  # or else a lesson came meanwhile, and the next call starts over
                self.rls, self._changed_pictures = rls, 0
                self._publish()

    def _unlearn(self, lesson_ids: list[str]) -> None:
        for lesson_id in lesson_ids:
            assert self.rls is not None
            object_id, vectors = self._lessons.pop(lesson_id)
            self.rls.remove(object_id, vectors)
            self._regroup(object_id, len(vectors))
        self._publish()

    def _regroup(self, object_id: int, changed_pictures: int) -> None:
        self._changed_pictures += changed_pictures
        if parts := [vectors for owner, vectors in self._lessons.values() if owner == object_id]:
            self._examples[object_id] = _join(parts)
        else:
            del self._examples[object_id]

    def _publish(self) -> None:
        if self.rls is not None:
            names = self.memory.names()
            self.model = Model(
                [names[object_id] for object_id in self.rls.classes],
                np.ascontiguousarray(self.rls.weights.T, np.float32),
                [self._examples[object_id] for object_id in self.rls.classes],
            )


def _join(parts: list[np.ndarray]) -> np.ndarray:
    return parts[0] if len(parts) == 1 else np.concatenate(parts)
