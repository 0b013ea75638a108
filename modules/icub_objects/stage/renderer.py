"""Drawing coloured meshes into colour, depth and label pictures. It needs no GL."""

from typing import NamedTuple

import numba
import numpy as np

from icub_objects.geometry.clouds import Intrinsics

_LAMP = (-0.35, -0.6, -0.72)
_NEAREST_M = 0.03


class Picture(NamedTuple):
    colour: np.ndarray
    """(height, width, 3) uint8 RGB"""
    depth_m: np.ndarray
    """(height, width) float32 along the optical axis; inf where nothing was hit."""
    labels: np.ndarray
    """(height, width) uint8"""

    def copy(self) -> "Picture":
        return Picture(*(array.copy() for array in self))


class Body(NamedTuple):
    """A mesh with a colour at each vertex. Faces that reach behind the camera are not drawn."""

    vertices_m: np.ndarray
    faces: np.ndarray
    colours: np.ndarray

    def moved(self, rotation: np.ndarray, offset_m: np.ndarray | tuple = (0, 0, 0)) -> "Body":
        return self._replace(vertices_m=self.vertices_m @ rotation.T + offset_m)


def joined(*parts: Body) -> Body:
    offsets = np.cumsum([0] + [len(part.vertices_m) for part in parts])
    moved = [part._replace(faces=part.faces + at) for part, at in zip(parts, offsets, strict=False)]
    return Body(*map(np.concatenate, zip(*moved, strict=True)))


class Renderer:
    """A pinhole camera, by default with iCub_SIM's field of view; x right, y down, z ahead."""

    def __init__(self, width_px: int, height_px: int, focal_heights: float = 1.072) -> None:
        self._shape, focal_px = (height_px, width_px), focal_heights * height_px
        self.intrinsics = Intrinsics(focal_px, focal_px, (width_px - 1) / 2, (height_px - 1) / 2)
        self.lamp = np.array(_LAMP)
        """Towards the light, in the camera's frame."""

    def blank(self) -> Picture:
        depth = np.full(self._shape, np.inf, np.float32)
        return Picture(
            np.zeros((*self._shape, 3), np.uint8), depth, np.zeros(self._shape, np.uint8)
        )

    def draw(
        self, picture: Picture, body: Body, rotation: np.ndarray, position_m: np.ndarray, label: int
    ) -> None:
        """Add a body to the picture, where it is nearer than what is there."""
        camera = self.intrinsics.fx, self.intrinsics.cx, self.intrinsics.cy
        _rasterise(*picture, *body.moved(rotation, position_m), label, self.lamp, *camera)


@numba.njit(cache=True, nogil=True, error_model="numpy")
def _rasterise(
    colour: np.ndarray,
    depth: np.ndarray,
    labels: np.ndarray,
    vertices: np.ndarray,
    faces: np.ndarray,
    colours: np.ndarray,
    label: int,
    lamp: np.ndarray,
    focal: float,
    cx: float,
    cy: float,
) -> None:
    x, y, z = vertices[:, 0], vertices[:, 1], vertices[:, 2]
    near = 1 / z  # which, unlike depth, is linear across the picture
    u, v = x * near * focal + cx, y * near * focal + cy
    for face in range(len(faces)):
        a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
        area = (u[b] - u[a]) * (v[c] - v[a]) - (u[c] - u[a]) * (v[b] - v[a])
        if min(z[a], z[b], z[c]) < _NEAREST_M or abs(area) < 1e-9:
            continue
        left, top = int(max(0, min(u[a], u[b], u[c]) + 1)), int(max(0, min(v[a], v[b], v[c]) + 1))
        right = int(min(depth.shape[1], max(u[a], u[b], u[c]) + 1))
        bottom = int(min(depth.shape[0], max(v[a], v[b], v[c]) + 1))
        light = -1.0
        for row in range(top - (top == 1), bottom):
            for column in range(left - (left == 1), right):
                wa = ((u[b] - column) * (v[c] - row) - (u[c] - column) * (v[b] - row)) / area
                wb = ((u[c] - column) * (v[a] - row) - (u[a] - column) * (v[c] - row)) / area
                if min(wa, wb, 1 - wa - wb) < -1e-7:
                    continue
                wa, wb, wc = wa * near[a], wb * near[b], (1 - wa - wb) * near[c]
                here = 1 / (wa + wb + wc)
                if here >= depth[row, column]:
                    continue
                if light < 0:
                    p = x[b] - x[a], y[b] - y[a], z[b] - z[a]
                    q = x[c] - x[a], y[c] - y[a], z[c] - z[a]
                    n = (
                        p[1] * q[2] - p[2] * q[1],
                        p[2] * q[0] - p[0] * q[2],
                        p[0] * q[1] - p[1] * q[0],
                    )
                    lit = n[0] * lamp[0] + n[1] * lamp[1] + n[2] * lamp[2]
                    light = min(
                        1, 0.5 + 0.5 * abs(lit) / np.sqrt(n[0] ** 2 + n[1] ** 2 + n[2] ** 2)
                    )
                depth[row, column], labels[row, column] = here, label
                for i in range(3):
                    paint = wa * colours[a, i] + wb * colours[b, i] + wc * colours[c, i]
                    colour[row, column, i] = paint * here * light
