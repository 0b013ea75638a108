"""An object's colours, which networks trained on categories largely ignore."""

import cv2
import numpy as np

_BINS = (24, 5, 4)  # hue, saturation, value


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
