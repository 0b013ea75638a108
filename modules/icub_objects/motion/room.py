"""What the room looked like lately, to tell a resting object from uncovered background."""

from collections import deque
from typing import NamedTuple

import cv2
import numpy as np

from icub_objects.motion.cues import GRID_WH, median, unexplained_change

_EVERY_FRAMES, _KEPT = 8, 30
_MOST_NOISE = 6.0  # grey levels


def unchanged(
    now: np.ndarray, then: np.ndarray, now_to_then: np.ndarray, inside: np.ndarray
) -> bool:
    """Whether a region has changed no more than the rest of the picture."""
    change = unexplained_change(now, then, now_to_then)
    # Capped, or two pictures that do not line up at all would count as alike.
    return bool(change[inside].mean() < 2.5 + 1.5 * min(median(change[::4, ::4]), _MOST_NOISE))


class Snapshot(NamedTuple):
    picture: np.ndarray
    free: np.ndarray
    """1 where no object was being followed."""
    start_to_then: np.ndarray


class Room:
    """All pictures and regions are at GRID_WH."""

    def __init__(self) -> None:
        self._snapshots: deque[Snapshot] = deque(maxlen=_KEPT)
        self._now_to_start = np.eye(3)
        self._frames = 0

    def see(self, picture: np.ndarray, now_to_before: np.ndarray, taken: np.ndarray) -> None:
        self._now_to_start = self._now_to_start @ now_to_before
        if self._frames % _EVERY_FRAMES == 0:
            free = (~taken).view(np.uint8)
            self._snapshots.append(Snapshot(picture, free, np.linalg.pinv(self._now_to_start)))
        self._frames += 1

    def shows(self, picture: np.ndarray, inside: np.ndarray) -> bool:
        """Whether the region looked the same at a time when the object was not there."""
        flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
        # The newest may have been taken after the motion stopped, and before the track started.
        for then, free, start_to_then in list(self._snapshots)[:-1]:
            # The chain of homographies drifts, so a camera that has not moved is tried as well.
            for now_to_then in (np.eye(3), start_to_then @ self._now_to_start):
                was_free = cv2.warpPerspective(free, now_to_then, GRID_WH, flags=flags)[inside]
                seen = was_free.sum() > 0.8 * len(was_free)
                if seen and unchanged(picture, then, now_to_then, inside):
                    return True
        return False
