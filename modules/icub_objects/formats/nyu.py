"""NYU Depth v2's labelled file, split by class as in the discovery paper."""

from pathlib import Path

import h5py
import numpy as np

from icub_objects.geometry.clouds import BACKGROUND, FIRST_OBJECT, NO_READING, Cloud, Intrinsics

_CAMERA = Intrinsics(518.8579, 519.4696, 325.5824, 253.7362)
_STRUCTURE = {"wall", "floor", "ceiling"}
_TRAINING_SHARE = 0.6


def count_frames(path: Path) -> int:
    with h5py.File(path) as file:
        return len(file["labels"])


def training_classes(count: int) -> np.ndarray:
    """A flag for each class, from class 1 on. The paper does not list its own choice."""
    return np.random.default_rng(0).permutation(count) < _TRAINING_SHARE * count


def read_frame(path: Path, index: int, training: bool) -> Cloud:
    """To train, the test classes are background; to score, the training classes are left out."""
    with h5py.File(path) as file:
        # MATLAB stores arrays with their axes reversed.
        colour, depth_m, classes, instances = (
            file[key][index].T for key in ("images", "rawDepths", "labels", "instances")
        )
        names = ["".join(map(chr, file[name][()].ravel())) for name in file["names"][()].ravel()]
    structure = np.r_[False, [name in _STRUCTURE for name in names]]
    wanted = np.r_[False, training_classes(len(names)) == training] & ~structure
    objects = np.where(wanted[classes], classes.astype(int) * 256 + instances, 0)
    labels = np.searchsorted(np.unique(np.r_[0, objects.ravel()]), objects) + FIRST_OBJECT - 1
    background = structure[classes] | training & (classes > 0)
    labels = np.where(objects > 0, labels, np.where(background, BACKGROUND, NO_READING))
    return _CAMERA.cloud(depth_m, np.ascontiguousarray(colour), labels * (depth_m > 0))
