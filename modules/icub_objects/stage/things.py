"""The stage's props, modelled and painted in code. Lengths are in metres, and y points down."""

from collections.abc import Callable

import cv2
import numpy as np

from icub_objects.stage.renderer import Body

Colour = tuple[int, ...]
Mesh = tuple[np.ndarray, np.ndarray, np.ndarray]  # vertices, faces, vertex colours

_SIDE = 96  # vertices around and along a shape, and so the size of its texture
_AROUND = np.linspace(0, 2 * np.pi, _SIDE)
_ALONG = np.linspace(0, 1, _SIDE)
_WHITE, _BLACK = (245, 245, 240), (25, 25, 30)


def _mesh(grid: np.ndarray, texture: np.ndarray) -> Mesh:
    index = np.arange(_SIDE**2).reshape(_SIDE, _SIDE)
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    faces = np.stack([a, b, c, a, c, d], -1).reshape(-1, 3)
    return grid.reshape(-1, 3), faces, texture.reshape(-1, 3)


def _turned(
    profile: list[tuple[float, float]], texture: np.ndarray, boxy: bool = False, flat: float = 1.0
) -> Mesh:
    """Sweep a (radius, y) profile about the y axis: round, or with a rectangular section."""
    points = np.array(profile)
    way = np.r_[0, np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum()]
    radius, y = (np.interp(_ALONG * way[-1], way, column)[:, None] for column in points.T)
    cos, sin = np.cos(_AROUND), np.sin(_AROUND)
    if boxy:
        radius = radius / np.maximum(abs(cos), abs(sin))
    return _mesh(np.dstack(np.broadcast_arrays(radius * cos, y, radius * sin * flat)), texture)


def _closed(radius: float, height: float) -> list[tuple[float, float]]:
    return [(0, -height / 2), (radius, -height / 2), (radius, height / 2), (0, height / 2)]


def _round(radius: float, height: float) -> list[tuple[float, float]]:
    return [(radius * np.sin(a), -height / 2 * np.cos(a)) for a in _AROUND / 2]


def _join(*parts: Mesh) -> Body:
    offsets = np.cumsum([0] + [len(vertices) for vertices, _, _ in parts])
    moved = [(v, f + offset, c) for (v, f, c), offset in zip(parts, offsets, strict=False)]
    return Body(*map(np.concatenate, zip(*moved, strict=True)))


def _moved(mesh: Mesh, offset: tuple[float, ...], rotation_vector: tuple = (0, 0, 0)) -> Mesh:
    rotation = cv2.Rodrigues(np.array(rotation_vector, float))[0]
    return mesh[0] @ rotation.T + offset, mesh[1], mesh[2]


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
    bend, ring = np.pi * (_ALONG[:, None] - 0.5), 0.03 + 0.007 * np.cos(_AROUND)
    handle = 0.043 + ring * np.cos(bend), ring * np.sin(bend), 0.007 * np.sin(_AROUND)
    handle_grid = np.dstack(np.broadcast_arrays(*handle))
    return _join(_turned(cup, texture), _mesh(handle_grid, _plain((205, 35, 40))))


def _ball() -> Body:
    texture = _plain((250, 210, 30))
    for panel in range(0, _SIDE, 24):
        texture[:, panel : panel + 12] = (30, 70, 200)
    texture[:10] = texture[-10:] = _WHITE
    return _join(_turned(_round(0.055, 0.11), texture))


def _bottle() -> Body:
    texture = _plain((30, 135, 60))
    texture[:16], texture[46:74] = (220, 190, 60), _WHITE
    profile = [(0, -0.09), (0.013, -0.09), (0.013, -0.05), (0.033, -0.02), (0.033, 0.08), (0, 0.08)]
    return _join(_turned(profile, _printed(texture, "WATER WATER", 66, _BLACK)))


def _book() -> Body:
    texture = _printed(_plain((95, 40, 150)), "ROBOTS ROBOT", 42, _WHITE)
    texture[:21] = texture[-21:] = (235, 230, 210)
    texture[54:60] = (240, 150, 30)
    return _join(_turned(_closed(0.05, 0.14), texture, boxy=True, flat=0.3))


def _cone() -> Body:
    texture = _plain((250, 110, 20))
    texture[22:32] = texture[44:54] = _WHITE
    profile = [(0, -0.07), (0.01, -0.07), (0.04, 0.05), (0.055, 0.05), (0.055, 0.06), (0, 0.06)]
    return _join(_turned(profile, texture))


def _can() -> Body:
    texture = _plain((190, 195, 200))
    texture[20:76] = (20, 170, 190)
    cv2.polylines(
        texture, [np.array([(8 * i, 56 + i % 2 * 12) for i in range(13)])], False, _BLACK, 3
    )
    return _join(_turned(_closed(0.035, 0.12), _printed(texture, "SODA SODA", 44, _WHITE)))


THINGS: dict[str, Callable[[], Body]] = {
    "mug": _mug,
    "ball": _ball,
    "bottle": _bottle,
    "book": _book,
    "cone": _cone,
    "can": _can,
}


def arm() -> Body:
    """A hand that grips at the origin, with its forearm along y."""
    skin = _plain((215, 160, 130))
    parts = [
        _moved(_turned(_round(0.04, 0.1), skin, flat=0.45), (0, 0.105, 0.02)),
        _moved(_turned(_closed(0.026, 0.14), skin), (0, 0.2, 0.02)),
        _moved(_turned(_closed(0.038, 0.3), _plain((60, 75, 110))), (0, 0.38, 0.02)),
        _moved(_turned(_round(0.011, 0.085), skin), (0.025, 0.075, -0.025), (0.9, 0, 0)),
    ]
    for x in (-0.027, -0.009, 0.009, 0.027):
        parts.append(_moved(_turned(_round(0.009, 0.09), skin), (x, 0.045, 0.035), (-0.3, 0, 0)))
    return _join(*parts)


def shelves(rng: np.random.Generator) -> Body:
    """A wall with shelves full of boxes and tins, about the origin, facing -z."""
    parts = [_moved(_turned(_closed(2.5, 3), _plain((200, 195, 180)), True, 0.01), (0, 0, 0.2))]
    for level in (-0.4, 0.0, 0.4, 0.8):
        board = _turned(_closed(1.5, 0.025), _plain((150, 110, 70)), True, 0.1)
        parts.append(_moved(board, (0, level, 0)))
        for x in np.arange(-1.1, 1.1, 0.22) + rng.uniform(-0.04, 0.04, 10):
            blocks = rng.integers(30, 230, 3) + rng.integers(-60, 60, (rng.integers(2, 12), 6, 1))
            texture = cv2.resize(
                blocks.clip(0, 255).astype(np.uint8), (_SIDE, _SIDE), interpolation=0
            )
            height = rng.uniform(0.12, 0.33)
            prop = _turned(_closed(rng.uniform(0.04, 0.1), height), texture, rng.random() < 0.6)
            parts.append(_moved(prop, (x, level - height / 2, 0)))
    return _join(*parts)
