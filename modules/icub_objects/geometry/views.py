"""What flows through the chain: a frame's views, which gain vectors and then answers."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import cv2
import numpy as np

from icub_objects.geometry.boxes import Box
from icub_objects.geometry.solids import Shape

MAX_CROP_PX = 224  # what most pretrained networks take, so stored crops serve any of them
MASK_PX = 48
_CROP_MARGIN = 1.15


class Answer(NamedTuple):
    best: str
    """The closest taught name, or "" while nothing has been taught."""
    familiarity: float
    """From 0 to 1: how much the view looks like `best`, and like nothing else."""
    known: bool

    @property
    def name(self) -> str:
        """`best`, or "" for "I don't know"."""
        return self.best if self.known else ""


class Progress(NamedTuple):
    """How far a running lesson is."""

    name: str
    views: int
    wanted: int


@dataclass(frozen=True)
class View:
    """One object in one frame."""

    track: int
    box: Box
    crop: np.ndarray
    """(height, width, 3) uint8 RGB, at most MAX_CROP_PX a side."""
    mask: np.ndarray | None = None
    """(MASK_PX, MASK_PX) uint8 over the crop, 255 on the object; None if no outline is known."""
    moving: bool = True
    vector: np.ndarray | None = None
    """(d,) float32 of unit length."""
    answer: Answer | None = None
    shape: Shape | None = None
    rivals: Sequence[tuple[str, float]] = ()
    versions: np.ndarray | None = None
    """(versions, d): the vector, and those of varied copies that a lesson adds."""

    @property
    def rows(self) -> np.ndarray:
        """The vectors to learn from."""
        assert self.vector is not None
        return self.vector[None] if self.versions is None else self.versions

    def with_versions(self, versions: np.ndarray) -> "View":
        return replace(self, vector=versions[0], versions=versions)


@dataclass(frozen=True)
class Sight:
    """All that one frame showed. No views means that nothing was seen."""

    views: list[View] = field(default_factory=list)
    mark: str = ""
    """The last mark asked of the segmenter before this frame was taken."""
    features_id: str = ""
    lesson: Progress | None = None
    frame: str = ""
    """What the views' shapes are measured in: "camera", or the robot's "root"."""


def whole_view(picture: np.ndarray) -> View:
    """The view of a picture that shows one object and little else."""
    return View(0, Box(0, 0, *picture.shape[1::-1]), _limit(picture))


def cut_view(
    frame: np.ndarray, track: int, box: Box, mask: np.ndarray | None = None, moving: bool = True
) -> View:
    """Cut a square around `box`. `mask`, from 0 to 1, covers the frame at any resolution."""
    height, width = frame.shape[:2]
    square = Box.square(*box.centre, round(max(box.w, box.h) * _CROP_MARGIN))
    left, top, right, bottom = square.intersection(Box(0, 0, width, height)).xyxy
    beyond = (top - square.y, square.xyxy[3] - bottom, left - square.x, square.xyxy[2] - right)
    crop = cv2.copyMakeBorder(frame[top:bottom, left:right], *beyond, cv2.BORDER_REPLICATE)
    if mask is not None:
        cells_per_px = np.array(mask.shape[::-1]) / (width, height)
        step = cells_per_px * square.w / MASK_PX
        crop_to_mask = np.c_[np.diag(step), cells_per_px * square[:2] + step / 2 - 0.5]
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        mask = cv2.warpAffine(mask, crop_to_mask, (MASK_PX, MASK_PX), flags=flags)
        mask = cv2.convertScaleAbs(mask, alpha=255)
    return View(track, box, _limit(crop), mask, moving)


def _limit(picture: np.ndarray) -> np.ndarray:
    scale = MAX_CROP_PX / max(picture.shape[:2])
    if scale >= 1:
        return picture
    size_wh = [max(1, round(side * scale)) for side in picture.shape[1::-1]]
    # Area averaging is slow, and needed only where a bilinear step would skip pixels.
    method = cv2.INTER_AREA if scale < 0.5 else cv2.INTER_LINEAR
    return cv2.resize(picture, size_wh, interpolation=method)
