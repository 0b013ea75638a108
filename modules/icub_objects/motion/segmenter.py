"""Finding the shown object in each frame, and following it from one to the next."""

import itertools
from collections import deque
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from icub_objects.geometry.boxes import Box
from icub_objects.geometry.crops import cut_view
from icub_objects.geometry.views import View
from icub_objects.motion.cues import (
    FINE_WH,
    TEXTURE,
    Cues,
    halve,
    shrink,
    to_fine,
)
from icub_objects.motion.proof import moves_alone
from icub_objects.motion.room import Room, unchanged
from icub_objects.networks.runtime import Network

WEIGHTS = Path(__file__).with_name("segmenter.onnx")

_OUTLINE = 0.4  # the probability at which a mask ends
_PEAK_TO_START, _PEAK_TO_KEEP = 0.8, 0.5
_SMALLEST_PX = 12  # at FINE_WH
_PROOF_LAGS = (2, 7)  # frames back, for quick and for slow motion
_COAST_FRAMES = 5  # a track outlives its evidence by this much, as behind a passing hand
_MOVING_FRAMES, _FRAMES_TO_DOZE = 6, 60
_HOLD_FRAMES = 1000  # half a minute at 33 Hz; after that a thing has been put down, not paused
_MOVES_TO_HOLD, _LIKENESS_TO_HOLD = 5, 0.6
_LOYALTY = 2.0  # how much heavier another blob must be to take over
# Real hands are less plain than the drawn ones that the network learned from, but still plainer
# than most things. Set on real clips; on plain rendered things it costs about 0.04 of IoU.
_TEXTURE_LOGITS, _BIAS_LOGITS = 9.0, -0.5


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
    colours: np.ndarray
    """A running histogram of the object, which sums to 1."""
    likeness: float = 0.0
    """Of the colours under `mask` to those before, from 0 to 1."""
    moves: int = 0
    missed_frames: int = 0
    still_frames: int = 0

    @property
    def is_over(self) -> bool:
        # When a thing leaves quickly, the network can cling to the background that it uncovers.
        ghost = self.moves < _MOVES_TO_HOLD or self.likeness < _LIKENESS_TO_HOLD
        hold_frames = _MOVING_FRAMES if ghost else _HOLD_FRAMES
        return self.missed_frames > _COAST_FRAMES or self.still_frames > hold_frames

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
        self._room = Room()
        self._greys: deque[np.ndarray] = deque(maxlen=max(_PROOF_LAGS) + 1)
        self._track: Track | None = None
        self._picture: np.ndarray | None = None
        self._empty_frames = 0
        self._mask = np.zeros(FINE_WH[::-1], np.float32)

    def find(self, frame: np.ndarray) -> Found | None:
        """Take a (height, width, 3) uint8 RGB frame."""
        fine = shrink(frame)
        picture = halve(fine)
        self._empty_frames = 0 if self._track else self._empty_frames + 1
        dozing = self._empty_frames > _FRAMES_TO_DOZE
        if self._picture is not None and _is_same(picture, self._picture, dozing):
            if self._track:
                self._track.still_frames += 1
                self._track.missed_frames += self._track.missed_frames > 0
        else:
            if self._picture is not None and _is_cut(picture, self._picture):
                self._cues, self._room, self._track = Cues(), Room(), None
                self._greys.clear()
            self._picture = picture
            self._greys.append(cv2.cvtColor(fine, cv2.COLOR_RGB2GRAY))
            cues = self._cues.update(fine)
            shown, person = self._network(cues[None])[0][0]
            shown = _favour_texture(shown, person, cues[TEXTURE])
            self._follow(picture, _blobs(cv2.resize(shown, FINE_WH)), person)
            if self._track and self._track.still_frames:
                shown = np.maximum(shown, halve(self._mask))
            self._cues.remember(shown, person)
            self._room.see(picture, self._cues.now_to_before, self._region())

        track = self._track
        stopped = track and track.still_frames == _MOVING_FRAMES
        if track and (track.is_over or (stopped and self._room.shows(picture, self._region()))):
            if track.still_frames:  # or the network would go on believing in it
                self._cues = Cues()
            track = self._track = None
        if track is None:
            return None
        scale = np.divide(frame.shape[1::-1], FINE_WH)
        x, y, w, h = cv2.boundingRect((self._mask > _OUTLINE).view(np.uint8))
        box = Box.from_xyxy(*scale * (x, y), *scale * (x + w, y + h))
        moving = track.still_frames < _MOVING_FRAMES and not track.missed_frames
        return Found(track.number, box, self._mask, moving) if box.area else None

    def _follow(self, picture: np.ndarray, blobs: list[Blob], person: np.ndarray) -> None:
        best, rests, least_mass = None, False, 0.0
        if track := self._track:
            track.now_to_then = track.now_to_then @ self._cues.now_to_before
            self._mask = track.carried_mask()
            near = cv2.dilate(self._mask, np.ones((9, 9), np.uint8)) > _OUTLINE
            best = next((blob for blob in blobs if blob.mask[near].any()), None)
            blobs = [blob for blob in blobs if not blob.mask[near].any()]
            rests = not track.missed_frames and _rests(track, picture, self._region())
            if rests and track.still_frames >= _MOVING_FRAMES:
                least_mass = 0.3 * self._mask.sum()
            elif rests or best:
                least_mass = _LOYALTY * (best.mass if best else self._mask.sum())
        rival = next((b for b in blobs if b.peak > _PEAK_TO_START and b.mass > least_mass), None)
        if rival and self._is_proven(rival, person):
            self._mask = rival.mask
            self._track = Track(
                next(self._numbers), rival.mask, picture, np.eye(3), self._colours()
            )
        elif track and rests:
            track.still_frames += 1
        elif track and best and best.peak > _PEAK_TO_KEEP:
            self._mask = best.mask
            colours = self._colours()
            likeness = float(np.sqrt(colours) @ np.sqrt(track.colours))
            colours = track.colours + max(0.05, 1 / (track.moves + 2)) * (colours - track.colours)
            self._track = Track(
                track.number, best.mask, picture, np.eye(3), colours, likeness, track.moves + 1
            )
        elif track:
            track.missed_frames += 1

    def _region(self) -> np.ndarray:
        return (halve(self._mask) > _OUTLINE) & (self._track is not None)

    def _colours(self) -> np.ndarray:
        histogram = self._cues.colours(halve(self._mask))
        return histogram / histogram.sum()

    def _is_proven(self, blob: Blob, person: np.ndarray) -> bool:
        regions = blob.mask > 0, cv2.resize(person, FINE_WH) > 0.5
        earlier = (self._greys[-1 - lag] for lag in _PROOF_LAGS if lag < len(self._greys))
        return any(moves_alone(self._greys[-1], before, *regions) for before in earlier)


