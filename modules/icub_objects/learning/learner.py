"""Keeping the classifier in step with the memory."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from icub_objects.errors import UserError
from icub_objects.geometry.views import View
from icub_objects.learning import snapshot
from icub_objects.learning.model import Model
from icub_objects.learning.rls import Rls, choose_lambda, tuning_classes
from icub_objects.learning.snapshot import Snapshot
from icub_objects.memory.store import Describe, Memory

_RETUNE_CHANGE = 0.3  # share of the vectors that must be new or gone before lambda is reviewed
_MOST_UNSAVED = 1000  # vectors; opening learns these again, in about a second
_ALIKE = 0.93  # the cosine between two objects' mean vectors
_COMPARED_PICTURES, _CACHED_OBJECTS = 64, 32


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
        self._changed_vectors = self._unsaved_vectors = 0
        self._lock = threading.RLock()
        self._examples = OrderedDict[int, np.ndarray]()

    def load(self, features_id: str, size: int, describe: Describe) -> None:
        """Learn the whole memory, describing again the pictures that have other features."""
        with self._lock:
            self.features_id, self.model, self.rls = "", Model(), None
        state = snapshot.read(self.memory)
        state = state if state and state.features_id == features_id else None
        self.memory.relearn(features_id, describe, skipping=state.lessons if state else ())
        with self._lock:  # whatever was forgotten meanwhile took the file with it
            self._adopt(features_id, size, state if self.memory.snapshot_path.exists() else None)

    def resume(self) -> None:
        """Without an extractor: take up the snapshot, if there is one, so that changes keep it."""
        with self._lock:
            state = snapshot.read(self.memory)
            if state and not self.memory.stale_pictures(state.features_id, state.lessons):
                self._adopt(state.features_id, state.rls.size, state)

    def _adopt(self, features_id: str, size: int, state: Snapshot | None) -> None:
        lessons = self.memory.lesson_owners()
        self._examples, self._changed_vectors, self._unsaved_vectors = OrderedDict(), 0, 0
        # Adding a vector takes several times as long as starting with it.
        if (
            state
            and state.lessons.items() <= lessons.items()
            and len(lessons) < 1.3 * len(state.lessons) + 3
        ):
            self.rls = state.rls
            for key in lessons.keys() - state.lessons.keys():
                self._learn(lessons[key], self.memory.vectors(size, key))
        else:
            objects = sorted(self.memory.names())
            everything = ((each, self.memory.vectors(size, each)) for each in objects)
            self.rls = Rls(everything, size, self._lambda(size, objects))
            self._unsaved_vectors = sum(self.rls.counts)
        self._publish()
        self.features_id = features_id

    def _lambda(self, size: int, objects: Sequence[int]) -> float:
        chosen = tuning_classes(objects)
        return choose_lambda({each: self.memory.vectors(size, each, 30) for each in chosen})

    def teach(self, name: str, views: Sequence[View], features_id: str) -> str:
        """Store and learn a lesson, and return its id."""
        with self._lock:
            if self.rls is None or features_id != self.features_id:
                raise UserError("the memory is still loading, or the network has changed")
            for view in views:  # one such would spoil every weight, at every later start too
                if view.rows.shape[1:] != (self.rls.size,) or not np.isfinite(view.rows).all():
                    raise UserError(f"a vector must have {self.rls.size} finite numbers")
            lesson_id = self.memory.add_lesson(name, views, features_id)
            self._learn(self.memory.find(name), np.concatenate([view.rows for view in views]))
            self._publish()
            return lesson_id

    def _learn(self, object_id: int, rows: np.ndarray) -> None:
        assert self.rls is not None
        self.rls.add(object_id, rows)
        self._note_change(object_id, rows)
        self._unsaved_vectors += len(rows)

    def _note_change(self, object_id: int, rows: np.ndarray) -> None:
        self._changed_vectors += len(rows)
        # A new one, since a frame may be about to add what it read before the change.
        self._examples = self._examples.copy()
        self._examples.pop(object_id, None)

    @contextmanager
    def _unlearning(self, chosen: Callable[[str, int], bool]) -> Iterator[list[np.ndarray]]:
        """Take back the lessons chosen by id and owner, if the block changes the memory.

        The snapshot holds sums over every vector, so it loses them before the memory does.
        """
        with self._lock:
            if self.rls is None:
                self.memory.discard_snapshot()
                yield []
                return
            lessons, after, taken = self.memory.lesson_owners(), self.rls.copy(), []
            for key in [key for key, owner in lessons.items() if chosen(key, owner)]:
                taken.append((lessons.pop(key), self.memory.vectors(after.size, key)))
                after.remove(*taken[-1])
            snapshot.write(self.memory, Snapshot(self.features_id, after, lessons))
            before, self.rls, self._unsaved_vectors = self.rls, after, 0
            try:
                yield [rows for _, rows in taken]
            except BaseException:
                self.rls, self._unsaved_vectors = before, sum(len(rows) for _, rows in taken)
                raise
            for owner, rows in taken:
                self._note_change(owner, rows)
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

    def forget(self, *names: str) -> None:
        """All of them, or none."""
        ids = {self.memory.find(name): name for name in names}
        with self._unlearning(lambda _, owner: owner in ids), self.memory.transaction():
            for name in ids.values():
                self.memory.forget(name)

    def forget_all(self) -> None:
        with self._lock:
            self.memory.discard_snapshot()
            self.memory.forget_all()
            if self.rls:
                self.rls, self._examples = Rls([], self.rls.size, self.rls.lambda_), OrderedDict()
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
            names, means = (
                self.model.names,
                np.array(self.rls.sums, np.float32).reshape(-1, self.rls.size),
            )
        means /= np.linalg.norm(means, axis=1, keepdims=True)
        cosines = np.triu(means @ means.T, 1)
        pairs = np.argwhere(cosines > _ALIKE)
        return [(names[i], names[j]) for i, j in pairs[np.argsort(-cosines[*pairs.T])[:most]]]

    def tidy(self) -> None:
        """Review lambda if much has changed, and renew the snapshot. It holds up no frame."""
        with self._lock:
            model, rls = self.model, self.rls
            retune = rls is not None and self._changed_vectors > _RETUNE_CHANGE * sum(rls.counts)
        if rls and retune:
            self._retune(model, self._lambda(rls.size, list(rls.classes)))
        with self._lock:
            if (
                self.rls
                and self._unsaved_vectors > _MOST_UNSAVED
                and snapshot.is_worthwhile(self.rls)
            ):
                self._unsaved_vectors = 0
                lessons = self.memory.lesson_owners()
                snapshot.write(self.memory, Snapshot(self.features_id, self.rls, lessons))

    def _retune(self, model: Model, lambda_: float) -> None:
        """Gives up if a lesson comes meanwhile; the next call starts over."""
        with self._lock:
            if self.model is not model or self.rls is None:
                return
            rls = self.rls if lambda_ == self.rls.lambda_ else self.rls.copy()
        rls.set_lambda(lambda_)
        with self._lock:
            if self.model is model:
                self.rls, self._changed_vectors = rls, 0
                self._publish()

    def _publish(self) -> None:
        if (rls := self.rls) is None:
            return
        names, objects, size = self.memory.names(), list(rls.classes), rls.size
        cache = self._examples

        def examples(index: int) -> np.ndarray:
            rows = cache.pop(each := objects[index], None)
            if rows is None:
                rows = self.memory.vectors(size, each, _COMPARED_PICTURES)
            cache[each] = rows
            if len(cache) > _CACHED_OBJECTS:
                cache.popitem(last=False)
            return rows

        self.model = Model([names[each] for each in objects], rls.weights, examples)
