"""What `discover` writes for a scene."""

import json
from pathlib import Path

import cv2
import numpy as np

from icub_objects.discovery.objects import Found
from icub_objects.discovery.viewpoint import lattice_for
from icub_objects.files import replacing
from icub_objects.formats.clouds import write_ply
from icub_objects.formats.pictures import write_picture
from icub_objects.geometry.clouds import FIRST_OBJECT, NO_READING, Cloud

_VIEW_PX = 640, 480


def label_colours(labels: np.ndarray) -> np.ndarray:
    """RGB: black for no reading, grey for background, and hues that differ for the objects."""
    number = np.arange(max(FIRST_OBJECT, labels.max(initial=0)) + 1)
    hsv = np.stack(
        [number * 0.618 % 1 * 180, 255 - number // 3 % 2 * 100, 255 - number % 3 * 35], 1
    )
    palette = cv2.cvtColor(hsv.astype(np.uint8)[None], cv2.COLOR_HSV2RGB)[0]
    palette[:FIRST_OBJECT] = [[0] * 3, [110] * 3]
    return palette.take(labels, 0)


def overlay(picture: np.ndarray | None, labels: np.ndarray, found: list[Found]) -> np.ndarray:
    """Objects tinted and numbered, on the colour picture if there is one."""
    tinted = label_colours(labels)
    if picture is not None:
        tinted = cv2.addWeighted(tinted, 0.65, np.ascontiguousarray(picture), 0.35, 0)
    for each in found:
        if each.box:
            corner = [round(at) for at in each.box.centre]
            for ink, width in (((0, 0, 0), 3), ((255, 255, 255), 1)):
                cv2.putText(tinted, str(each.label), corner, 0, 0.4, ink, width, cv2.LINE_AA)
    return tinted


def preview(cloud: Cloud, labels: np.ndarray, found: list[Found]) -> np.ndarray:
    """The input on the left, and its objects on the right."""
    if labels.ndim == 2:
        picture = cloud.colours
        if picture is None:
            picture = _shaded(np.linalg.norm(cloud.points_m - cloud.sample_m(1)[0], axis=-1))
        return np.hstack([picture, overlay(picture, labels, found)])
    nearest, range_m = _seen(cloud)
    picture = _shaded(range_m)
    if cloud.colours is not None:
        picture = cloud.colours[nearest] // 4 * 3 + picture // 4
    picture[nearest < 0] = 0
    return np.hstack(
        [picture, overlay(picture, np.where(nearest < 0, NO_READING, labels[nearest]), [])]
    )


def _shaded(range_m: np.ndarray) -> np.ndarray:
    """Grey, and darker where something nearer is beside it."""
    filled = np.nan_to_num(range_m, nan=np.nanmax(range_m)).astype(np.float32)
    behind = (filled - cv2.erode(filled, np.ones((5, 5), np.uint8))) / (np.ptp(filled) + 1e-9)
    grey = np.isfinite(range_m) * (60 + 190 * np.exp(-40 * behind))
    return np.repeat(grey.astype(np.uint8)[..., None], 3, 2)


def _seen(cloud: Cloud) -> tuple[np.ndarray, np.ndarray]:
    """A picture of an unorganised cloud: each pixel's point, or -1, and its depth."""
    lattice = lattice_for(cloud)
    assert lattice is not None
    read = np.flatnonzero(np.isfinite(cloud.flat_m).all(1))
    read = read[:: 1 + len(read) // 1_000_000]
    offsets = cloud.flat_m[read] - lattice.viewpoint_m
    if lattice.single_view:
        x, y, depth = lattice.axes @ offsets.T
        x, y = x / depth.clip(1e-6), y / depth.clip(1e-6)
    else:  # from above at a slant, z being up as it is in most scans
        x, y, depth = (
            np.array([[0.87, -0.5, 0], [-0.43, -0.75, -0.5], [0.25, 0.43, -0.87]]) @ offsets.T
        )
    places = np.c_[x, y]
    low, high = np.percentile(places, [0.1, 99.9], axis=0)
    scale = (0.95 * np.array(_VIEW_PX) / (high - low + 1e-12)).min()
    column, row = ((places - (low + high) / 2) * scale + np.array(_VIEW_PX) / 2).T
    # Each point is a square, wide enough for a sparse cloud to look solid.
    side = int(np.clip(np.sqrt(np.prod(_VIEW_PX) / len(read)) + 1, 2, 8))
    pixel = row.clip(0, _VIEW_PX[1] - 1).astype(int), column.clip(0, _VIEW_PX[0] - 1).astype(int)
    order = np.argsort(depth)
    rank = np.full(_VIEW_PX[::-1], len(read), np.float32)
    np.minimum.at(rank, (pixel[0][order], pixel[1][order]), np.arange(len(read), dtype=np.float32))
    shown = cv2.erode(rank, np.ones((side, side), np.uint8)).astype(int)
    return np.r_[read[order], -1][shown], np.r_[depth[order], np.nan][shown]


def write_results(folder: Path, cloud: Cloud, labels: np.ndarray, found: list[Found]) -> None:
    with replacing(folder / "labels.npy") as scratch:
        np.save(scratch, labels)
    write_picture(folder / "preview.png", preview(cloud, labels, found))
    if labels.ndim == 2:
        write_picture(folder / "labels.png", labels.astype(np.uint16))
    read = labels.ravel() != NO_READING
    kept = labels.ravel()[read]
    write_ply(folder / "objects.ply", cloud.flat_m[read], label_colours(kept), kept)
    entries = [
        {
            "label": each.label,
            "points": len(each.indices),
            "box_px": each.box and each.box.xyxy,
            **{name: value.round(5).tolist() for name, value in each.shape.solid._asdict().items()},
            "support": None if each.shape.support is None else each.shape.support.tolist(),
        }
        for each in found
    ]
    with replacing(folder / "objects.json") as scratch:
        scratch.write_text("[\n" + ",\n".join(map(json.dumps, entries)) + "\n]\n")
