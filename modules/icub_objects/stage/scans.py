"""Labelled clouds of random clutter, to train the discoverer on."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.random import Generator

from icub_objects.errors import UserError
from icub_objects.geometry.clouds import BACKGROUND, FIRST_OBJECT, Cloud
from icub_objects.stage import clutter
from icub_objects.stage.meshes import rotation
from icub_objects.stage.renderer import Body, Renderer
from icub_objects.stage.sensors import sensed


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
    in_room = rng.random() < 0.12
    setting = (clutter.room if in_room else clutter.table_top)(rng, meshes)
    chances = [0.9, 0.05, 0.05] if in_room else [0.55, 0.37, 0.08]
    crop = str(rng.choice(["none", "support", "things"], p=chances))
    coloured = rng.random() < 0.85
    if rng.random() > (0.3 if in_room else 0.04):
        cloud = view(rng, setting, crop, 0, 640 if rng.random() < 0.85 else 320)[0]
        return cloud if coloured else Cloud(cloud.points_m, None, cloud.viewpoint_m, cloud.labels)
    points, colours, labels = [], [], []
    for yaw in rng.uniform(-1, 1, 3) * (0.5 if in_room else 2):
        one, turn, position = view(rng, setting, crop, yaw, 400)
        assert one.colours is not None and one.labels is not None
        seen = (one.labels > 0) & (one.points_m[..., 2] < 2.2 * setting.distance_m)
        points.append((one.points_m[seen] - position) @ turn)
        colours.append(one.colours[seen])
        labels.append(one.labels[seen])
    paint = np.concatenate(colours) if coloured and rng.random() < 0.6 else None
    return Cloud(np.concatenate(points, dtype=np.float32), paint, None, np.concatenate(labels))


def view(
    rng: Generator, setting: clutter.Setting, crop: str, yaw_rad: float, width_px: int
) -> tuple[Cloud, np.ndarray, np.ndarray]:
    """A cloud in the camera's frame, and the rotation and offset that lead to that frame."""
    renderer = Renderer(width_px, width_px * 3 // 4, rng.uniform(0.95, 1.35))
    lamp = rng.normal((0, -1, -0.6), 0.6)
    renderer.lamp = lamp / np.linalg.norm(lamp)
    turn = rotation(z=rng.normal(0, 0.08)) @ rotation(x=setting.elevation_rad) @ rotation(y=yaw_rad)
    position = np.array([0, 0, setting.distance_m]) - turn @ setting.target_m
    picture = renderer.blank()
    for label, thing in enumerate(setting.things, FIRST_OBJECT):
        if crop == "none" or abs(thing.vertices_m[0, ::2]).max() < setting.distance_m:
            renderer.draw(picture, thing, turn, position, label)
    renderer.draw(picture, setting.support, turn, position, BACKGROUND)
    for body in setting.surroundings if crop == "none" else []:
        renderer.draw(picture, body, turn, position, BACKGROUND)
    colour, depth_m, labels = sensed(rng, picture, renderer.intrinsics.fx)
    kept = depth_m < (np.inf if crop == "none" else setting.distance_m * rng.uniform(1.5, 3))
    if crop == "things":
        kept &= labels != BACKGROUND
    return renderer.intrinsics.cloud(depth_m * kept, colour, labels * kept), turn, position
