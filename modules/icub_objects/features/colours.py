"""An object's colours, which networks trained on categories largely ignore."""

import cv2
import numpy as np

from icub_objects.geometry.views import MASK_PX

_BINS = (24, 5, 4)  # hue, saturation, value
_BELL = cv2.getGaussianKernel(MASK_PX, MASK_PX / 4)
_MIDDLE = _BELL @ _BELL.T
_EDGE = np.pad(np.zeros((MASK_PX - 8, MASK_PX - 8), bool), 4, constant_values=True)


def _blur(bins: int, spread: float, circular: bool = False) -> np.ndarray:
    distance = abs(np.arange(bins)[:, None] - np.arange(bins))
    if circular:
        distance = np.minimum(distance, bins - distance)
    kernel = np.exp(-0.5 * (distance / spread) ** 2)
    return kernel / kernel.sum(0)


# A change of light shifts colours, so each pixel spreads into the neighbouring bins.
_HUE_BLUR = _blur(_BINS[0], 0.5, circular=True)
_SHADE_BLUR = np.kron(_blur(_BINS[1], 0.4), _blur(_BINS[2], 0.4))


def colour_histogram(picture: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Take an RGB picture and square weights over it; the result has no particular length."""
    small = cv2.cvtColor(cv2.resize(picture, weights.shape), cv2.COLOR_RGB2HSV_FULL)
    bins = (small.reshape(-1, 3).astype(int) * np.array(_BINS) // 256) @ (
        _BINS[1] * _BINS[2],
        _BINS[2],
        1,
    )
    counts = np.bincount(bins, weights.ravel(), np.prod(_BINS)).reshape(_BINS[0], -1)
    histogram = (_HUE_BLUR @ counts @ _SHADE_BLUR.T).reshape(_BINS)
    greys = histogram[:, 0].sum(0)  # the hue of a grey pixel is noise
    # The cube root lets a small label count beside a large plain body.
    return np.r_[np.cbrt(greys) * _BINS[0] ** (1 / 6), np.cbrt(histogram[:, 1:].ravel())]


def guess_mask(picture: np.ndarray) -> np.ndarray:
    """Weights for a picture with no mask: high in the middle, and on colours rare at the edge."""
    small = cv2.cvtColor(cv2.resize(picture, (MASK_PX, MASK_PX)), cv2.COLOR_RGB2YCrCb)
    bins = (small >> np.array([6, 4, 4])) @ (256, 16, 1)
    at_edge = np.bincount(bins[_EDGE], None, 1024) / _EDGE.sum()
    in_middle = np.bincount(bins.ravel(), _MIDDLE.ravel(), 1024)
    objectness = np.clip(2 * in_middle / (in_middle + at_edge + 1e-6) - 0.8, 0, 1)
    return (_MIDDLE * (0.1 + objectness[bins])).astype(np.float32)
