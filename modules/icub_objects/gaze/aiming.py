"""The joint angles that bring a point before the left eye."""

import numpy as np

from icub_objects.geometry.head import eye_poses, transformed

PITCH, YAW, TILT = JOINTS = [0, 2, 3]


def offset_deg(
    head: str, head_deg: np.ndarray, torso_deg: np.ndarray, point_m: np.ndarray
) -> np.ndarray:
    """How far a point of the root frame is above, and to the left of, the eye's axis."""
    x, y, z = transformed(np.linalg.inv(eye_poses(head, head_deg, torso_deg)[0]), point_m)
    return np.degrees([np.arctan2(-y, np.hypot(x, z)), np.arctan2(-x, z)])


def aim(
    head: str,
    head_deg: np.ndarray,
    torso_deg: np.ndarray,
    point_m: np.ndarray,
    limits_deg: np.ndarray,
) -> np.ndarray:
    """All six angles. The neck turns, and the eyes tilt only where it can go no further.

    `limits_deg` has a row of least and most for each of JOINTS.
    """
    angles = head_deg.copy()
    for _ in range(6):
        up, left = offset_deg(head, angles, torso_deg, point_m)
        elevation = angles[PITCH] + angles[TILT] + up
        angles[PITCH] = np.clip(elevation, *limits_deg[0])
        angles[YAW] = np.clip(angles[YAW] + left, *limits_deg[1])
        angles[TILT] = np.clip(elevation - angles[PITCH], *limits_deg[2])
    return angles
