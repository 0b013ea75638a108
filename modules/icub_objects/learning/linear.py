"""linearClassifier's commands and replies, for the programs that were written for it."""

import threading
import time
from collections.abc import Callable

import numpy as np

from icub_objects.errors import UserError
from icub_objects.geometry.boxes import Box
from icub_objects.geometry.views import Sight, View
from icub_objects.learning.learner import Learner
from icub_objects.memory.names import clean_name
from icub_objects.memory.store import GIVEN
from icub_objects.ports.commands import command
from icub_objects.ports.spec import report

LINEAR_PREFIX = "/linearClassifier"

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
        if self.views and sight.features_id != self.features_id:
            raise UserError(f"a vector must have {len(self.views[0].rows[0])} numbers, as before")
        # Whoever sends bare vectors has already left frames out.
        due = sight.features_id.startswith(GIVEN) or self._frames % 5 == 0
        self._frames += bool(sight.views)
        if due and len(self.views) < _MOST_VIEWS:
            self.views += sight.views[:1]
            self.features_id = sight.features_id


def linear_reply(reply_to: Callable[[str, list], list], verb: str, arguments: list) -> list:
    """Exactly as that program replies."""
    if verb in ("help", "status", "get", "set", "quit"):
        return reply_to(verb, arguments)
    try:
        if [verb, *arguments] == ["forget", "all"]:
            return reply_to("forget_all", [])
        return reply_to(verb, arguments)
    except UserError as error:
        report("rlsClassifier", str(error))
        return ["ack" if verb == "forget" and arguments else "nack"]


class Linear:
    _learner: Learner
    _lock: threading.Lock
    _saving: Saving | None = None
    _scoring: bool

    def _teach(self, name: str, views: list[View], features_id: str) -> list:
        raise NotImplementedError

    @command
    def save(self, label: str) -> list:
        """As linearClassifier: keep what arrives from now on under this label."""
        self.stop()
        self._saving = Saving(clean_name(label))
        return []

    @command
    def stop(self) -> list:
        """As linearClassifier: store what was saved, and send no more scores."""
        with self._lock:
            saving, self._saving, self._scoring = self._saving, None, False
        if saving and saving.views:
            deadline = time.monotonic() + 5  # the first vector ever is what starts the loading
            while self._learner.features_id != saving.features_id and time.monotonic() < deadline:
                time.sleep(0.02)
            self._teach(saving.name, saving.views, saving.features_id)
        return []

    @command
    def train(self) -> list:
        """As linearClassifier. Learning is incremental, so this is the same as `stop`."""
        return self.stop()

    @command
    def recognize(self) -> list:
        """As linearClassifier: send scores:o and classification:o."""
        self.stop()
        if not self._learner.memory.names():
            raise UserError("no object is known")
        self._scoring = True
        return []

    @command
    def objList(self) -> list:
        """As linearClassifier: reply with the list of names."""
        return [list(self._learner.memory.names().values())]

    @command
    def changeName(self, old: str, new: str) -> list:
        """As linearClassifier: the same as `rename`."""
        self._learner.rename(old, new)
        return []
