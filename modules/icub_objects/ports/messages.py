"""Arrays, views and intrinsics as the nested lists that bottles carry."""

import base64
from dataclasses import astuple

import numpy as np

from icub_objects.errors import UserError
from icub_objects.geometry.boxes import Box
from icub_objects.geometry.clouds import Intrinsics
from icub_objects.geometry.solids import Shape, Solid
from icub_objects.geometry.views import MASK_PX, Answer, Progress, Sight, View

_INTRINSICS = "focalLengthX", "focalLengthY", "principalPointX", "principalPointY"


def pack_array(array: np.ndarray) -> list:
    """As (dtype (shape) base64), because the Python bindings cannot make a blob."""
    return [array.dtype.str, array.shape, base64.b64encode(array.tobytes()).decode()]


def unpack_array(packed: list) -> np.ndarray:
    dtype, shape, data = packed
    return np.frombuffer(base64.b64decode(data), dtype).reshape(shape)


def pack_sight(sight: Sight, arrays: bool = True) -> list:
    """Without `arrays` it is a few dozen bytes, and enough to draw."""
    views = []
    for view in sight.views:
        entries: list = [["track", view.track], ["box", view.box], ["moving", view.moving]]
        for key in ("crop", "mask", "vector") if arrays else ():
            if (array := getattr(view, key)) is not None:
                entries.append([key, pack_array(array)])
        if view.rivals:
            entries.append(["rivals", view.rivals])
        if view.shape:
            entries += [*view.shape.numbers(), ["points_m", pack_array(view.shape.points_m)]]
            entries.append(["reaches_in", view.shape.reaches_in])
        views.append(entries + ([["answer", view.answer]] if view.answer else []))
    lesson = [["lesson", sight.lesson]] if sight.lesson else []
    frame = [["frame", sight.frame]] if sight.frame else []
    return [
        ["mark", sight.mark],
        ["features", sight.features_id],
        ["views", views],
        *lesson,
        *frame,
    ]


def unpack_sight(message: list) -> Sight:
    try:
        entries = dict(message)
        lesson = Progress(*entries["lesson"]) if "lesson" in entries else None
        views = [_unpack_view(dict(view)) for view in entries["views"]]
        mark, features_id = str(entries["mark"]), str(entries["features"])
        return Sight(views, mark, features_id, lesson, str(entries.get("frame", "")))
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise UserError(f"a message is not a list of views: {cause}") from error


def _unpack_view(entries: dict) -> View:
    crop, mask, vector = (
        unpack_array(entries[key]) if key in entries else None for key in ("crop", "mask", "vector")
    )
    if vector is not None and not (
        vector.ndim == 1 and vector.dtype.kind == "f" and abs(np.linalg.norm(vector) - 1) < 1e-3
    ):
        raise ValueError("a vector must be finite and of unit length")
    if mask is not None and (mask.shape, mask.dtype) != ((MASK_PX, MASK_PX), np.uint8):
        raise ValueError(f"a mask must be {MASK_PX} bytes square")
    crop = np.empty((0, 0, 3), np.uint8) if crop is None else crop
    if (crop.shape[2:], crop.dtype) != ((3,), np.uint8):
        raise ValueError("a crop must have three bytes a pixel")
    answer = Answer(*entries["answer"]) if "answer" in entries else None
    box, moving = Box(*map(int, entries["box"])), bool(entries["moving"])
    shape = _unpack_shape(entries) if "points_m" in entries else None
    return View(
        int(entries["track"]),
        box,
        crop,
        mask,
        moving,
        vector,
        answer,
        shape,
        entries.get("rivals", ()),
    )


def _unpack_shape(entries: dict) -> Shape:
    centre, axes, size = (np.array(entries[name], float) for name in Solid._fields)
    support = np.array(entries["support"], float).reshape(4) if "support" in entries else None
    solid = Solid(centre.reshape(3), axes.reshape(3, 3), size.reshape(3))
    points_m = unpack_array(entries["points_m"]).reshape(-1, 3)
    return Shape(solid, support, points_m, bool(entries["reaches_in"]))


def pack_intrinsics(camera: Intrinsics) -> list:
    """As rgbdSensor_nws_yarp gives them."""
    return [list(pair) for pair in zip(_INTRINSICS, astuple(camera), strict=True)]


def unpack_intrinsics(reply: list) -> Intrinsics:
    try:
        entries = {entry[0]: entry[-1] for entry in reply[-1]}
        return Intrinsics(*(float(entries[key]) for key in _INTRINSICS))
    except (LookupError, TypeError, ValueError) as error:
        raise UserError(f"the camera's reply holds no usable intrinsics: {reply}") from error
