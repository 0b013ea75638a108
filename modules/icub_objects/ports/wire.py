"""Python values, NumPy arrays and views, to and from YARP's types."""

import base64
import ctypes
from collections.abc import Iterable
from dataclasses import astuple
from typing import Any

import numpy as np
import yarp

from icub_objects.errors import UserError
from icub_objects.geometry.boxes import Box
from icub_objects.geometry.clouds import MAX_POINTS, Intrinsics
from icub_objects.geometry.solids import Shape, Solid
from icub_objects.geometry.views import MASK_PX, Answer, Progress, Sight, View
from icub_objects.ports.commands import Vocab

_MAX_DEPTH = 32  # of lists in lists; no message has as many, and the stack would overflow
_FLOAT_IMAGES = yarp.ImageFloat, yarp.ImageRgbFloat
_INTRINSICS = "focalLengthX", "focalLengthY", "principalPointX", "principalPointY"


def fill_bottle(bottle: yarp.Bottle, values: Iterable[Any]) -> yarp.Bottle:
    """Append numbers, text and nested sequences of them. Booleans become 0 and 1."""
    for value in values:
        if isinstance(value, Vocab):
            bottle.addVocab32(str(value))
        elif isinstance(value, str):
            bottle.addString(value.encode(errors="replace").decode())
        elif isinstance(value, int | np.integer):
            (bottle.addInt32 if abs(int(value)) < 2**31 else bottle.addInt64)(int(value))
        elif isinstance(value, float | np.floating):
            bottle.addFloat64(float(value))
        else:
            fill_bottle(bottle.addList(), value)
    return bottle


def read_bottle(bottle: yarp.Bottle, depth: int = 0) -> list:
    return [_read_value(bottle.get(index), depth) for index in range(bottle.size())]


def _read_value(value: yarp.Value, depth: int) -> Any:
    if value.isString():
        return value.asString()
    if value.isList():
        return read_bottle(value.asList(), depth + 1) if depth < _MAX_DEPTH else []
    if value.isInt32() or value.isInt64():
        return value.asInt64()
    if value.isFloat64() or value.isFloat32():
        return value.asFloat64()
    return value.toString()


def _memory_at(address: Any, size_bytes: int) -> ctypes.Array:
    return (ctypes.c_uint8 * size_bytes).from_address(int(address))


def pixels(image: yarp.Image) -> np.ndarray:
    """An image's own memory: (height, width, 3), or (height, width) for mono and depth."""
    height, width, size = image.height(), image.width(), image.getPixelSize()
    if height * width == 0:
        raise UserError("an empty picture arrived")
    if height * width > MAX_POINTS:
        raise UserError(f"{width}x{height} is over the limit of {MAX_POINTS // 10**6} megapixels")
    kind = np.dtype(np.float32 if isinstance(image, _FLOAT_IMAGES) else np.uint8)
    raw = _memory_at(image.getRawImage(), height * image.getRowSize())
    shape, strides = (
        (height, width, size // kind.itemsize),
        (image.getRowSize(), size, kind.itemsize),
    )
    array = np.ndarray(shape, kind, raw, 0, strides)
    return array[..., 0] if shape[2] == 1 else array


def fill_image(image: yarp.Image, picture: np.ndarray) -> None:
    image.resize(*picture.shape[1::-1])
    pixels(image)[:] = picture


def numbers(vector: yarp.Vector) -> np.ndarray:
    """A vector's own memory."""
    return np.frombuffer(_memory_at(vector.data(), 8 * vector.size()), float)


def fill_vector(vector: yarp.Vector, values: np.ndarray) -> None:
    vector.resize(len(values))
    numbers(vector)[:] = values


def read_sound(sound: yarp.Sound) -> tuple[np.ndarray, int]:
    """(frames, channels) float32 from -1 to 1, and the rate in Hz."""
    samples = np.array(sound.sound2VecInterleaved(), np.float32) / 2**15
    return samples.reshape(-1, max(1, sound.getChannels())), sound.getFrequency()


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
