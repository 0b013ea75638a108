"""featureExtractor."""

import time
from dataclasses import replace

import numpy as np
import yarp

from icub_objects.features.extractor import Extractor
from icub_objects.features.settings import ExtractorSettings
from icub_objects.geometry.crops import whole_view
from icub_objects.geometry.views import Sight
from icub_objects.ports.commands import command
from icub_objects.ports.messages import pack_array, pack_sight, unpack_sight
from icub_objects.ports.module import Module, yield_to_frames

_RESTING_S = 0.15


class FeatureExtractor(Module[ExtractorSettings]):
    def start(self) -> None:
        self._extractor = Extractor(self.settings)
        self._last, self._last_at = Sight(), 0.0
        self.listen("views:i", self._on_views)
        self.listen("img:i", self._on_crop)
        self._table: tuple[list, list] = [], []
        self.listen("table:i", self._on_table)

    def _on_table(self, message: list, stamp: yarp.Stamp) -> None:
        yield_to_frames(10)
        if message != self._table[0]:  # a still scene is sent again and again
            self._table = message, pack_sight(self._extractor.describe_sight(unpack_sight(message)))
        self.send("table:o", stamp, lambda: self._table[1])

    def _on_views(self, message: list, stamp: yarp.Stamp) -> None:
        if any(map(self.connected, ("views:o", "code:o", "img:o"))):
            sight = self._described(unpack_sight(message))
            self.send("views:o", stamp, lambda: pack_sight(sight))
            self._send_code(sight, stamp)

    def _described(self, sight: Sight) -> Sight:
        """A thing that lies still keeps its vector for a few frames."""
        last, now = self._last, time.monotonic()
        places = [[(v.track, v.moving) for v in each.views] for each in (sight, last)]
        resting = sight.views and not any(view.moving for view in sight.views)
        if resting and places[0] == places[1] and now - self._last_at < _RESTING_S:
            pairs = zip(sight.views, last.views, strict=True)
            views = [replace(view, vector=before.vector) for view, before in pairs]
            return replace(sight, views=views, features_id=last.features_id)
        self._last, self._last_at = self._extractor.describe_sight(sight), now
        return self._last

    def _on_crop(self, crop: np.ndarray, stamp: yarp.Stamp) -> None:
        self._send_code(self._extractor.describe_sight(Sight([whole_view(crop)])), stamp)

    def _send_code(self, sight: Sight, stamp: yarp.Stamp) -> None:
        if sight.views:
            self.send("code:o", stamp, lambda: sight.views[0].vector)
            self.send("img:o", stamp, lambda: sight.views[0].crop)

    def details(self) -> dict[str, object]:
        return {"features": self._extractor.features_id, "device": self._extractor.device}

    @command
    def features(self) -> list:
        """Reply with the features id and the length of a vector."""
        return [self._extractor.features_id, self._extractor.size]

    @command
    def describe(self, views: list) -> list:
        """Reply with the features id and the packed vector of each view."""
        vectors = map(self._extractor.describe, unpack_sight(views).views)
        return [self._extractor.features_id, *map(pack_array, vectors)]

    @command
    def versions(self, views: list) -> list:
        """The same, but each view's vector is followed by those of its varied copies."""
        tables = map(self._extractor.versions, unpack_sight(views).views)
        return [self._extractor.features_id, *map(pack_array, tables)]
