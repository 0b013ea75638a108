"""Finding and reading what the discoverer takes: cloud files, scene folders and sets of them."""

import dataclasses
import json
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple
from zipfile import BadZipFile

import numpy as np
from natsort import natsorted

from icub_objects.errors import UserError
from icub_objects.formats.clouds import read_pcd, read_ply
from icub_objects.formats.pictures import (
    by_name,
    is_clutter,
    pictures_among,
    read_numbers,
    read_picture,
)
from icub_objects.geometry.clouds import MAX_POINTS, Cloud, Intrinsics, check_point_count

type Unit = Literal["m", "mm"]

# The first scene of each of mOSD's subsets.
_MOSD = {
    "learn": {0: "boxes", 17: "stacked", 25: "occluded", 33: "cylinders"},
    "test": {
        0: "boxes",
        16: "stacked",
        24: "occluded",
        31: "cylinders",
        43: "mixed",
        55: "complex",
    },
}


class Scene(NamedTuple):
    name: str
    path: Path
    reader: Callable[[], Cloud]

    def read(self) -> Cloud:
        try:
            cloud = self.reader()
            _check_size(cloud)
        except (KeyError, IndexError) as error:
            raise UserError(f"{self.path} is malformed: {error} is missing or unknown") from error
        except (ValueError, TypeError, EOFError, BadZipFile) as error:
            named = str(self.path) in str(error)
            raise UserError(error if named else f"{self.path} cannot be used: {error}") from error
        return cloud

    @property
    def subset(self) -> str:
        """Which of mOSD's subsets it is in, going by its name, or ""."""
        if not (found := re.fullmatch(r"(learn|test)(\d\d?)", self.name)):
            return ""
        return [name for first, name in _MOSD[found[1]].items() if first <= int(found[2])][-1]


def find_scenes(path: Path, unit: Unit | None = None, training: bool = False) -> list[Scene]:
    """The scene at `path`, or all below it. Without a unit, integers are mm and the rest metres."""
    if not path.exists():
        raise UserError(f"{path} does not exist")
    if path.suffix.lower() == ".mat" and path.is_file():
        from icub_objects.formats import nyu

        try:
            frames = range(nyu.count_frames(path))
        except (OSError, KeyError) as error:
            raise UserError(f"{path} is not NYU Depth v2's labelled file: {error}") from error
        return [
            Scene(f"{path.stem}-{i:04}", path, partial(nyu.read_frame, path, i, training))
            for i in frames
        ]
    if scenes := _below(path, unit):
        return scenes
    wanted = f"a {', '.join(_READERS)} file, or a folder with depth.png and camera.json"
    raise UserError(f"{path} {'holds no' if path.is_dir() else 'is not a'} scene: give {wanted}")


def _below(path: Path, unit: Unit | None) -> list[Scene]:
    if not path.is_dir():
        known = path.suffix.lower() in _READERS
        return [Scene(path.stem, path, partial(_read_file, path, unit))] if known else []
    files = natsorted(p for p in path.iterdir() if not is_clutter(p.name))
    pictures = {p.stem.lower(): p for p in pictures_among(files)}
    if "depth" in pictures:
        return [Scene(path.resolve().name, path, partial(_read_folder, path, pictures, unit))]
    if (path / "objects.json").exists():  # results, whose coloured cloud is no input
        return []
    return [scene for file in files for scene in _below(file, unit)]


def _read_npz(path: Path) -> Cloud:
    with np.load(path) as file:
        for name in {"xyz.npy", "rgb.npy", "label.npy"} & {*file.zip.namelist()}:
            if file.zip.getinfo(name).file_size > 24 * MAX_POINTS + 4096:  # before it is unpacked
                raise UserError(f"it has too many points; the limit is {MAX_POINTS:,}")
        points, colours, labels = file["xyz"], file.get("rgb"), file.get("label")
    if points.ndim not in (2, 3) or points.shape[-1] != 3:
        raise ValueError(f"xyz must end in an axis of three, not be {points.shape}")
    check_point_count(points.size // 3)
    return Cloud(
        points.astype(np.result_type(points, np.float32), copy=False),
        None if colours is None else colours.astype(np.uint8, casting="safe").reshape(points.shape),
        labels=None if labels is None else labels.reshape(points.shape[:-1]),
    )


_READERS = {".pcd": read_pcd, ".ply": read_ply, ".npz": _read_npz}


def _read_file(path: Path, unit: Unit | None) -> Cloud:
    cloud = _READERS[path.suffix.lower()](path)
    points = cloud.points_m / 1000 if unit == "mm" else cloud.points_m
    zeros = ~points.any(-1)
    if zeros.sum() > 1:  # which is how some drivers mark missing readings
        points[zeros] = np.nan
    return dataclasses.replace(cloud, points_m=points)


def _read_folder(folder: Path, pictures: dict[str, Path], unit: Unit | None) -> Cloud:
    depth = read_numbers(pictures["depth"], MAX_POINTS)
    if depth.dtype.itemsize == 1:
        raise ValueError(
            "its depth picture has 8 bits; it needs 16-bit millimetres or float metres"
        )
    if not (camera_path := by_name(folder).get("camera.json")):
        raise ValueError("it has no camera.json with fx, fy, cx and cy")
    try:
        camera = json.loads(camera_path.read_bytes())
        intrinsics = Intrinsics(*(float(camera[key]) for key in ("fx", "fy", "cx", "cy")))
    except (KeyError, ValueError, TypeError) as error:
        raise ValueError(f"camera.json must give fx, fy, cx and cy as numbers: {error}") from error
    colour_path = pictures.get("color", pictures.get("colour", pictures.get("rgb")))
    colour = read_picture(colour_path) if colour_path else None
    labels = read_numbers(pictures["label"]) if "label" in pictures else None
    sizes = {"camera.json": (camera.get("height", len(depth)), camera.get("width", depth.shape[1]))}
    sizes |= {
        f"the {n} picture": a.shape[:2]
        for n, a in (("colour", colour), ("label", labels))
        if a is not None
    }
    for name, (height, width) in sizes.items():
        if (int(height), int(width)) != depth.shape:
            raise ValueError(
                f"{name} is {width}x{height}, but depth is {depth.shape[1]}x{len(depth)}"
            )
    in_mm = unit == "mm" or (unit is None and depth.dtype.kind != "f")
    return intrinsics.cloud(depth.astype(np.float32) / (1000 if in_mm else 1), colour, labels)


def _check_size(cloud: Cloud) -> None:
    sample = cloud.sample_m(2000)
    if not len(sample):
        raise ValueError("it has no point with a reading")
    low, high = np.percentile(sample, [1, 99], axis=0)
    extent_m = (high - low).max()
    spacing_m = extent_m / np.sqrt(np.prod(cloud.shape))
    surveyed = abs(low).max() > 1e5 and extent_m < 500  # map coordinates, which are in metres
    if extent_m > 20 and spacing_m > 0.08 and not surveyed:
        raise ValueError(f"it is {extent_m:,.0f} m across; if it is in millimetres, add --unit mm")
    if 0 < extent_m < 0.015:
        raise ValueError(f"it is {1000 * extent_m:.2g} mm across; if it is in metres, use --unit m")
