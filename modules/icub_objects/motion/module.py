"""motionSegmenter."""

import threading
import time
import uuid
from pathlib import Path

import numpy as np
import yarp

from icub_objects.geometry.views import Sight
from icub_objects.motion.given import GivenBox
from icub_objects.motion.recording import Recording
from icub_objects.motion.segmenter import Found, Segmenter
from icub_objects.motion.settings import SegmenterSettings
from icub_objects.ports.commands import command
from icub_objects.ports.messages import pack_sight
from icub_objects.ports.module import Module

_MOTIONCUT_NODE_PX = 6  # it counts a blob's size in the nodes of a grid with this step


class MotionSegmenter(Module[SegmenterSettings]):
    def start(self) -> None:
        self._segmenter = Segmenter()
        self._given = GivenBox()
        self._mark = self._next_mark = ""
        self._recording: Recording | None = None
        self._recording_lock, self._record_until = threading.Lock(), 0.0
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
        self.send("target:o", stamp, lambda: _target(found, frame))
        with self._recording_lock:
            if self._recording and time.monotonic() < self._record_until:
                self._recording.offer(frame, found.box if found else None)
        self.send("mask:o", stamp, lambda: _frame_mask(found, frame))
        if found:
            self.send("crop:o", stamp, lambda: views[0].crop)
            self.send("blobs:o", stamp, lambda: [_blob(found, frame)])

    @command
    def mark(self) -> list:
        """Reply with a new mark, which only frames that arrive from now on will carry."""
        mark = self._next_mark = f"m{uuid.uuid4().hex[:12]}"
        return [mark]

    @command
    def record(self, folder: Path, seconds: float) -> list:
        """Save every third frame that shows an object, and its box, until `recorded`."""
        self.recorded(keep=False)
        self._record_until, self._recording = time.monotonic() + seconds, Recording(folder)
        return []

    @command
    def recorded(self, keep: bool) -> list:
        """End the recording, and keep it or not. Reply with the number of frames kept."""
        with self._recording_lock:
            recording, self._recording = self._recording, None
        return [recording.end(keep) if recording else 0]


def _target(found: Found | None, frame: np.ndarray) -> list[float]:
    size = np.array(frame.shape[1::-1])
    return ((found.box.centre - size / 2) / size[0]).tolist() if found and found.moving else []


def _frame_mask(found: Found | None, frame: np.ndarray) -> np.ndarray:
    return found.frame_mask(frame) if found else np.zeros(frame.shape[:2], np.uint8)


def _blob(found: Found, frame: np.ndarray) -> list[int]:
    nodes = np.count_nonzero(found.frame_mask(frame)) / _MOTIONCUT_NODE_PX**2
    return [*map(round, found.box.centre), max(1, round(nodes))]
