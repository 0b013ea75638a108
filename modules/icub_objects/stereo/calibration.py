"""The eyes' calibration, as stereoCalib writes it to icubEyes.ini."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import cv2
import numpy as np

from icub_objects.errors import UserError
from icub_objects.geometry.head import Joints, eye_in_skull, eye_poses

_BASELINE_M = 0.05, 0.09
_MOST_TWIST_DEG = 15


@dataclass(frozen=True)
class Eye:
    size_px: tuple[int, int]
    matrix: np.ndarray
    distortion: np.ndarray

    @classmethod
    def of(cls, values: dict[str, list[float]]) -> Self:
        w, h, fx, fy, cx, cy = (values[key][0] for key in ("w", "h", "fx", "fy", "cx", "cy"))
        if not (0.3 * w < fx < 4 * w and 0.8 * fx < fy < 1.25 * fx):
            raise ValueError(f"fx {fx:g} and fy {fy:g} do not suit a width of {w:g}")
        if not (0.3 * w < cx < 0.7 * w and 0.3 * h < cy < 0.7 * h):
            raise ValueError(f"cx {cx:g} and cy {cy:g} are far from the middle of {w:g}x{h:g}")
        distortion = np.array([values.get(key, [0])[0] for key in ("k1", "k2", "p1", "p2")], float)
        if abs(distortion).max() > 2:
            raise ValueError(f"the distortion {distortion} is beyond any lens's")
        return cls((int(w), int(h)), np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]]), distortion)

    def for_size(self, width: int, height: int) -> "Eye":
        scale = width / self.size_px[0]
        if abs(height - scale * self.size_px[1]) > 1:
            raise UserError(
                "the calibration is for {}x{}, but pictures are {}x{}".format(
                    *self.size_px, width, height
                )
            )
        return replace(self, size_px=(width, height), matrix=self.matrix * [[scale], [scale], [1]])


@dataclass(frozen=True)
class Calibration:
    left: Eye
    right: Eye
    measured: tuple[np.ndarray, np.ndarray, np.ndarray] | None = None
    """From the left eye to the right, and each eye's pose in the skull when that was measured."""

    @classmethod
    def read(cls, path: Path) -> Self:
        groups: dict[str, dict[str, list[float]]] = {}
        group = groups[""] = {}
        for line in path.read_text("utf-8-sig", "replace").splitlines():
            key, *words = re.split(r"[\s(),=]+", re.split("//|#", line)[0].strip())
            if key.startswith("["):
                group = groups.setdefault(key.strip("[]"), {})
            else:
                group[key] = [
                    float(word)
                    for word in words
                    if re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", word, re.I)
                ]
        try:
            eyes = [Eye.of(groups[f"CAMERA_CALIBRATION_{side}"]) for side in ("LEFT", "RIGHT")]
            stereo = groups.get("STEREO_DISPARITY", {})
            return cls(eyes[0], eyes[1], _measured(stereo) if "HN" in stereo else None)
        except LookupError as error:
            raise UserError(f"{path} is no calibration of the eyes: {error} is missing") from error
        except ValueError as error:
            raise UserError(f"{path} is implausible, so run stereoCalib again: {error}") from error

    def left_to_right(self, head: str, head_deg: Joints, torso_deg: Joints) -> np.ndarray:
        left, right = eye_poses(head, head_deg, torso_deg)
        if self.measured is None:
            return np.linalg.inv(right) @ left
        tilt, version, vergence = head_deg[3:]
        left, right = (eye_in_skull(side, tilt, version - side * vergence / 2) for side in (-1, 1))
        between, left_then, right_then = self.measured
        return np.linalg.inv(right) @ right_then @ between @ np.linalg.inv(left_then) @ left


def _measured(values: dict[str, list[float]]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    if len(values["HN"]) != 16:
        raise ValueError("HN must have 16 numbers")
    between = np.reshape(values["HN"], (4, 4))
    left, right = (
        eye_in_skull(side, *np.degrees(values.get(key, [0] * 8))[[6, 7]])
        for side, key in ((-1, "QL"), (1, "QR"))
    )
    if not (_BASELINE_M[0] < -between[0, 3] <= np.linalg.norm(between[:3, 3]) < _BASELINE_M[1]):
        raise ValueError(
            f"HN puts the left eye at {between[:3, 3]} m, and an iCub's is at x = -0.068"
        )
    twist = (right @ between @ np.linalg.inv(left))[:3, :3]
    is_rotation = np.allclose(twist @ twist.T, np.eye(3), atol=0.01)
    if (
        not is_rotation
        or np.degrees(np.linalg.norm(cv2.Rodrigues(twist.copy())[0])) > _MOST_TWIST_DEG
    ):
        raise ValueError("HN does not turn the eyes as QL and QR say that they were")
    return between, left, right
