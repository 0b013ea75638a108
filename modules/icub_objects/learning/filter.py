"""The paper's temporal filter: a majority vote over an object's last frames."""

from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from icub_objects.geometry.views import Answer, View
from icub_objects.learning.lesson import continues
from icub_objects.learning.model import KNOWN, Model

_KEPT_FRAMES = 100  # also the longest window
_ABSENCE_FRAMES = 15


@dataclass
class History:
    """One object's latest views, each with the answer to that frame alone."""

    views: deque[View] = field(default_factory=lambda: deque(maxlen=_KEPT_FRAMES))
    absent_frames: int = 0


class TemporalFilter:
    """Keeps a history for each track, and starts it afresh when the object changes."""

    def __init__(self) -> None:
        self.histories: dict[int, History] = {}
        self._model: Model | None = None

    def answer(self, views: Sequence[View], model: Model, window_frames: int) -> list[View]:
        """Take one frame's described views and return them with their answers."""
        for track, history in list(self.histories.items()):
            history.absent_frames += 1
            if history.absent_frames > _ABSENCE_FRAMES:
                del self.histories[track]
            elif model is not self._model:  # earlier votes know nothing of the newest lesson
                for i in range(-min(window_frames, len(history.views)), 0):
                    history.views[i] = model.judged(history.views[i])
        self._model = model
        answered = []
        for view in views:
            history = self.histories.setdefault(view.track, History())
            if history.views and not continues(history.views[-1], view):
                history.views.clear()
            history.views.append(model.judged(view))
            history.absent_frames = 0
            votes = [v.answer for v in list(history.views)[-window_frames:] if v.answer]
            answered.append(replace(history.views[-1], answer=vote(votes)))
        return answered


def vote(answers: Sequence[Answer]) -> Answer:
    """The most frequent name. It is known if it has a majority, and those frames are familiar."""
    best, count = Counter(answer.best for answer in answers).most_common(1)[0]
    familiarity = sum(answer.familiarity for answer in answers if answer.best == best) / count
    if 2 * count <= len(answers):
        familiarity *= count / len(answers) * KNOWN
    return Answer(best, familiarity, familiarity >= KNOWN)
