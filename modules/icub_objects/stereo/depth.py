"""Depth on the left eye's own pixels, from two pictures and the pose between the eyes."""

from typing import NamedTuple

import cv2
import numpy as np

from icub_objects.errors import UserError
from icub_objects.geometry.clouds import Intrinsics
from icub_objects.stereo.calibration import Eye
from icub_objects.stereo.matching import disparity_of

_NEAREST_M, _FURTHEST_M = 0.19, 4.0
_MATCHED_WIDTH_PX = 400  # at most: the matcher's cost grows with the cube of the width
_NO_DISTORTION = np.zeros(4)


class Depth(NamedTuple):
    colour: np.ndarray
    """The left picture, undistorted."""
    depth_m: np.ndarray
    """0 where there is no reading."""
    camera: Intrinsics
    baseline_m: float

    def range_m(self, u: int, v: int) -> float:
        """From the left eye to what a pixel shows."""
        if not (0 <= u < self.depth_m.shape[1] and 0 <= v < len(self.depth_m)):
            raise UserError(f"{u} {v} is outside the picture")
        around = self.camera.cloud(self.depth_m).points_m[
            max(0, v - 2) : v + 3, max(0, u - 2) : u + 3
        ]
        ranges = np.linalg.norm(around, axis=-1)
        if not np.isfinite(ranges).any():
            raise UserError(f"there is no depth at {u} {v}; choose a point with some texture")
        return float(np.nanmedian(ranges))

    def vergence_error_deg(self, u: int, v: int, true_m: float) -> float:
        """How much more the eyes must be verging than was assumed, if a point is that far away."""
        if not _NEAREST_M < true_m < _FURTHEST_M:
            raise UserError(f"the distance must be from {_NEAREST_M} to {_FURTHEST_M} metres")
        ray = np.array(
            [(u - self.camera.cx) / self.camera.fx, (v - self.camera.cy) / self.camera.fy, 1]
        )
        disparity = self.baseline_m * np.linalg.norm(ray) * (1 / true_m - 1 / self.range_m(u, v))
        return float(np.degrees(disparity / (1 + ray[0] ** 2)))


def depth_of(
    pictures: list[np.ndarray], eyes: list[Eye], left_to_right: np.ndarray, raw: bool
) -> Depth:
    """`raw` pictures still have the lenses' distortion."""
    height, width = pictures[0].shape[:2]
    if pictures[1].shape != pictures[0].shape:
        raise UserError("the two eyes' pictures differ in size")
    eyes = [eye.for_size(width, height) for eye in eyes]
    if raw:
        pictures = [
            cv2.undistort(p, e.matrix, e.distortion) for p, e in zip(pictures, eyes, strict=True)
        ]
    colour, camera, shrink = pictures[0], eyes[0].matrix, -(-width // _MATCHED_WIDTH_PX)
    size = width // shrink, height // shrink
    small = [cv2.resize(picture, size, interpolation=cv2.INTER_AREA) for picture in pictures]
    matrices = [eye.for_size(*size).matrix for eye in eyes]
    rotation, offset = left_to_right[:3, :3].copy(), left_to_right[:3, 3:].copy()
    # Each picture keeps its own centre, or verged eyes would push most of it out of the frame.
    *turns, first, second = cv2.stereoRectify(
        matrices[0], _NO_DISTORTION, matrices[1], _NO_DISTORTION, size, rotation, offset, flags=0
    )[:4]
    warps = [
        projection[:, :3] @ turn @ np.linalg.inv(matrix)
        for projection, turn, matrix in zip((first, second), turns, matrices, strict=True)
    ]
    left, right = (
        cv2.warpPerspective(p, w, size, borderMode=cv2.BORDER_REPLICATE)
        for p, w in zip(small, warps, strict=True)
    )
    baseline_m, at_infinity = float(np.linalg.norm(offset)), first[0, 2] - second[0, 2]
    product = first[0, 0] * baseline_m
    disparity = disparity_of(
        left, _levelled(left, right), int(at_infinity) - 1, int(at_infinity + product / _NEAREST_M)
    )

    back = first[:, :3] @ turns[0] @ np.linalg.inv(camera)
    flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
    disparity = cv2.warpPerspective(
        np.nan_to_num(disparity - at_infinity).astype(np.float32),
        back,
        (width, height),
        flags=flags,
    )
    # The third row of `back` gives rectified depth per unit of the left eye's own.
    stretch = back[2, 0] * np.arange(width) + (back[2, 1] * np.arange(height) + back[2, 2])[:, None]
    depth_m = np.where(
        disparity > product / _FURTHEST_M, product / disparity.clip(1e-3) / stretch, 0
    )
    intrinsics = Intrinsics(camera[0, 0], camera[1, 1], camera[0, 2], camera[1, 2])
    return Depth(colour, depth_m.astype(np.float32), intrinsics, baseline_m)


def _levelled(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The right picture, moved up or down to meet the left: real eyes have play in their joints."""
    orb = cv2.ORB.create(250, nlevels=1, edgeThreshold=16)
    (here, these), (there, those) = (
        orb.detectAndCompute(picture, None) for picture in (left, right)
    )
    if min(len(here), len(there)) < 20:
        return right
    matches = cv2.BFMatcher(cv2.NORM_HAMMING, True).match(these, those)
    rises = np.array([here[m.queryIdx].pt[1] - there[m.trainIdx].pt[1] for m in matches])
    agreeing = rises[abs(rises - np.median(rises)) <= 1]
    if len(agreeing) < max(20, len(rises) / 2) or not 0.6 < abs(agreeing.mean()) < len(left) / 15:
        return right
    shift = np.array([[1, 0, 0], [0, 1, agreeing.mean()]])
    return cv2.warpAffine(right, shift, right.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
