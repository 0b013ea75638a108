"""motionSegmenter."""

import time
import uuid

import numpy as np
import yarp

from icub_objects.geometry.views import Sight
from icub_objects.motion.given import GivenBox
from icub_objects.motion.segmenter import Found, Segmenter
from icub_objects.motion.settings import SegmenterSettings
from icub_objects.ports.module import Module, command
from icub_objects.ports.wire import pack_sight

_MOTIONCUT_NODE_PX = 6  # it counts a blob's size in the nodes of a grid with this step


class MotionSegmenter(Module[SegmenterSettings]):
    def start(self) -> None:
        self._segmenter = Segmenter()
        self._given = GivenBox()
        self._mark = self._next_mark = ""
        self.listen("img:i", self._on_frame)
        self.listen("box:i", lambda message, _: self._given.receive(message, time.monotonic()))

    def _on_frame(self, frame: np.ndarray, stamp: yarp.Stamp) -> None:
        # This frame may have waited in the port since before the request, so the next is marked.
        mark, self._mark = self._mark, self._next_mark
        if self.settings.source == "port":
            found = self._given.find(frame, self.settings.box_share, time.monotonic())
        else:
            found = self._segmenter.find(frame)
        views = [found.view(frame)] if found else []
        self.send("views:o", stamp, lambda: pack_sight(Sight(views, mark)))
        self.send("box:o", stamp, lambda: [view.box.xyxy for view in views])
        self.send("mask:o", stamp, lambda: _frame_mask(found, frame))
        if found:
            self.send("crop:o", stamp, lambda: views[0].crop)
            self.send("blobs:o", stamp, lambda: [_blob(found, frame)])

    @command
    def mark(self) -> list:
        """Reply with a new mark, which only frames that arrive from now on will carry."""
        mark = self._next_mark = f"m{uuid.uuid4().hex[:12]}"
        return [mark]


def _frame_mask(found: Found | None, frame: np.ndarray) -> np.ndarray:
    return found.frame_mask(frame) if found else np.zeros(frame.shape[:2], np.uint8)


def _blob(found: Found, frame: np.ndarray) -> list[int]:
    nodes = np.count_nonzero(found.frame_mask(frame)) / _MOTIONCUT_NODE_PX**2
    return [*map(round, found.box.centre), max(1, round(nodes))]
