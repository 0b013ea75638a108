"""Gathering different views of one object, and of no other."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from icub_objects.geometry.views import View

FEWEST_VIEWS = 3

# Cosines between vectors.
SAME_TRACK = 0.72  # below this from one frame to the next, the track has jumped to something else
_SAME_OBJECT = 0.86  # above this, a view on a new track is the lesson's object again
_SAME_LESSON = 0.72  # below this to the kept views' mean, the track has crept to something else
_SAME_VIEW = 0.975

_SPACING_FRAMES = 3  # as in the paper; it spreads a lesson over a few seconds of movement


class Lesson:
    """Binds to the first object that moves, and keeps the views of it that add something."""

    def __init__(self, wanted: int) -> None:
        self.wanted = wanted
        self.views: list[View] = []
        self.in_view = False
        """Whether the last frame showed the lesson's object."""
        self._vectors: list[np.ndarray] = []
        self._last: View | None = None
        self._frames_since_kept = _SPACING_FRAMES

    def offer(self, views: Sequence[View]) -> None:
        """Take one frame's described views."""
        self._frames_since_kept += 1
        view = next(filter(self._belongs, views), None)
        if view is None and len(self.views) < FEWEST_VIEWS and any(v.moving for v in views):
            # What was there for a moment only, such as a hand on its way in, was a false start.
            self.views, self._vectors, self._last = [], [], None
            view = next(filter(self._belongs, views))
        self.in_view = view is not None
        if view is None:
            return
        assert view.vector is not None
        self._last = view
        due = self._frames_since_kept >= _SPACING_FRAMES and len(self.views) < self.wanted
        if due and view.moving and self._likeness(view) < _SAME_VIEW:
            self.views.append(view)
            self._vectors.append(view.vector)
            self._frames_since_kept = 0

    def _belongs(self, view: View) -> bool:
        if self._last is None:
            # What lies still when the lesson starts may be left over from the one before.
            return view.moving
        if len(self.views) >= FEWEST_VIEWS and self._has_strayed(view):
            return False
        return continues(self._last, view) or self._likeness(view) > _SAME_OBJECT

    def _has_strayed(self, view: View) -> bool:
        """When one thing leaves where the next comes in, each frame is like the one before."""
        mean = np.mean(self._vectors, axis=0)
        return bool(mean @ view.vector < _SAME_LESSON * np.linalg.norm(mean))

    def _likeness(self, view: View) -> float:
        return max((float(vector @ view.vector) for vector in self._vectors), default=0.0)


def distinct(views: Sequence[View]) -> list[View]:
    """Those of one object's views that add something, from the newest back."""
    lesson = Lesson(len(views))
    for view in reversed(views):
        lesson.offer([replace(view, moving=True)])
    return lesson.views


def continues(before: View, now: View) -> bool:
    """Whether two views, close in time, show the same object."""
    assert before.vector is not None
    return before.track == now.track and float(before.vector @ now.vector) > SAME_TRACK
