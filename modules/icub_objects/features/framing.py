"""Preparing what the network sees: the object alone, centred, and in varied light and poses."""

from typing import NamedTuple

import cv2
import numpy as np

from icub_objects.geometry.views import MASK_PX

_GREY = 120
_CELLS = (np.arange(MASK_PX) + 0.5) / MASK_PX
_BELL = np.outer(*[np.exp(-0.5 * ((_CELLS - 0.5) / 0.275) ** 2)] * 2).astype(np.float32)


class Variation(NamedTuple):
    gains: np.ndarray = np.ones(3)
    warp: np.ndarray = np.eye(2)

    def lit(self, picture: np.ndarray) -> np.ndarray:
        return picture if (self.gains == 1).all() else cv2.transform(picture, np.diag(self.gains))


def variations(seed: int) -> list[Variation]:
    """In warmer light and mirrored; in cooler light; turned any way and foreshortened."""
    rng, found = np.random.default_rng(seed), []
    for warmth, turn_deg, mirror in ((0.12, 25, -1), (-0.12, 25, 1), (0, 180, 1)):
        tint, exposure, green, turn, size = rng.uniform(-1, 1, 5)
        stops = np.array([1, 0, -1.2]) * warmth * (1 + 0.6 * tint) + (0, 0.03 * green, 0)
        stretch = np.full(2, 1 + 0.15 * size) if warmth else np.array([1, 1 + 0.25 * size])
        rotation = cv2.getRotationMatrix2D((0, 0), turn_deg * turn, 1)[:, :2]
        found.append(
            Variation(np.exp(stops + 0.2 * exposure - 0.05), rotation * stretch * (mirror, 1))
        )
    return found


def alone(
    crop: np.ndarray, mask: np.ndarray, side_px: int, variation: Variation
) -> tuple[np.ndarray, np.ndarray]:
    """The object on grey, filling the picture, and its mask there. Masks are from 0 to 1."""
    moments = cv2.moments(mask + np.float32(1e-4))
    centre = (np.array([moments["m10"], moments["m01"]]) / moments["m00"] + 0.5) / MASK_PX
    across, down, both = (moments[key] / moments["m00"] for key in ("mu20", "mu02", "mu11"))
    longest = np.sqrt((across + down) / 2 + np.hypot((across - down) / 2, both)) / MASK_PX
    warp = np.clip(4.4 * longest, 0.35, 1.1) * variation.warp

    def warped(source: np.ndarray, border: int) -> np.ndarray:
        size = np.array(source.shape[1::-1])
        corner = size * (centre + warp @ np.full(2, 0.5 / side_px - 0.5)) - 0.5
        matrix = np.c_[size[:, None] * warp / side_px, corner]
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(source, matrix, (side_px, side_px), flags=flags, borderMode=border)

    picture, share = (
        variation.lit(warped(crop, cv2.BORDER_REPLICATE)),
        warped(mask, cv2.BORDER_CONSTANT),
    )
    picture = cv2.blendLinear(picture, np.full_like(picture, _GREY), share, 1 - share)
    return picture, cv2.resize(share, (MASK_PX, MASK_PX)) + np.float32(1e-4)


def doubt_of(mask: np.ndarray) -> float:
    """Near 0 for a crisp outline, and towards 1 for a vague or empty one, as of a heap of fruit."""
    return float(((mask * (1 - mask)).sum() + 30) / (mask.sum() + 30))


def widened(mask: np.ndarray) -> np.ndarray:
    """The more an outline is in doubt, the more of the picture's middle counts too."""
    blurred = cv2.GaussianBlur(mask, (0, 0), 3.6)
    around = (1.3 * blurred / (blurred.max() + 1e-6) + _BELL).clip(0, 1)
    return np.maximum(
        mask, around * np.float32(np.clip(5 * (doubt_of(mask) - 0.18), 0, 1))
    ) + np.float32(1e-4)
