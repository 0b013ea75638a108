"""A view's vector: feature maps and colours, pooled over the object."""

from dataclasses import replace

import cv2
import numpy as np

from icub_objects.features.settings import ExtractorSettings
from icub_objects.geometry.views import MASK_PX, Sight, View, whole_view
from icub_objects.networks.runtime import Network

# Part of the features id. Raise it with any change to the vectors, so that memories re-learn.
_RECIPE = 1

# Shares of the squared length, chosen on held-back parts of the teaching sessions.
_LAST_MAP_SHARE, _EARLIER_MAPS_SHARE, _COLOUR_SHARE = 0.35, 0.35, 0.3
_HUES, _SATURATIONS, _VALUES = 32, 6, 8
_BELL = cv2.getGaussianKernel(MASK_PX, MASK_PX / 4, cv2.CV_32F)
_CENTRE_WEIGHTS = _BELL @ _BELL.T


class Extractor:
    """Describes views with a pretrained network."""

    def __init__(self, settings: ExtractorSettings) -> None:
        self._side_px = settings.side_px
        self._network = Network(settings.fetch(), settings.device)
        self.device = self._network.device
        self.features_id = f"{self._network.metadata['weights'][:16]}-{self._side_px}-{_RECIPE}"
        """Equal for two extractors exactly when their vectors can be mixed."""
        self.size = len(self.describe(whole_view(np.zeros((1, 1, 3), np.uint8))))

    def describe(self, view: View) -> np.ndarray:
        """The (d,) float32 vector, of unit length."""
        picture = cv2.resize(view.crop, (self._side_px, self._side_px))
        weights = _CENTRE_WEIGHTS if view.mask is None else view.mask + np.float32(0.01)
        *earlier, last = (_pool(maps[0], weights) for maps in self._network(picture[None]))
        parts = [(np.sign(last) * np.sqrt(np.abs(last)), _LAST_MAP_SHARE)]
        parts += [(pooled, _EARLIER_MAPS_SHARE / len(earlier)) for pooled in earlier]
        parts += [(_colours(picture, weights), _COLOUR_SHARE)]
        return _unit(np.concatenate([_unit(part) * share**0.5 for part, share in parts]))

    def describe_sight(self, sight: Sight) -> Sight:
        views = [replace(view, vector=self.describe(view)) for view in sight.views]
        return replace(sight, views=views, features_id=self.features_id)


def _unit(vector: np.ndarray) -> np.ndarray:
    return (vector / (np.linalg.norm(vector) + 1e-12)).astype(np.float32)


def _pool(maps: np.ndarray, weights: np.ndarray) -> np.ndarray:
    cells = cv2.resize(weights, maps.shape[:0:-1], interpolation=cv2.INTER_AREA)
    return maps.reshape(len(maps), -1) @ cells.ravel()


def _colours(picture: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The square root of a histogram of hue and saturation, and of one of brightness."""
    small = cv2.resize(picture, (MASK_PX, MASK_PX))
    pixels = cv2.cvtColor(small, cv2.COLOR_RGB2HSV_FULL).reshape(-1, 3).astype(np.intp)
    hue, saturation, value = (pixels * (_HUES, _SATURATIONS, _VALUES) >> 8).T
    tints = np.bincount(hue * _SATURATIONS + saturation, weights.ravel(), _HUES * _SATURATIONS)
    return np.sqrt(np.r_[tints, 0.3 * np.bincount(value, weights.ravel(), _VALUES)])
