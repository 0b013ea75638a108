"""The state behind linearClassifier's commands, for the programs that were written for it."""

import numpy as np

from icub_objects.errors import UserError
from icub_objects.geometry.boxes import Box
from icub_objects.geometry.views import Sight, View
from icub_objects.memory.store import GIVEN

_MOST_NUMBERS, _MOST_VIEWS = 8192, 1000


def sight_of(message: list) -> Sight:
    """A flat list of numbers, as caffeCoder sends it."""
    if not 0 < len(message) <= _MOST_NUMBERS or not all(
        isinstance(n, int | float) for n in message
    ):
        raise UserError(f"features:i takes a flat list of at most {_MOST_NUMBERS} numbers")
    vector = np.array(message, float)
    if not 0 < (length := np.linalg.norm(vector)) < np.inf:
        raise UserError("a vector must be finite, and not all zeros")
    view = View(
        0,
        Box(0, 0, 1, 1),
        np.zeros((1, 1, 3), np.uint8),
        vector=(vector / length).astype(np.float32),
    )
    return Sight([view], features_id=f"{GIVEN}{len(vector)}")


class Saving:
    """What arrives between `save` and `stop`."""

    def __init__(self, name: str) -> None:
        self.name, self.features_id = name, ""
        self.views: list[View] = []
        self._frames = 0

    def offer(self, sight: Sight) -> None:
        # Whoever sends bare vectors has already left frames out.
        due = sight.features_id.startswith(GIVEN) or self._frames % 5 == 0
        self._frames += bool(sight.views)
        if due and len(self.views) < _MOST_VIEWS:
            self.views += sight.views[:1]
            self.features_id = sight.features_id
