"""A view's vector: feature maps and colours, pooled over the object."""

from dataclasses import replace

import cv2
import numpy as np

from icub_objects.features.colours import colour_histogram, guess_mask
from icub_objects.features.settings import ExtractorSettings
from icub_objects.geometry.views import Sight, View, whole_view
from icub_objects.networks.runtime import Network

# Part of the features id. Raise it with any change to the vectors, so that memories re-learn.
_RECIPE = 1

# Shares of the squared length, chosen on held-back parts of the teaching sessions.
_LAST_MAP_SHARE, _EARLIER_MAPS_SHARE, _TEXTURE_SHARE, _COLOUR_SHARE = 0.3, 0.26, 0.16, 0.28
_TEXTURE_CHANNELS = 32  # their products grow as the square, and learning as the square of that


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
        if view.mask is None:
            weights = guess_mask(picture)
            wide_weights = weights + weights.mean()  # a guess may miss the outline, so look around
        else:
            weights = wide_weights = view.mask + np.float32(0.01)
        maps = [batch[0] for batch in self._network(picture[None])]
        *earlier, last = (np.matmul(*_cells(one, wide_weights)) for one in maps)
        parts = [(pooled, _EARLIER_MAPS_SHARE / len(earlier)) for pooled in earlier]
        parts += [
            (_signed_root(last), _LAST_MAP_SHARE),
            (_signed_root(_covariance(maps[-3:][0][:_TEXTURE_CHANNELS], weights)), _TEXTURE_SHARE),
            (colour_histogram(picture, weights), _COLOUR_SHARE),
        ]
        return _unit(np.concatenate([_unit(part) * share**0.5 for part, share in parts]))

    def describe_sight(self, sight: Sight) -> Sight:
        views = [replace(view, vector=self.describe(view)) for view in sight.views]
        return replace(sight, views=views, features_id=self.features_id)


def _unit(vector: np.ndarray) -> np.ndarray:
    return (vector / (np.linalg.norm(vector) + 1e-12)).astype(np.float32)


def _signed_root(vector: np.ndarray) -> np.ndarray:
    return np.sign(vector) * np.sqrt(np.abs(vector))


def _cells(maps: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The maps as (channels, cells), and each cell's share of the object."""
    shares = cv2.resize(weights, maps.shape[:0:-1], interpolation=cv2.INTER_AREA).ravel()
    return maps.reshape(len(maps), -1), shares / shares.sum()


def _covariance(maps: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Which channels fire together on the object: its texture, whatever its pose."""
    values, shares = _cells(maps, weights)
    centred = values - (values @ shares)[:, None]
    return ((centred * shares) @ centred.T)[np.tri(len(maps), dtype=bool)]
