"""Taking the object's box from another program instead of from motion."""

import math

import numpy as np

from icub_objects.errors import UserError
from icub_objects.geometry.boxes import Box
from icub_objects.motion.segmenter import Found

_FRESH_S = 0.5  # dispBlobber and motionCUT fall silent when they see nothing


class GivenBox:
    """The newest box or point. A gap in the stream starts a new track."""

    def __init__(self) -> None:
        self._newest: tuple[list[float], float, int] = ([], -math.inf, 0)

    def receive(self, message: list, now_s: float) -> None:
        first = message[0] if message and isinstance(message[0], list) else message
        usable = all(isinstance(n, int | float) and abs(n) < 1e6 for n in first)
        if not usable or len(first) not in (0, 2, 3, 4):
            raise UserError(f"box:i takes ((tlx tly brx bry)), ((x y size)) or (x y), not {first}")
        before, at_s, track = self._newest
        # Negative, so that these tracks never share a number with the segmenter's.
        self._newest = first, now_s, track if before and now_s - at_s < _FRESH_S else track - 1

    def find(self, frame: np.ndarray, box_share: float, now_s: float) -> Found | None:
        numbers, at_s, track = self._newest
        if not numbers or now_s - at_s > _FRESH_S:
            return None
        if len(numbers) == 4:
            box = Box.from_xyxy(*numbers)
        else:
            box = Box.square(numbers[0], numbers[1], round(box_share * len(frame)))
        box = box.intersection(Box(0, 0, *frame.shape[1::-1]))
        return Found(track, box, None, moving=True) if box.area else None
