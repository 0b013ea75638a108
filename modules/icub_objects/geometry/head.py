"""Where the iCub's eyes are. A pose is a 4x4 matrix from a camera's frame to the root frame.

Root: x backwards, y right, z up. Joints are in degrees, in the order of the control boards: torso
yaw, roll, pitch; neck pitch, roll, yaw; eye tilt, version, vergence.
"""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from icub_objects.errors import UserError

type Joints = Sequence[float] | np.ndarray

# Denavit-Hartenberg a and d, in metres, from the waist to the neck's yaw.
_V1 = (0.032, 0, 0.00231, 0.033, 0, -0.054), (0, -0.0055, -0.1933, 0, 0.001, 0.0825)
_V2 = (0.032, 0, 0, 0.0095, 0, -0.0509), (0, -0.0055, -0.2233, 0, 0, 0.08205)
_TWISTS, _OFFSETS = (90, 90, -90, 90, -90, -90), (0, -90, -90, 90, -90, 90)
_WAIST = np.array([[0, -1, 0, 0], [0, 0, -1, 0], [1, 0, 0, 0], [0, 0, 0, 1.0]])
_HALF_BASELINE_M = 0.034


def _link(a: float, d: float, twist_deg: float, angle_deg: float) -> np.ndarray:
    (c, cos), (s, sin) = (f(np.radians([angle_deg, twist_deg])) for f in (np.cos, np.sin))
    return np.array(
        [
            [c, -s * cos, s * sin, a * c],
            [s, c * cos, -c * sin, a * s],
            [0, sin, cos, d],
            [0, 0, 0, 1],
        ]
    )


def joints(message: list, count: int, part: str) -> np.ndarray:
    """A control board's `state:o`."""
    numbers = [value for value in message if isinstance(value, int | float)]
    if len(numbers) != count or not np.isfinite(numbers).all():
        raise UserError(f"the {part}'s state must be {count} angles in degrees")
    return np.array(numbers, float)


def _skull(head: str, neck_deg: Joints, torso_deg: Joints) -> np.ndarray:
    angles = np.add([*torso_deg[::-1], *neck_deg[:3]], _OFFSETS)
    return reduce(np.matmul, map(_link, *(_V2 if head == "v2" else _V1), _TWISTS, angles), _WAIST)


def eye_in_skull(side: int, tilt_deg: float, pan_deg: float) -> np.ndarray:
    """`side` is -1 for the left eye, 1 for the right and 0 for the point between them."""
    return _link(0, side * _HALF_BASELINE_M, -90, tilt_deg) @ _link(0, 0, 90, pan_deg - 90)


def head_pose(head: str, head_deg: Joints, torso_deg: Joints = (0, 0, 0)) -> np.ndarray:
    """Of a camera between the eyes that looks ahead and is fixed to the skull."""
    return _skull(head, head_deg, torso_deg) @ eye_in_skull(0, 0, 0)


def eye_poses(head: str, head_deg: Joints, torso_deg: Joints = (0, 0, 0)) -> list[np.ndarray]:
    """The left eye's and the right eye's."""
    tilt, version, vergence = head_deg[3:]
    skull = _skull(head, head_deg, torso_deg)
    poses = [skull @ eye_in_skull(side, tilt, version - side * vergence / 2) for side in (-1, 1)]
    for pose in poses if head == "icub-sim" else []:
        # The simulator draws from the right place in the right direction, but makes up the roll.
        right = np.cross(pose[:3, 2], (0, -pose[2, 0], 1))
        pose[:3, 0] = right / np.linalg.norm(right)
        pose[:3, 1] = np.cross(pose[:3, 2], pose[:3, 0])
    return poses


def transformed(pose: np.ndarray, points_m: np.ndarray) -> np.ndarray:
    return points_m @ pose[:3, :3].T + pose[:3, 3]
