"""Oriented boxes."""

from typing import NamedTuple

import numpy as np

from icub_objects.geometry.head import transformed
from icub_objects.geometry.planes import heights_m, main_plane

_TURNS = np.linspace(0, np.pi / 2, 30, endpoint=False)


class Solid(NamedTuple):
    """An oriented box, in the cloud's frame."""

    centre_m: np.ndarray
    axes: np.ndarray
    """(3, 3) right-handed, an axis in each row. On a support, the last is its normal."""
    size_m: np.ndarray


class Shape(NamedTuple):
    """What a depth camera adds to a view."""

    solid: Solid
    support: np.ndarray | None
    """The plane under it, whose normal points at it."""
    points_m: np.ndarray
    """(points, 3) float32, spread evenly over what is seen of it."""
    reaches_in: bool = False
    """Whether it comes in from the picture's lower or side edge, as an arm does."""

    def moved(self, pose: np.ndarray) -> "Shape":
        """Into the frame that a 4x4 pose leads to."""
        centre_m, axes, size_m = self.solid
        solid = Solid(transformed(pose, centre_m), axes @ pose[:3, :3].T, size_m)
        support = None if self.support is None else self.support @ np.linalg.inv(pose)
        points_m = transformed(pose, self.points_m).astype(np.float32)
        return Shape(solid, support, points_m, self.reaches_in)

    def numbers(self) -> list:
        """As (key numbers) pairs for a port, without the points."""
        entries = [[name, array.ravel().tolist()] for name, array in self.solid._asdict().items()]
        return entries + ([] if self.support is None else [["support", self.support.tolist()]])


def fit_solid(points_m: np.ndarray, support: np.ndarray | None) -> Solid:
    """Upright on the support, unless a tilted box is much tighter."""
    free = _tightest(points_m, main_plane(points_m, 0.004)[:3])
    if support is None:
        return free
    centre, axes, size = _tightest(points_m, support[:3])
    # A sheet proves nothing: stereo sees a plain ball as one.
    if np.prod(free.size_m + 0.02) < 0.65 * np.prod(size + 0.02) and free.size_m.min() > 0.02:
        return free
    # The foot of a round thing is out of sight, but it is there.
    gap_m = heights_m(centre, support) - size[2] / 2
    gap_m *= -0.01 < gap_m < min(0.6 * size[2], 0.04)
    return Solid(centre - axes[2] * gap_m / 2, axes, size + np.array([0, 0, gap_m]))


def _tightest(points_m: np.ndarray, up: np.ndarray) -> Solid:
    """Among boxes with the axis `up`. The outermost 1 % of points, often strays, are left out."""
    first = np.cross(up, np.eye(3)[abs(up).argmin()])
    first /= np.linalg.norm(first)
    ahead = np.cos(_TURNS)[:, None] * first + np.sin(_TURNS)[:, None] * np.cross(up, first)
    frames = np.stack([ahead, np.cross(up, ahead), np.broadcast_to(up, ahead.shape)], 1)
    middle, stray = points_m.mean(0), len(points_m) // 100
    along = np.sort(frames @ (points_m - middle).T)
    low, high = along[..., stray], along[..., -1 - stray]
    # By area alone, the two faces that a box shows fit as well along their diagonal.
    slack = np.minimum(along - low[..., None], high[..., None] - along)[:, :2].mean(2).prod(1)
    best = ((high - low)[:, :2].prod(1) * np.sqrt(slack.clip(1e-12))).argmin()
    axes, size = frames[best], (high - low)[best]
    centre = middle + (low + high)[best] / 2 @ axes
    if size[0] < size[1]:
        axes, size = np.array([axes[1], -axes[0], axes[2]]), size[[1, 0, 2]]
    return Solid(centre, axes, size)
