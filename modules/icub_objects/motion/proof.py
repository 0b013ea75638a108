"""Checking that a region really moves on its own, before it is taken for a shown object."""

import cv2
import numpy as np

_LEAST_SHIFT_PX = 0.6
_PARALLAX = 0.04  # share of the camera's own shift that depth and lens can leave unexplained


def moves_alone(
    now: np.ndarray, before: np.ndarray, region: np.ndarray, person: np.ndarray
) -> bool:
    """Whether corners in `region` moved unlike those of the room, between two grey pictures.

    The dense flow that feeds the network is too coarse for this in a plain room or a quick turn.
    """
    before = cv2.convertScaleAbs(before, alpha=float((now.mean() + 1) / (before.mean() + 1)))
    inside = cv2.dilate(region.view(np.uint8), np.ones((3, 3), np.uint8))
    outside = 1 - cv2.dilate((region | person).view(np.uint8), np.ones((9, 9), np.uint8))
    own, own_before = _track(now, before, inside, 24)
    room, room_before = _track(now, before, outside, 80)
    followed = ~np.isnan(room_before[:, 0])
    camera: np.ndarray = np.eye(3)  # nothing shows that a camera before a bare wall has moved
    scatter_px = 0.0
    if len(room) >= 8:
        if followed.sum() < max(6, 0.4 * len(room)):
            return False
        camera, _ = cv2.findHomography(room[followed], room_before[followed], cv2.RANSAC, 0.7)
        if camera is None:
            return False
        scatter_px = np.median(_distances(_moved(room, camera), room_before)[followed])
    if len(own) == 0:
        return False
    expected = _moved(own, camera)
    was_in_view = ((expected > 5) & (expected < np.subtract(now.shape[::-1], 5))).all(1)
    limit_px = _LEAST_SHIFT_PX + 3 * scatter_px + _PARALLAX * _distances(expected, own)
    # A corner that was lost, as on a thing that turns, counts too: the room's were not.
    strayed = ~(_distances(expected, own_before) < limit_px)
    return bool((strayed & was_in_view).mean() >= 0.5)


def _track(
    now: np.ndarray, before: np.ndarray, where: np.ndarray, most: int
) -> tuple[np.ndarray, np.ndarray]:
    """Corners, (n, 2), and where each was before; NaN where it cannot be followed both ways."""
    corners = cv2.goodFeaturesToTrack(now, most, 0.02, 4, mask=where)
    if corners is None:
        return np.empty((0, 2)), np.empty((0, 2))
    there, found, _ = cv2.calcOpticalFlowPyrLK(now, before, corners, None, winSize=(9, 9))  # type: ignore[call-overload]
    back, _, _ = cv2.calcOpticalFlowPyrLK(before, now, there, None, winSize=(9, 9))  # type: ignore[call-overload]
    there[(found[:, 0] == 0) | (_distances(back[:, 0], corners[:, 0]) > 0.7)] = np.nan
    return corners[:, 0], there[:, 0]


def _moved(points: np.ndarray, homography: np.ndarray) -> np.ndarray:
    return cv2.perspectiveTransform(points[None], homography)[0]


def _distances(points: np.ndarray, others: np.ndarray) -> np.ndarray:
    return np.linalg.norm(points - others, axis=1)
