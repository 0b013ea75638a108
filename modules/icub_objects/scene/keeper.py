"""Objects that keep their ids from frame to frame."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.optimize import linear_sum_assignment

from icub_objects.errors import UserError
from icub_objects.geometry.solids import Shape
from icub_objects.geometry.views import Answer, View
from icub_objects.learning.filter import vote
from icub_objects.memory.names import name_key

_SAME_PLACE_M, _MOVED_M = 0.06, 0.5
_LOOKS_THE_SAME, _LOOKS_DIFFERENT = 0.9, 0.7  # cosines between vectors
_VOTES = 3


@dataclass
class Thing:
    id: int
    frame: str
    camera: str
    """In whose picture its box is: "left" for the left eye, or "other"."""
    stamp_s: float = 0.0
    seen_at: float = 0.0
    seen: bool = True
    views: deque[View] = field(default_factory=lambda: deque(maxlen=_VOTES))

    @property
    def shape(self) -> Shape:
        assert self.views[-1].shape is not None
        return self.views[-1].shape

    @property
    def answer(self) -> Answer:
        answers = [view.answer for view in reversed(self.views) if view.answer]
        return vote(answers) if answers else Answer("", 0.0, False)

    def entries(self) -> list:
        """As (key value) pairs for a port, without the points."""
        answer = self.answer
        entries = {"id": self.id, "name": answer.name, "familiarity": answer.familiarity}
        entries |= {"seen": self.seen, "stamp_s": self.stamp_s, "frame": self.frame}
        entries["camera"] = self.camera
        return [*entries.items(), ["box_px", self.views[-1].box.xyxy], *self.shape.numbers()]


class Keeper:
    def __init__(self, camera: str = "left") -> None:
        self._camera = camera
        self.things: list[Thing] = []
        self._last_id = 0

    def see(self, views: Sequence[View], frame: str, stamp_s: float, now: float) -> None:
        """Take one frame's views, which all have shapes."""
        self.things = [thing for thing in self.things if thing.frame == frame]
        costs = np.array([[_cost(thing, view) for view in views] for thing in self.things])
        costs = costs.reshape(len(self.things), len(views))
        owners = {
            j: self.things[i]
            for i, j in zip(*linear_sum_assignment(costs.clip(0, 1)), strict=True)
            if costs[i, j] < 1
        }
        for thing in self.things:
            thing.seen = False
        for index, view in enumerate(views):
            if index not in owners:
                self._last_id += 1
                owners[index] = Thing(self._last_id, frame, self._camera)
                self.things.append(owners[index])
            thing = owners[index]
            thing.views.append(view)
            thing.seen, thing.stamp_s, thing.seen_at = True, stamp_s, now

    def age(self, now: float, fresh_s: float, keep_s: float) -> None:
        self.things = [thing for thing in self.things if now - thing.seen_at < max(keep_s, fresh_s)]
        for thing in self.things:
            thing.seen &= now - thing.seen_at < fresh_s

    def find(self, key: str) -> Thing:
        """By name, or else by id. Of several with one name, the one seen last."""
        named = [
            t for t in self.things if t.answer.name and name_key(t.answer.name) == name_key(key)
        ]
        matches = named or [thing for thing in self.things if str(thing.id) == key]
        if not matches:
            raise UserError(f"there is no {key!r} on the table")
        return max(matches, key=lambda thing: (thing.seen_at, thing.answer.familiarity))


def _cost(thing: Thing, view: View) -> float:
    """Under 1 if the view can be of the thing: in its place, or moved and looking the same."""
    assert view.shape is not None
    before = thing.views[-1].vector
    comparable = (
        before is not None and view.vector is not None and before.shape == view.vector.shape
    )
    likeness = float(np.dot(before, view.vector)) if comparable else _LOOKS_DIFFERENT  # type: ignore[arg-type]
    apart_m = float(np.linalg.norm(view.shape.solid.centre_m - thing.shape.solid.centre_m))
    if likeness < _LOOKS_DIFFERENT:
        return 1
    return min(
        apart_m / _SAME_PLACE_M, 0.5 + apart_m / _MOVED_M / 2 if likeness > _LOOKS_THE_SAME else 1
    )
