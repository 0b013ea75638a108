"""The stage's props, modelled and painted in code. Lengths are in metres, and y points down."""

from collections.abc import Callable

import cv2
import numpy as np

from icub_objects.stage.meshes import closed, handle, rotation, rounded, turned
from icub_objects.stage.renderer import Body, joined

Colour = tuple[int, ...]

_SIDE = 96  # vertices around and along a shape, and so the size of its texture
_WHITE, _BLACK = (245, 245, 240), (25, 25, 30)


def _moved(body: Body, offset_m: tuple[float, ...], rotation_vector: tuple = (0, 0, 0)) -> Body:
    return body.moved(rotation(*rotation_vector), offset_m)


def _plain(colour: Colour) -> np.ndarray:
    return np.full((_SIDE, _SIDE, 3), colour, np.uint8)


def _printed(texture: np.ndarray, text: str, row: int, ink: Colour) -> np.ndarray:
    cv2.putText(texture, text, (2, row), cv2.FONT_HERSHEY_DUPLEX, 0.5, ink, 1, cv2.LINE_AA)
    return texture


def _mug() -> Body:
    texture = _plain((205, 35, 40))
    for spot in range(24):
        cv2.circle(texture, (spot % 8 * 12 + spot // 8 % 2 * 6, 52 + spot // 8 * 11), 3, _WHITE, -1)
    texture[:42] = _WHITE
    cup = [(0, 0.04), (0.04, 0.04), (0.041, -0.05), (0.046, -0.05), (0.044, 0.05), (0, 0.05)]
    grip = _moved(handle(0.03, 0.03, 0.007, _plain((205, 35, 40))), (0.043, 0, 0))
    return joined(turned(cup, texture), grip)


def _ball() -> Body:
    texture = _plain((250, 210, 30))
    for panel in range(0, _SIDE, 24):
        texture[:, panel : panel + 12] = (30, 70, 200)
    texture[:10] = texture[-10:] = _WHITE
    return turned(rounded(0.055, 0.11), texture)


def _bottle() -> Body:
    texture = _plain((30, 135, 60))
    texture[:16], texture[46:74] = (220, 190, 60), _WHITE
    profile = [(0, -0.09), (0.013, -0.09), (0.013, -0.05), (0.033, -0.02), (0.033, 0.08), (0, 0.08)]
    return turned(profile, _printed(texture, "WATER WATER", 66, _BLACK))


def _book() -> Body:
    texture = _printed(_plain((95, 40, 150)), "ROBOTS ROBOT", 42, _WHITE)
    texture[:21] = texture[-21:] = (235, 230, 210)
    texture[54:60] = (240, 150, 30)
    return turned(closed(0.05, 0.14), texture, squareness=np.inf, flat=0.3)


def _cone() -> Body:
    texture = _plain((250, 110, 20))
    texture[22:32] = texture[44:54] = _WHITE
    profile = [(0, -0.07), (0.01, -0.07), (0.04, 0.05), (0.055, 0.05), (0.055, 0.06), (0, 0.06)]
    return turned(profile, texture)


def _can() -> Body:
    texture = _plain((190, 195, 200))
    texture[20:76] = (20, 170, 190)
    cv2.polylines(
        texture, [np.array([(8 * i, 56 + i % 2 * 12) for i in range(13)])], False, _BLACK, 3
    )
    return turned(closed(0.035, 0.12), _printed(texture, "SODA SODA", 44, _WHITE))


def _carton() -> Body:
    texture = _printed(_plain(_WHITE), "MILK MILK MILK", 50, (20, 60, 170))
    texture[:24], texture[60:76] = (20, 60, 170), (90, 180, 70)
    profile = [(0, -0.085), (0.035, -0.055), (0.035, 0.075), (0, 0.075)]
    return turned(profile, texture, np.inf)


def _apple() -> Body:
    texture = _plain((150, 200, 40))
    texture[:, ::7], texture[:, 3::11] = (200, 120, 40), (110, 160, 30)
    stalk = _moved(turned(closed(0.004, 0.03), _plain((80, 50, 20))), (0, -0.045, 0))
    return joined(turned(rounded(0.047, 0.085), texture), stalk)


def _dice() -> Body:
    texture = _plain(_BLACK)
    for row, columns in ((40, range(6, _SIDE, 12)), (56, range(0, _SIDE + 1, 24))):
        for column in columns:
            cv2.circle(texture, (column, row), 3, _WHITE, -1)
    texture[:7] = texture[-7:] = _WHITE
    return turned(closed(0.04, 0.08), texture, np.inf)


def _vase() -> Body:
    texture = _plain((240, 130, 190))
    for column in range(0, _SIDE, 12):
        cv2.circle(texture, (column + 6, 58), 5, (120, 20, 90), 2)
    profile = [(0, -0.04), (0.02, -0.06), (0.03, -0.07), (0.02, -0.04), (0.05, 0.02), (0.03, 0.06)]
    return turned([*profile, (0, 0.06)], texture)


THINGS: dict[str, Callable[[], Body]] = {
    "mug": _mug,
    "ball": _ball,
    "bottle": _bottle,
    "book": _book,
    "cone": _cone,
    "can": _can,
    "carton": _carton,
    "apple": _apple,
    "dice": _dice,
    "vase": _vase,
}


def arm() -> Body:
    """A hand that grips at the origin, with its forearm along y."""
    skin = _plain((215, 160, 130))
    parts = [
        _moved(turned(rounded(0.04, 0.1), skin, flat=0.45), (0, 0.105, 0.02)),
        _moved(turned(closed(0.026, 0.14), skin), (0, 0.2, 0.02)),
        _moved(turned(closed(0.038, 0.3), _plain((60, 75, 110))), (0, 0.38, 0.02)),
        _moved(turned(rounded(0.011, 0.085), skin), (0.025, 0.075, -0.025), (0.9, 0, 0)),
    ]
    for x in (-0.027, -0.009, 0.009, 0.027):
        parts.append(_moved(turned(rounded(0.009, 0.09), skin), (x, 0.045, 0.035), (-0.3, 0, 0)))
    return joined(*parts)


def shelves(rng: np.random.Generator) -> Body:
    """A wall with shelves full of boxes and tins, about the origin, facing -z."""
    parts = [_moved(turned(closed(2.5, 3), _plain((200, 195, 180)), np.inf, 0.01), (0, 0, 0.2))]
    for level in (-0.4, 0.0, 0.4, 0.8):
        board = turned(closed(1.5, 0.025), _plain((150, 110, 70)), np.inf, 0.1)
        parts.append(_moved(board, (0, level, 0)))
        for x in np.arange(-1.1, 1.1, 0.22) + rng.uniform(-0.04, 0.04, 10):
            blocks = rng.integers(30, 230, 3) + rng.integers(-60, 60, (rng.integers(2, 12), 6, 1))
            texture = cv2.resize(blocks.clip(0, 255).astype(np.uint8), (41, 41), interpolation=0)
            height = rng.uniform(0.12, 0.33)
            prop = turned(
                closed(rng.uniform(0.04, 0.1), height), texture, np.inf if rng.random() < 0.6 else 2
            )
            parts.append(_moved(prop, (x, level - height / 2, 0)))
    return joined(*parts)
