"""A view's vector: feature maps and colours, pooled over the object."""

import zlib
from dataclasses import replace
from functools import cached_property

import cv2
import numpy as np

from icub_objects.features import framing, outline
from icub_objects.features.colours import colour_histogram
from icub_objects.features.framing import Variation
from icub_objects.features.settings import ExtractorSettings
from icub_objects.geometry.views import MASK_PX, Sight, View
from icub_objects.networks.runtime import Network

# Part of the features id. Raise it with any change to the vectors, so that memories re-learn.
_RECIPE = 2

# Shares of the squared length, chosen on held-back parts of the teaching sessions.
_LAST_MAP_SHARE, _EARLIER_MAPS_SHARE, _TEXTURES_SHARE, _COLOUR_SHARE = 0.22, 0.15, 0.41, 0.22
_TEXTURE_CHANNELS = 26  # their products grow as the square, and learning as the square of that

type Parts = list[np.ndarray]


class Extractor:
    """Describes views with a pretrained network."""

    def __init__(self, settings: ExtractorSettings) -> None:
        self._side_px = settings.side_px
        self._network = Network(settings.fetch(), settings.device)
        self._shares_outline_maps = settings.fetch() == outline.BACKBONE.fetch()
        self.device = self._network.device
        self.features_id = f"{self._network.metadata['weights'][:16]}-{self._side_px}-{_RECIPE}"
        """Equal for two extractors exactly when their vectors can be mixed."""
        blank = np.zeros((self._side_px, self._side_px, 3), np.uint8)
        self.size = len(_joined(self._parts(blank, np.ones((MASK_PX, MASK_PX), np.float32))))

    @cached_property
    def _outliner(self) -> outline.Outliner:
        return outline.Outliner()

    def describe(self, view: View) -> np.ndarray:
        """The (d,) float32 vector, of unit length."""
        return self._describe(view, [Variation()])[0]

    def versions(self, view: View) -> np.ndarray:
        """(versions, d): the vector, then those of relit and turned copies, to teach with."""
        seed = zlib.crc32(view.crop.tobytes())
        return self._describe(view, [Variation(), *framing.variations(seed)])

    def describe_sight(self, sight: Sight) -> Sight:
        views = [replace(view, vector=self.describe(view)) for view in sight.views]
        return replace(sight, views=views, features_id=self.features_id)

    def _describe(self, view: View, variations: list[Variation]) -> np.ndarray:
        def alone(mask: np.ndarray, variation: Variation) -> Parts:
            return self._parts(*framing.alone(view.crop, mask, self._side_px, variation))

        if view.mask is not None:
            return np.array([_joined(alone(view.mask / np.float32(255), v)) for v in variations])
        # A found outline can be wrong, so the picture as it is has a say as well.
        mask, maps = self._outliner(view.crop)
        picture, weights = cv2.resize(view.crop, (self._side_px,) * 2), framing.widened(mask)
        whole = self._parts(picture, weights, maps if self._shares_outline_maps else None)
        say, vectors = min(0.6, 0.15 + framing.doubt_of(mask)), []
        for variation in variations:
            whole[-1] = _unit(colour_histogram(variation.lit(picture), weights))
            pairs = zip(alone(mask, variation), whole, strict=True)
            vectors.append(_joined([(1 - say) * own + say * other for own, other in pairs]))
        return np.array(vectors)

    def _parts(self, picture: np.ndarray, weights: np.ndarray, maps: Parts | None = None) -> Parts:
        """The earlier maps' means, their textures, the last map's mean, and the colours."""
        *earlier, last = (
            _cells(batch[0], weights) for batch in maps or self._network(picture[None])
        )
        parts = [values @ shares for values, shares in earlier]
        parts += [_signed_root(_covariance(v[:_TEXTURE_CHANNELS], shares)) for v, shares in earlier]
        parts += [_signed_root(np.matmul(*last)), colour_histogram(picture, weights)]
        return [_unit(part) for part in parts]


def _joined(parts: Parts) -> np.ndarray:
    earlier = len(parts) // 2 - 1
    shares = np.repeat([_EARLIER_MAPS_SHARE, _TEXTURES_SHARE], earlier) / max(1, earlier)
    pairs = zip(parts, [*shares, _LAST_MAP_SHARE, _COLOUR_SHARE], strict=True)
    return _unit(np.concatenate([_unit(part) * share**0.5 for part, share in pairs]))


def _unit(vector: np.ndarray) -> np.ndarray:
    return (vector / (np.linalg.norm(vector) + 1e-12)).astype(np.float32)


def _signed_root(vector: np.ndarray) -> np.ndarray:
    return np.sign(vector) * np.sqrt(np.abs(vector))


def _cells(maps: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The maps as (channels, cells), and each cell's share of the object."""
    shares = cv2.resize(weights, maps.shape[:0:-1], interpolation=cv2.INTER_AREA).ravel()
    return maps.reshape(len(maps), -1), shares / shares.sum()


def _covariance(values: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Which channels fire together on the object: its texture, whatever its pose."""
    centred = values - (values @ shares)[:, None]
    return ((centred * shares) @ centred.T)[np.tri(len(values), dtype=bool)]
