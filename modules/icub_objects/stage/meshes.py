"""Meshes from a few numbers. Lengths are in metres, and y points down."""

from functools import cache

import cv2
import numpy as np

from icub_objects.stage.renderer import Body

type Profile = list[tuple[float, float]]


def rotation(x: float = 0, y: float = 0, z: float = 0) -> np.ndarray:
    """The matrix of a rotation vector, in radians."""
    return cv2.Rodrigues(np.array([x, y, z], float))[0]


@cache
def _faces(rows: int, columns: int) -> np.ndarray:
    index = np.arange(rows * columns).reshape(rows, columns)
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    return np.stack([a, b, c, a, c, d], -1).reshape(-1, 3)


def sheet(x: np.ndarray, y: np.ndarray, z: np.ndarray, texture: np.ndarray) -> Body:
    """A vertex for each pixel of the texture; the coordinates broadcast to its shape."""
    grid = np.dstack(np.broadcast_arrays(x, y, z, texture[..., 0])[:3]).astype(float)
    return Body(grid.reshape(-1, 3), _faces(*texture.shape[:2]), texture.reshape(-1, 3))


def turned(profile: Profile, texture: np.ndarray, squareness: float = 2, flat: float = 1) -> Body:
    """Sweep a (radius, y) profile about the y axis. A squareness of 2 is round, and inf square."""
    points = np.array(profile)
    way = np.r_[0, np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum()]
    along = np.linspace(0, way[-1], len(texture))
    radius, y = (np.interp(along, way, column)[:, None] for column in points.T)
    around = np.linspace(0, 2 * np.pi, texture.shape[1])
    cos, sin = np.cos(around), np.sin(around)
    radius = radius / np.linalg.norm([cos, sin], squareness, axis=0)
    return sheet(radius * cos, y, radius * sin * flat, texture)


def handle(width_m: float, height_m: float, thickness_m: float, texture: np.ndarray) -> Body:
    """Half a ring that bulges along x."""
    bend = np.linspace(-np.pi / 2, np.pi / 2, len(texture))[:, None]
    around = np.linspace(0, 2 * np.pi, texture.shape[1])
    out, across = thickness_m * np.cos(around), thickness_m * np.sin(around)
    return sheet((width_m + out) * np.cos(bend), (height_m + out) * np.sin(bend), across, texture)


def closed(radius_m: float, height_m: float) -> Profile:
    return [
        (0, -height_m / 2),
        (radius_m, -height_m / 2),
        (radius_m, height_m / 2),
        (0, height_m / 2),
    ]


def rounded(radius_m: float, height_m: float) -> Profile:
    return [(radius_m * np.sin(a), -height_m / 2 * np.cos(a)) for a in np.linspace(0, np.pi, 96)]
