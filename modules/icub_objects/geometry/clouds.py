"""Point clouds, and the pinhole camera that turns depth pictures into them."""

import math
from dataclasses import dataclass

import numpy as np

from icub_objects.errors import UserError

MAX_POINTS = 20_000_000
NO_READING, BACKGROUND, FIRST_OBJECT = 0, 1, 2


def check_point_count(count: int) -> None:
    if count > MAX_POINTS:
        raise UserError(f"it has {count:,} points, and the limit is {MAX_POINTS:,}")


@dataclass(frozen=True)
class Cloud:
    points_m: np.ndarray
    """(points, 3) or (height, width, 3), float32 or float64; not finite where nothing was read."""
    colours: np.ndarray | None = None
    """uint8 RGB, of the same shape."""
    viewpoint_m: np.ndarray | None = None
    """Where the one sensor stood that saw every point, if that is known."""
    labels: np.ndarray | None = None
    """The truth, if there is any: NO_READING, BACKGROUND, or FIRST_OBJECT and up."""

    @property
    def shape(self) -> tuple[int, ...]:
        return self.points_m.shape[:-1]

    @property
    def flat_m(self) -> np.ndarray:
        return self.points_m.reshape(-1, 3)

    def sample_m(self, count: int) -> np.ndarray:
        """Up to `count` finite points as float64, the same ones every time."""
        flat = self.flat_m
        # Steps of the golden ratio fall evenly over a picture, and on no column more than another.
        spread = np.arange(count) * 0.6180339887 % 1
        chosen = flat[(spread * len(flat)).astype(int)] if len(flat) > count else flat
        chosen = chosen[np.isfinite(chosen).all(1)]
        if len(flat) > count and len(chosen) < count // 4:
            return Cloud(flat[np.isfinite(flat).all(1)]).sample_m(count)
        return chosen.astype(float)


@dataclass(frozen=True)
class Intrinsics:
    """A pinhole camera, in pixels: x right, y down, z ahead."""

    fx: float
    fy: float
    cx: float
    cy: float

    def __post_init__(self) -> None:
        if not (self.fx > 0 and self.fy > 0 and all(map(math.isfinite, vars(self).values()))):
            raise UserError("fx and fy must be positive, and cx and cy finite")

    def cloud(
        self,
        depth_m: np.ndarray,
        colours: np.ndarray | None = None,
        labels: np.ndarray | None = None,
    ) -> Cloud:
        """Back-project. Depth is along z; anything but a positive number is no reading."""
        height, width = depth_m.shape
        points = np.empty((height, width, 3), np.float32)
        z = np.where((depth_m > 0) & (depth_m < np.inf), depth_m, np.nan).astype(np.float32)
        points[..., 0] = z * ((np.arange(width) - self.cx) / self.fx).astype(np.float32)
        points[..., 1] = z * ((np.arange(height) - self.cy) / self.fy).astype(np.float32)[:, None]
        points[..., 2] = z
        return Cloud(points, colours, np.zeros(3), labels)
