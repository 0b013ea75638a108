"""Python values and NumPy arrays, to and from YARP's types."""

import ctypes
from collections.abc import Iterable
from typing import Any

import numpy as np
import yarp

from icub_objects.errors import UserError
from icub_objects.geometry.clouds import MAX_POINTS
from icub_objects.ports.commands import Vocab

_MAX_DEPTH = 32  # of lists in lists; no message has as many, and the stack would overflow
_FLOAT_IMAGES = yarp.ImageFloat, yarp.ImageRgbFloat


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
    vector = sound.sound2VecInterleaved()
    # A std::vector starts with the address of its data. Iterating takes a hundred times as long.
    address = ctypes.c_size_t.from_address(int(vector.this)).value
    samples = np.frombuffer(_memory_at(address, 2 * len(vector)), np.int16) / np.float32(2**15)
    return samples.reshape(-1, max(1, sound.getChannels())), sound.getFrequency()
