"""Cutting views out of pictures."""

import cv2
import numpy as np

from icub_objects.geometry.boxes import Box
from icub_objects.geometry.views import MASK_PX, View

MAX_CROP_PX = 224  # what most pretrained networks take, so stored crops serve any of them

_CROP_MARGIN = 1.15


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
