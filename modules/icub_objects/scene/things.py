"""Which of a frame's objects are things on the table, and not the robot's own hands."""

from collections.abc import Sequence

import numpy as np

from icub_objects.geometry.solids import Shape

_HAND_M = 0.07
_LEVEL = np.cos(np.radians(30))


def is_on_the_table(shape: Shape, hands_m: Sequence[np.ndarray], upright: bool) -> bool:
    """`upright` says that z is up, so that what hangs on a wall can be left out."""
    at_a_hand = any(np.linalg.norm(shape.solid.centre_m - hand) < _HAND_M for hand in hands_m)
    on_a_wall = upright and (shape.support is None or shape.support[2] < _LEVEL)
    return not (shape.reaches_in or at_a_hand or on_a_wall)
