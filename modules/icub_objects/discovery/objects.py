"""From a labelling to objects: their boxes, centres and supports."""

from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np
from scipy.spatial import KDTree

from icub_objects.geometry.boxes import Box
from icub_objects.geometry.clouds import BACKGROUND, FIRST_OBJECT, Cloud
from icub_objects.geometry.crops import cut_view
from icub_objects.geometry.planes import heights_m, main_plane
from icub_objects.geometry.solids import Shape, fit_solid
from icub_objects.geometry.views import View

_SAMPLE = 400  # points of an object that its box is fitted to

_DOWNWARDS = np.array([(np.cos(a), np.sin(a)) for a in np.linspace(-1.3, 1.3, 14)])


class Found(NamedTuple):
    label: int
    indices: np.ndarray
    """Of its points in the flattened cloud."""
    box: Box | None
    """In the picture, if the cloud is organised."""
    shape: Shape


def describe(cloud: Cloud, labels: np.ndarray) -> list[Found]:
    flat = labels.ravel()
    on_objects = np.flatnonzero(flat >= FIRST_OBJECT)
    if not len(on_objects):
        return []
    on_objects = on_objects[np.argsort(flat[on_objects], kind="stable")]
    background = np.flatnonzero(flat == BACKGROUND)
    supports = _Supports(cloud.flat_m[background[:: 1 + len(background) // 6000]].astype(float))
    found = []
    for indices in np.split(on_objects, np.flatnonzero(np.diff(flat[on_objects])) + 1):
        box = None
        if labels.ndim == 2:
            y, x = np.divmod(indices, labels.shape[1])
            box = Box.from_xyxy(int(x.min()), int(y[0]), int(x.max()) + 1, int(y[-1]) + 1)
        points = cloud.flat_m[indices[:: 1 + len(indices) // _SAMPLE]].astype(float)
        support = supports.under(points)
        shape = Shape(fit_solid(points, support), support, points.astype(np.float32))
        found.append(Found(int(flat[indices[0]]), indices, box, shape))
    return found


def views_of(cloud: Cloud, labels: np.ndarray, found: list[Found]) -> list[View]:
    """An organised cloud's objects, for the recogniser. Without colour their crops are black."""
    colours = np.zeros((*labels.shape, 3), np.uint8) if cloud.colours is None else cloud.colours
    limbs, views = _limbs(cloud, labels, found), []
    for each in found:
        assert each.box is not None
        view = cut_view(colours, each.label, each.box, (labels == each.label).astype(np.float32))
        views.append(replace(view, shape=each.shape._replace(reaches_in=each.label in limbs)))
    return views


def _limbs(cloud: Cloud, labels: np.ndarray, found: list[Found]) -> set[int]:
    """What reaches in, and the scraps next to it: depth cameras break fingers into pieces."""
    limbs = {each.label for each in found if _reaches_in(cloud, labels, each)}
    scraps = {each.label for each in found if len(each.indices) < 0.008 * labels.size}
    reach, newest = np.ones((labels.shape[1] // 30 + 1,) * 2, np.uint8), limbs
    while newest and scraps - limbs:
        around = cv2.dilate(np.isin(labels, list(newest)).view(np.uint8), reach) > 0
        newest = set(np.unique(labels[around]).tolist()) & scraps - limbs
        limbs = limbs | newest
    return limbs


def _reaches_in(cloud: Cloud, labels: np.ndarray, found: Found) -> bool:
    """Whether it is at the picture's edge, or some way down to that crosses no open table."""
    if found.shape.support is None:
        return False
    start = np.mean(np.divmod(found.indices, labels.shape[1]), 1)
    room = np.where(_DOWNWARDS > 0, np.array(labels.shape) - 1 - start, -start)
    ends = _DOWNWARDS * (room / _DOWNWARDS).min(1, keepdims=True)
    y, x = (start + np.linspace(0, 1, 40)[:, None, None] * ends).round().astype(int).T
    passed, rim = labels[y, x], labels.shape[1] // 80 + 1
    cut_off = np.unique(
        np.r_[labels[-rim:].ravel(), labels[:, :rim].ravel(), labels[:, -rim:].ravel()]
    )
    if found.label in cut_off:
        return True
    free_standing = (passed >= FIRST_OBJECT) & ~np.isin(passed, cut_off)
    low = (passed == BACKGROUND) & (heights_m(cloud.points_m[y, x], found.shape.support) < 0.02)
    beyond = passed != found.label
    return bool((((low | free_standing) & beyond).sum(1) <= 0.15 * beyond.sum(1)).any())


class _Supports:
    """The background's few large planes."""

    def __init__(self, points_m: np.ndarray) -> None:
        self._planes: list[np.ndarray] = []
        self._plane_of = np.full(len(points_m), -1)
        self._tree = KDTree(points_m)
        while len(self._planes) < 5 and len(free := np.flatnonzero(self._plane_of < 0)) > 50:
            rest = points_m[free]
            tolerance_m = np.clip(
                0.02 * np.median(abs(rest - np.median(rest, 0)).max(1)), 0.006, 0.03
            )
            plane = main_plane(rest, tolerance_m)
            on = abs(heights_m(rest, plane)) < 2 * tolerance_m
            if on.sum() < max(30, 0.02 * len(points_m)):
                break
            self._plane_of[free[on]] = len(self._planes)
            self._planes.append(plane)

    def under(self, points_m: np.ndarray) -> np.ndarray | None:
        """The plane that the background around an object lies on, unless that is far off."""
        if not self._planes:
            return None
        distances_m, nearest = self._tree.query(points_m[:: 1 + len(points_m) // 40], 12)
        votes = np.bincount(
            self._plane_of[nearest].ravel() + 1, 1 / (distances_m.ravel() + 0.01) ** 2, 2
        )
        if distances_m.min() > 0.4 or votes[1:].max() < 0.25 * votes.sum():
            return None
        plane = self._planes[votes[1:].argmax()]
        return plane if heights_m(points_m.mean(0), plane) >= 0 else -plane
