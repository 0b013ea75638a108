"""Keeping the classifier in step with the memory."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache

import numpy as np

from icub_objects.errors import UserError
from icub_objects.geometry.views import View
from icub_objects.learning import snapshot
from icub_objects.learning.model import Model
from icub_objects.learning.rls import Rls, choose_lambda, tuning_classes
from icub_objects.memory.store import Describe, Memory

_RETUNE_CHANGE = 0.3  # share of the vectors that must be new or gone before lambda is reviewed
_ALIKE = 0.93  # the cosine between two objects' mean vectors
_COMPARED_PICTURES, _CACHED_OBJECTS = 64, 48


class Learner:
    """Every change reaches the disk first, and then `model`. Safe to share between threads.

    Vectors stay on the disk, but for those of the objects that were seen last.
    """

    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.model = Model()
        self.features_id = ""
        """The features that `model` takes; "" until `load` has finished."""
        self.rls: Rls | None = None
        self._changed_vectors, self._saved = 0, True
        self._lock = threading.RLock()

    def load(self, features_id: str, size: int, describe: Describe) -> None:
        """Learn the whole memory, describing again the pictures that have other features."""
        with self._lock:
            self.features_id, self.model, self.rls = "", Model(), None
        rls, learned = snapshot.read(self.memory, features_id)
        self.memory.relearn(features_id, describe, skipping=learned)
        with self._lock:
            lessons = self.memory.lesson_owners()
            if rls is None or not learned.items() <= lessons.items():
                objects = sorted(self.memory.names())
                everything = ((each, self.memory.vectors(size, each)) for each in objects)
                rls, learned = Rls(everything, size, self._lambda(size, objects)), dict(lessons)
                self._saved = False
            for lesson_id in lessons.keys() - learned.keys():
                rls.add(lessons[lesson_id], self.memory.vectors(size, lesson_id))
            self.rls, self._changed_vectors = rls, 0
            self._publish()
            self.features_id = features_id

    def _lambda(self, size: int, objects: Sequence[int]) -> float:
        chosen = tuning_classes(objects)
        return choose_lambda({each: self.memory.vectors(size, each, 30) for each in chosen})

    def teach(self, name: str, views: Sequence[View], features_id: str) -> str:
        """Store and learn a lesson, and return its id."""
        with self._lock:
            if self.rls is None or features_id != self.features_id:
                raise UserError("the network changed during the lesson")
            lesson_id = self.memory.add_lesson(name, views, features_id)
            self._learn(self.memory.find(name), np.concatenate([view.rows for view in views]))
            self._publish()
            return lesson_id

    def _learn(self, object_id: int, rows: np.ndarray) -> None:
        assert self.rls is not None
        self.rls.add(object_id, rows)
        self._changed_vectors, self._saved = self._changed_vectors + len(rows), False

    @contextmanager
    def _unlearning(self, chosen: Callable[[str, int], bool]) -> Iterator[list[np.ndarray]]:
        """Take back the lessons chosen by id and owner, once the block has changed the memory."""
        with self._lock:
            rls, owners = self.rls, self.memory.lesson_owners()
            lessons = [(key, owner) for key, owner in owners.items() if rls and chosen(key, owner)]
            vectors = [self.memory.vectors(rls.size, key) for key, _ in lessons if rls]
            yield vectors
            for (_, owner), rows in zip(lessons, vectors, strict=True):
                assert rls is not None
                rls.remove(owner, rows)
                self._changed_vectors, self._saved = self._changed_vectors + len(rows), False
            self._publish()

    def relabel(self, lesson_id: str, name: str) -> None:
        with self._unlearning(lambda key, _: key == lesson_id) as vectors:
            self.memory.move_lesson(lesson_id, name)
            for rows in vectors:
                self._learn(self.memory.find(name), rows)

    def merge(self, name: str, into: str) -> None:
        """Make two objects one."""
        source, target = self.memory.find(name), self.memory.find(into)
        with self._unlearning(lambda _, owner: owner == source) as vectors:
            with self.memory.transaction():
                for lesson in self.memory.lessons(name):
                    self.memory.move_lesson(lesson.id, into)
            for rows in vectors:
                self._learn(target, rows)

    def rename(self, old: str, new: str) -> None:
        with self._lock:
            self.memory.rename(old, new)
            self._publish()

    def forget(self, name: str) -> None:
        object_id = self.memory.find(name)
        with self._unlearning(lambda _, owner: owner == object_id):
            self.memory.forget(name)

    def forget_all(self) -> None:
        with self._lock:
            self.memory.forget_all()
            if self.rls:
                self.rls = Rls([], self.rls.size, self.rls.lambda_)
            self._publish()

    def drop_lesson(self, lesson_id: str) -> None:
        with self._unlearning(lambda key, _: key == lesson_id):
            self.memory.drop_lesson(lesson_id)

    def drop_picture(self, lesson_id: str, picture_id: int) -> None:
        with self._unlearning(lambda key, _: key == lesson_id) as vectors:
            self.memory.drop_picture(lesson_id, picture_id)
            if vectors and self.rls and (owner := self.memory.lesson_owners().get(lesson_id)):
                self._learn(owner, self.memory.vectors(self.rls.size, lesson_id))

    def lookalikes(self, most: int = 8) -> list[tuple[str, str]]:
        with self._lock:
            if self.rls is None:
                return []
            names, means = self.model.names, self.rls.sums.astype(np.float32)
        means /= np.linalg.norm(means, axis=1, keepdims=True)
        cosines = np.triu(means @ means.T, 1)
        pairs = np.argwhere(cosines > _ALIKE)
        return [(names[i], names[j]) for i, j in pairs[np.argsort(-cosines[*pairs.T])[:most]]]

    def tidy(self) -> None:
        """Review lambda if much has changed, and renew the snapshot. It holds up no frame."""
        with self._lock:
            if (rls := self.rls) is None:
                return
            model, retune = self.model, self._changed_vectors > _RETUNE_CHANGE * sum(rls.counts)
            if not retune and (self._saved or not snapshot.is_worthwhile(rls)):
                return
            rls, lessons = rls.copy(), self.memory.lesson_owners()
        if retune:
            rls.set_lambda(self._lambda(rls.size, rls.classes))
        with self._lock:
            if self.model is not model:  # a lesson came meanwhile, and the next call starts over
                return
            if retune:
                self.rls, self._changed_vectors = rls, 0
                self._publish()
            self._saved = True
            snapshot.write(self.memory, self.features_id, rls, lessons)

    def _publish(self) -> None:
        if (rls := self.rls) is not None:
            names, objects = self.memory.names(), list(rls.classes)

            @lru_cache(_CACHED_OBJECTS)
            def examples(index: int) -> np.ndarray:
                return self.memory.vectors(rls.size, objects[index], _COMPARED_PICTURES)

            self.model = Model([names[each] for each in objects], rls.weights, examples)
