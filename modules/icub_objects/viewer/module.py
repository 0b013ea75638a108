"""objectViewer."""

import time
from collections import deque

import numpy as np
import yarp

from icub_objects.geometry.views import Sight
from icub_objects.ports.module import Module
from icub_objects.ports.wire import unpack_sight
from icub_objects.viewer.drawing import annotate
from icub_objects.viewer.settings import ViewerSettings

_SILENCE_S = 1.0


class ObjectViewer(Module[ViewerSettings]):
    def start(self) -> None:
        self._frames: deque[tuple[float, np.ndarray]] = deque(maxlen=10)
        self._caption = "", 0.0
        self.listen("views:i", self._on_views)
        self.listen("img:i", self._on_frame)
        self.listen("speech:i", self._on_speech)

    def _on_frame(self, frame: np.ndarray, stamp: yarp.Stamp) -> None:
        self._frames.append((stamp.getTime(), frame))
        if self.silent_s("views:i") > _SILENCE_S:
            self.send(
                "img:o", stamp, lambda: annotate(frame, Sight(), "Waiting for the classifier")
            )

    def _on_views(self, message: list, stamp: yarp.Stamp) -> None:
        if frames := list(self._frames):
            # The box belongs on the frame that it was found in, which is not always the newest.
            _, frame = min(frames, key=lambda entry: abs(entry[0] - stamp.getTime()))
            sentence, said_at = self._caption
            caption = sentence if time.monotonic() - said_at < self.settings.caption_s else ""
            self.send("img:o", stamp, lambda: annotate(frame, unpack_sight(message), caption))

    def _on_speech(self, message: list, _: yarp.Stamp) -> None:
        self._caption = " ".join(map(str, message)), time.monotonic()