def _favour_texture(shown: np.ndarray, person: np.ndarray, texture: np.ndarray) -> np.ndarray:
    """Raise the odds where there is more texture than on all that moves, on average."""
    texture = cv2.blur(texture, (5, 5))
    usual = np.average(texture, weights=shown + person + 1e-6)
    favoured = shown * np.exp(_TEXTURE_LOGITS * (texture - usual) + _BIAS_LOGITS)
    return favoured / (favoured + (1 - shown).clip(1e-6))


def _blobs(shown: np.ndarray) -> list[Blob]:
    """The heaviest first."""
    count, labels = cv2.connectedComponents((shown > _OUTLINE).view(np.uint8))
    areas = np.bincount(labels[labels > 0].astype(int), minlength=count)
    masks = [shown * (labels == i) for i in np.argsort(-areas)[:4] if areas[i] >= _SMALLEST_PX]
    blobs = [Blob(mask, float(np.vdot(mask, mask)), float(mask.max())) for mask in masks]
    return sorted(blobs, key=lambda blob: -blob.mass)


def _rests(track: Track, picture: np.ndarray, inside: np.ndarray) -> bool:
    """Whether the object has changed no more than the rest of the picture since it last moved."""
    if inside.sum() < 0.5 * np.count_nonzero(track.mask) / 4:  # the camera has turned away
        return False
    return unchanged(picture, track.picture, track.now_to_then, inside)


def _is_same(picture: np.ndarray, before: np.ndarray, dozing: bool) -> bool:
    """While `dozing`, a poor camera's noise and a lamp's flicker are no change either."""
    change = cv2.absdiff(picture, before)
    usual = cv2.norm(change, cv2.NORM_L1) / change.size if dozing else 0
    return bool(np.count_nonzero(change > min(24, max(6, round(6 * usual)))) < 3)


def _is_cut(picture: np.ndarray, before: np.ndarray) -> bool:
    """Whether the two have too little in common to follow anything across."""
    if cv2.norm(picture, before, cv2.NORM_L1) < 5 * picture.size:
        return False
    thumbnails = np.stack([halve(halve(p)).ravel() for p in (picture, before)]).astype(np.float32)
    now, then = thumbnails - thumbnails.mean(1, keepdims=True)
    return bool(now @ then <= 0.25 * max(now @ now, then @ then))
