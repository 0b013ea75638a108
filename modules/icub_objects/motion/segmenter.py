"""Finding the shown object in each frame, and following it from one to the next."""

import itertools
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from icub_objects.geometry.boxes import Box
from icub_objects.geometry.views import View, cut_view
from icub_objects.motion.cues import FINE_WH, Cues, halve, shrink, to_fine, unexplained_change
from icub_objects.networks.runtime import Network

WEIGHTS = Path(__file__).with_name("segmenter.onnx")

_OUTLINE = 0.4  # the probability at which a mask ends
_PEAK_TO_START, _PEAK_TO_KEEP = 0.8, 0.5
_SMALLEST_PX = 12  # at FINE_WH
_CONFIRM_FRAMES = 3
_COAST_FRAMES = 5  # a track outlives its evidence by this much, as behind a passing hand
_MOVING_FRAMES = 6
_HOLD_FRAMES = 1000  # half a minute at 33 Hz; after that a thing has been put down, not paused
_LOYALTY = 2.0
_MEMORY = 0.0


class Found(NamedTuple):
    track: int
    box: Box
    mask: np.ndarray | None
    """From 0 to 1, covering the whole frame at a lower resolution."""
    moving: bool

    def view(self, frame: np.ndarray) -> View:
        return cut_view(frame, *self)

    def frame_mask(self, frame: np.ndarray) -> np.ndarray:
        """(height, width) uint8, 255 on the object."""
        mask = np.zeros(frame.shape[:2], np.uint8)
        left, top, right, bottom = self.box.xyxy
        mask[top:bottom, left:right] = 255
        if self.mask is not None:
            mask[cv2.resize(self.mask, frame.shape[1::-1]) < _OUTLINE] = 0
        return mask


class Blob(NamedTuple):
    mask: np.ndarray
    """Probabilities at FINE_WH, and 0 away from the blob."""
    mass: float
    peak: float


@dataclass
class Track:
    number: int
    mask: np.ndarray
    """At FINE_WH, as it was in `picture`."""
    picture: np.ndarray
    """The frame, at GRID_WH, in which the object last moved."""
    now_to_then: np.ndarray
    seen_frames: int = 1
    missed_frames: int = 0
    still_frames: int = 0

    def carried_mask(self) -> np.ndarray:
        """Where the object is now, if only the camera has moved."""
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpPerspective(self.mask, to_fine(self.now_to_then), FINE_WH, flags=flags)


class Segmenter:
    """Give it each frame of a stream, in order."""

    def __init__(self, weights: Path = WEIGHTS) -> None:
        self._network = Network(weights)
        self._numbers = itertools.count(1)
        self._cues = Cues()
        self._track: Track | None = None
        self._picture: np.ndarray | None = None
        self._mask = np.zeros(FINE_WH[::-1], np.float32)

    def find(self, frame: np.ndarray) -> Found | None:
        """Take a (height, width, 3) uint8 RGB frame."""
        fine = shrink(frame)
        picture = halve(fine)
        if self._picture is not None and _is_same(picture, self._picture):
            if self._track:
                self._track.still_frames += 1
                self._track.missed_frames += self._track.missed_frames > 0
        else:
            if self._picture is not None and _is_cut(picture, self._picture):
                self._cues, self._track = Cues(), None
            self._picture = picture
            shown, person = self._network(self._cues.update(fine)[None])[0][0]
            self._follow(picture, cv2.resize(shown, FINE_WH))
            if self._track and self._track.still_frames:
                shown = np.maximum(shown, halve(self._mask))
            self._cues.remember(shown, person)

        track = self._track
        if track and (track.missed_frames > _COAST_FRAMES or track.still_frames > _HOLD_FRAMES):
            if track.still_frames > _HOLD_FRAMES:
                self._cues = Cues()
            track = self._track = None
        if track is None or track.seen_frames < _CONFIRM_FRAMES:
            return None
        scale = np.divide(frame.shape[1::-1], FINE_WH)
        x, y, w, h = cv2.boundingRect((self._mask > _OUTLINE).view(np.uint8))
        box = Box.from_xyxy(*scale * (x, y), *scale * (x + w, y + h))
        moving = track.still_frames < _MOVING_FRAMES and not track.missed_frames
        return Found(track.number, box, self._mask, moving) if box.area else None

    def _follow(self, picture: np.ndarray, shown: np.ndarray) -> None:
        blobs, track = _blobs(shown), self._track
        if track is None:
            self._start(picture, blobs)
            return
        track.now_to_then = track.now_to_then @ self._cues.now_to_before
        self._mask = track.carried_mask()
        near = cv2.dilate(self._mask, np.ones((9, 9), np.uint8)) > _OUTLINE
        own = [blob for blob in blobs if blob.mask[near].any()]
        others = [blob for blob in blobs if not blob.mask[near].any()]
        best = max(own, key=lambda blob: blob.mass, default=None)
        confirmed = track.seen_frames >= _CONFIRM_FRAMES
        if confirmed and not track.missed_frames and _rests(track, picture, self._mask):
            track.still_frames += 1
            if track.still_frames > _MOVING_FRAMES:
                self._start(picture, [b for b in others if b.mass > 0.3 * self._mask.sum()])
        elif self._start(picture, [b for b in others if not best or b.mass > _LOYALTY * best.mass]):
            if confirmed and self._track:
                self._track.seen_frames = _CONFIRM_FRAMES
        elif best and best.peak > (_PEAK_TO_KEEP if confirmed else _PEAK_TO_START):
            self._track = Track(track.number, best.mask, picture, np.eye(3), track.seen_frames + 1)
            self._mask = best.mask
        elif confirmed:
            track.missed_frames += 1
        else:
            self._track = None

    def _start(self, picture: np.ndarray, blobs: list[Blob]) -> bool:
        sure = [blob for blob in blobs if blob.peak > _PEAK_TO_START]
        if sure:
            self._mask = max(sure, key=lambda blob: blob.mass).mask
            self._track = Track(next(self._numbers), self._mask, picture, np.eye(3))
        return bool(sure)


def _blobs(shown: np.ndarray) -> list[Blob]:
    count, labels, stats, _ = cv2.connectedComponentsWithStats((shown > _OUTLINE).view(np.uint8))
    largest = sorted(range(1, count), key=lambda label: -stats[label, cv2.CC_STAT_AREA])[:4]
    masks = [shown * (labels == i) for i in largest if stats[i, cv2.CC_STAT_AREA] >= _SMALLEST_PX]
    return [Blob(mask, float(np.vdot(mask, mask)), float(mask.max())) for mask in masks]


def _rests(track: Track, picture: np.ndarray, mask: np.ndarray) -> bool:
    """Whether the object has changed no more than the rest of the picture since it last moved."""
    inside = halve(mask) > _OUTLINE
    if inside.sum() < 0.5 * np.count_nonzero(track.mask) / 4:  # the camera has turned away
        return False
    change = unexplained_change(picture, track.picture, track.now_to_then)
    return bool(change[inside].mean() < 2.5 + 1.5 * np.median(change[::4, ::4]))


def _is_same(picture: np.ndarray, before: np.ndarray) -> bool:
    return bool(np.count_nonzero(cv2.absdiff(picture, before) > 6) < 3)


def _is_cut(picture: np.ndarray, before: np.ndarray) -> bool:
    """Whether the two have too little in common to follow anything across."""
    thumbnails = np.stack([halve(halve(p)).ravel() for p in (picture, before)]).astype(np.float32)
    now, then = thumbnails - thumbnails.mean(1, keepdims=True)
    return bool(now @ then <= 0.25 * max(now @ now, then @ then))
