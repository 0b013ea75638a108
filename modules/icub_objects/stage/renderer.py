"""Ray casting of coloured meshes into colour, depth and label pictures. It needs no GL."""

from typing import NamedTuple

import numpy as np
import open3d

_LAMP = np.array([-0.35, -0.6, -0.72], np.float32)  # towards it, in the camera's frame


class Picture(NamedTuple):
    colour: np.ndarray
    """(height, width, 3) uint8 RGB"""
    depth_m: np.ndarray
    """(height, width) float32 along the optical axis; inf where nothing was hit."""
    labels: np.ndarray
    """(height, width) uint8"""

    def copy(self) -> "Picture":
        return Picture(*(array.copy() for array in self))


class Body:
    """A rigid mesh with a colour at each vertex."""

    def __init__(self, vertices_m: np.ndarray, faces: np.ndarray, colours: np.ndarray) -> None:
        self.face_colours = colours[faces].mean(1, dtype=np.float32)
        bounds = np.stack([vertices_m.min(0), vertices_m.max(0)], 1)
        self.corners_m = np.stack(np.meshgrid(*bounds), -1).reshape(-1, 3)
        # Rays are moved into the body's frame, so its search tree is built once for every pose.
        self.scene = open3d.t.geometry.RaycastingScene(nthreads=1)
        vertices = open3d.core.Tensor.from_numpy(vertices_m.astype(np.float32))
        self.scene.add_triangles(vertices, open3d.core.Tensor.from_numpy(faces.astype(np.uint32)))


class Renderer:
    """A pinhole camera with the iCub simulator's field of view; x right, y down, z ahead."""

    def __init__(self, width_px: int, height_px: int) -> None:
        self._size = np.array([width_px, height_px])
        self.focal_px = 1.072 * height_px
        x, y = np.meshgrid(*((np.arange(n) + 0.5 - n / 2) / self.focal_px for n in self._size))
        self._directions = np.dstack([x, y, np.ones_like(x)]).astype(np.float32)

    def blank(self) -> Picture:
        shape = self._directions.shape
        depth = np.full(shape[:2], np.inf, np.float32)
        return Picture(np.zeros(shape, np.uint8), depth, np.zeros(shape[:2], np.uint8))

    def draw(
        self, picture: Picture, body: Body, rotation: np.ndarray, position_m: np.ndarray, label: int
    ) -> None:
        """Add a body to the picture, where it is nearer than what is there."""
        corners = body.corners_m @ rotation.T + position_m
        outline = corners[:, :2] / corners[:, 2:].clip(1e-3) * self.focal_px + self._size / 2
        left, top = np.clip(outline.min(0), 0, self._size).astype(int)
        right, bottom = np.clip(outline.max(0) + 1, 0, self._size).astype(int)
        window = np.s_[top:bottom, left:right]
        if right <= left or bottom <= top:
            return
        rotation = rotation.astype(np.float32)
        rays = np.empty((bottom - top, right - left, 6), np.float32)
        rays[..., :3] = -position_m @ rotation
        rays[..., 3:] = self._directions[window] @ rotation
        cast = body.scene.cast_rays(open3d.core.Tensor.from_numpy(rays), nthreads=1)
        depth = cast["t_hit"].numpy()
        hit = depth < picture.depth_m[window]
        light = 0.5 + 0.5 * np.abs(cast["primitive_normals"].numpy()[hit] @ (_LAMP @ rotation))
        colours = body.face_colours[cast["primitive_ids"].numpy()[hit]]
        picture.colour[window][hit] = colours * light[:, None]
        picture.depth_m[window][hit] = depth[hit]
        picture.labels[window][hit] = label
