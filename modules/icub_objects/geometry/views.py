"""What flows through the chain: a frame's views, which gain vectors and then answers."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from icub_objects.geometry.boxes import Box
from icub_objects.geometry.solids import Shape

MASK_PX = 48


class Answer(NamedTuple):
    best: str
    """The closest taught name, or "" while nothing has been taught."""
    familiarity: float
    """From 0 to 1: how much the view looks like `best`, and like nothing else."""
    known: bool

    @property
    def name(self) -> str:
        """`best`, or "" for "I don't know"."""
        return self.best if self.known else ""


class Progress(NamedTuple):
    """How far a running lesson is."""

    name: str
    views: int
    wanted: int


@dataclass(frozen=True)
class View:
    """One object in one frame."""

    track: int
    box: Box
    crop: np.ndarray
    """(height, width, 3) uint8 RGB, at most MAX_CROP_PX a side."""
    mask: np.ndarray | None = None
    """(MASK_PX, MASK_PX) uint8 over the crop, 255 on the object; None if no outline is known."""
    moving: bool = True
    vector: np.ndarray | None = None
    """(d,) float32 of unit length."""
    answer: Answer | None = None
    shape: Shape | None = None
    rivals: Sequence[tuple[str, float]] = ()
    versions: np.ndarray | None = None
    """(versions, d): the vector, and those of varied copies that a lesson adds."""

    @property
    def rows(self) -> np.ndarray:
        """The vectors to learn from."""
        assert self.vector is not None
        return self.vector[None] if self.versions is None else self.versions

    def with_versions(self, versions: np.ndarray) -> "View":
        return replace(self, vector=versions[0], versions=versions)


@dataclass(frozen=True)
class Sight:
    """All that one frame showed. No views means that nothing was seen."""

    views: list[View] = field(default_factory=list)
    mark: str = ""
    """The last mark asked of the segmenter before this frame was taken."""
    features_id: str = ""
    lesson: Progress | None = None
    frame: str = ""
    """What the views' shapes are measured in: "camera", or the robot's "root"."""
