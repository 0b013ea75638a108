"""Inputs that several tests need."""

import subprocess

import numpy as np
from PIL import Image

from icub_objects.geometry.boxes import Box
from icub_objects.geometry.views import MASK_PX, View
from icub_objects.stage import showing

SIZE = 40


def vectors(kind, count, spread=0.3, seed=0):
    """Unit vectors scattered about axis `kind`."""
    rows = np.random.default_rng([kind, seed]).normal(size=(count, SIZE)) * spread / SIZE**0.5
    rows[:, kind] += 1
    return (rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype(np.float32)


def views(kind, count, track=1, moving=True, **scatter):
    rng = np.random.default_rng(kind)
    mask = np.full((MASK_PX, MASK_PX), 255, np.uint8)
    return [
        View(
            track, Box(0, 0, 64, 64), rng.integers(0, 255, (64, 64, 3), np.uint8), mask, moving, row
        )
        for row in vectors(kind, count, **scatter)
    ]


def save_frames(folder, pictures):
    folder.mkdir(parents=True)
    for index, picture in enumerate(pictures):
        Image.fromarray(picture.colour).save(folder / f"{index}.ppm")
    return folder


def cli(*arguments, ok=True, timeout=400, **options):
    command = ["icub-objects", *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=timeout, **options)
    assert (result.returncode == 0) == ok, result.stdout + result.stderr
    return result


def refusal(*arguments):
    """The one line with which a command fails."""
    (line,) = cli(*arguments, ok=False).stderr.splitlines()
    return line


def table_cloud(things=("mug", "ball", "bottle", "book")):
    """The stage's table, with its labels."""
    stage = showing.Stage()
    stage.set_table(things)
    stage.gaze_deg = showing.TABLE_PITCH_DEG, 0
    colour, depth_m, labels = stage.step(0)
    near = depth_m < 1.15  # or the things on the shelves are found too
    return stage.intrinsics.cloud(np.where(near, depth_m, 0), colour, labels * near)
