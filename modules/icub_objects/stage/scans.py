"""Labelled clouds of random clutter, to train the discoverer on."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.random import Generator

from icub_objects.errors import UserError
from icub_objects.geometry.clouds import BACKGROUND, FIRST_OBJECT, Cloud
from icub_objects.stage import clutter, paint
from icub_objects.stage.meshes import rotation
from icub_objects.stage.renderer import Body, Picture, Renderer
from icub_objects.stage.sensors import sensed
from icub_objects.stereo.matching import disparity_of

_EYES_M = 0.068


def read_meshes(path: Path) -> list[Body]:
    """An npz file of `names`, and NAME_vertices (metres, z up), NAME_faces and NAME_colors."""
    try:
        with np.load(path) as file:
            return [
                Body(
                    file[f"{name}_vertices"] @ rotation(x=np.pi / 2).T,
                    file[f"{name}_faces"].astype(np.int64),
                    file[f"{name}_colors"].astype(np.uint8),
                )
                for name in file["names"]
            ]
    except (KeyError, ValueError, TypeError) as error:
        raise UserError(f"{path} is not an npz file of meshes: {error}") from error


def random_scan(rng: Generator, meshes: Sequence[Body] = ()) -> Cloud:
    """Mostly one view of a table. It may be a room, cropped, colourless or fused from views."""
    in_room = rng.random() < 0.09
    setting = (clutter.room if in_room else clutter.table_top)(rng, meshes)
    chances = [0.9, 0.05, 0.05] if in_room else [0.45, 0.47, 0.08]
    crop = str(rng.choice(["none", "support", "things"], p=chances))
    coloured = rng.random() < 0.85
    if not in_room and setting.distance_m < 0.9 and rng.random() < 0.14:
        return _through_eyes(rng, setting)
    if rng.random() > (0.3 if in_room else 0.04):
        cloud = view(rng, setting, crop, 0, int(rng.choice([640, 480, 320], p=[0.25, 0.65, 0.1])))[
            0
        ]
        return cloud if coloured else Cloud(cloud.points_m, None, cloud.viewpoint_m, cloud.labels)
    points, colours, labels = [], [], []
    for yaw in rng.uniform(-1, 1, 3) * (0.5 if in_room else 2):
        one, turn, position = view(rng, setting, crop, yaw, 400)
        assert one.colours is not None and one.labels is not None
        seen = (one.labels > 0) & (one.points_m[..., 2] < 2.2 * setting.distance_m)
        points.append((one.points_m[seen] - position) @ turn)
        colours.append(one.colours[seen])
        labels.append(one.labels[seen])
    painted = np.concatenate(colours) if coloured and rng.random() < 0.6 else None
    return Cloud(np.concatenate(points, dtype=np.float32), painted, None, np.concatenate(labels))


def view(
    rng: Generator, setting: clutter.Setting, crop: str, yaw_rad: float, width_px: int
) -> tuple[Cloud, np.ndarray, np.ndarray]:
    """A cloud in the camera's frame, and the rotation and offset that lead to that frame."""
    renderer, turn, position = _camera(rng, setting, yaw_rad, width_px)
    picture = _drawn(setting, crop, renderer, turn, position)
    colour, depth_m, labels = sensed(rng, picture, renderer.intrinsics.fx)
    kept = depth_m < (np.inf if crop == "none" else setting.distance_m * rng.uniform(1.5, 3))
    if crop == "things":
        kept &= labels != BACKGROUND
    return renderer.intrinsics.cloud(depth_m * kept, colour, labels * kept), turn, position


def _through_eyes(rng: Generator, setting: clutter.Setting) -> Cloud:
    """As stereoDepth sees it, often with things as plain as a simulator's."""
    things = setting.things[: rng.integers(2, 14)]
    if rng.random() < 0.6:
        things = [t._replace(colours=np.full_like(t.colours, paint.colour(rng))) for t in things]
    setting = setting._replace(things=things, distance_m=setting.distance_m * rng.uniform(0.65, 1))
    renderer, turn, position = _camera(rng, setting, 0, 320)
    left, right = (
        _drawn(setting, "none", renderer, turn, position - (x, 0, 0)) for x in (0, _EYES_M)
    )
    disparity = disparity_of(left.colour, right.colour, 0, 96)
    depth_m = renderer.intrinsics.fx * _EYES_M / np.where(disparity > 4, disparity, np.nan)
    labels = left.labels.clip(BACKGROUND) * np.isfinite(depth_m)
    return renderer.intrinsics.cloud(depth_m, left.colour, labels)


def _camera(
    rng: Generator, setting: clutter.Setting, yaw_rad: float, width_px: int
) -> tuple[Renderer, np.ndarray, np.ndarray]:
    renderer = Renderer(width_px, width_px * 3 // 4, rng.uniform(0.95, 1.35))
    lamp = rng.normal((0, -1, -0.6), 0.6)
    renderer.lamp = lamp / np.linalg.norm(lamp)
    turn = rotation(z=rng.normal(0, 0.08)) @ rotation(x=setting.elevation_rad) @ rotation(y=yaw_rad)
    return renderer, turn, np.array([0, 0, setting.distance_m]) - turn @ setting.target_m


def _drawn(
    setting: clutter.Setting, crop: str, renderer: Renderer, turn: np.ndarray, position: np.ndarray
) -> Picture:
    picture = renderer.blank()
    for label, thing in enumerate(setting.things, FIRST_OBJECT):
        if crop == "none" or abs(thing.vertices_m[0, ::2]).max() < setting.distance_m:
            renderer.draw(picture, thing, turn, position, label)
    for body in [setting.support, *(setting.surroundings if crop == "none" else [])]:
        renderer.draw(picture, body, turn, position, BACKGROUND)
    return picture
