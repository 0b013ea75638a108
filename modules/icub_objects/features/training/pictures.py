"""Made-up snapshots of a held or standing object, each with its true outline."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from icub_objects.stage import paint, props
from icub_objects.stage.meshes import rotation, rounded, turned
from icub_objects.stage.renderer import Body, Renderer, joined

_BEHIND, _OBJECT, _HAND = 1, 2, 3
_DISTANCE = 8.0
_STILL = np.eye(3)


def snapshot(
    rng: Generator, photos: Sequence[np.ndarray], meshes: Sequence[Body], side_px: int
) -> tuple[np.ndarray, np.ndarray]:
    """An RGB picture, and its mask from 0 to 1."""
    size = side_px * 3 // 2
    renderer = Renderer(size, size, _DISTANCE / 2)  # so that the picture spans -1 to 1
    lamp = rng.normal((0, -0.6, -0.8), 0.5)
    renderer.lamp = lamp / np.linalg.norm(lamp)
    picture = renderer.blank()

    def draw(body: Body, place: np.ndarray | tuple, label: int) -> None:
        renderer.draw(picture, body, _STILL, np.add(place, (0, 0, _DISTANCE)), label)

    body = _posed(rng, _thing(rng, meshes))
    for _ in range(rng.integers(1, 5) * (rng.random() < 0.3)):
        other = body if rng.random() < 0.3 else _posed(rng, _thing(rng, meshes))
        angle, away = rng.uniform(0, 2 * np.pi), rng.uniform(1.2, 2)
        draw(other, (away * np.cos(angle), away * np.sin(angle), 2.5), _BEHIND)
    draw(body, rng.normal(0, 0.06, 3), _OBJECT)
    if rng.random() < 0.55:
        draw(_hand(rng, body), (0, 0, 0), _HAND)

    colour, on_object = picture.colour.astype(np.float32), picture.labels == _OBJECT
    if rng.random() < 0.55:  # or the network would learn that what looks real is background
        relief = colour.mean(2, keepdims=True) / (colour[on_object].mean() + 1)
        print_ = _crop(rng, photos, size) * (0.5 + 0.5 * relief.clip(0, 2))
        share = rng.uniform(0.4, 1)
        colour[on_object] += share * (print_ - colour)[on_object]
    shadow = cv2.GaussianBlur(
        np.roll(on_object, rng.integers(0, 14), 0).astype(np.float32), (0, 0), rng.uniform(3, 12)
    )
    backdrop = (
        _backdrop(rng, photos, size) * (1 - rng.uniform(-0.4, 0.6) * shadow).clip(0, 1)[..., None]
    )
    colour = np.where(picture.labels[..., None] > 0, colour, backdrop)
    colour *= rng.normal(1, 0.08, 3) * (
        rng.uniform(0.6, 1.2) + 0.1 * paint.blotches(rng, (size, size), 60)[..., None]
    )
    if rng.random() < 0.07:
        colour[:] = colour.mean(2, keepdims=True)
    small = int(side_px * min(1, rng.uniform(0.35, 1.5)))
    noisy = cv2.resize(colour, (small, small), interpolation=cv2.INTER_AREA) + rng.normal(
        0, rng.uniform(0, 4), (small, small, 3)
    )
    return cv2.resize(noisy.clip(0, 255).astype(np.uint8), (side_px, side_px)), on_object.astype(
        np.float32
    )


def _thing(rng: Generator, meshes: Sequence[Body]) -> Body:
    choice = rng.random()
    if choice < 0.25:
        return _creature(rng)
    if choice < 0.32:
        return props.furnishing(rng, meshes)
    return props.household(rng, min(props.KINDS - 1, int(rng.integers(props.KINDS + 3))), meshes)


def _limb(
    start: np.ndarray, end: np.ndarray, radius: float, texture: np.ndarray, squareness: float = 2
) -> Body:
    way = end - start
    long = np.linalg.norm(way)
    axis = np.cross((0, 1, 0), way) + 1e-9
    turn = rotation(*axis / np.linalg.norm(axis) * np.arccos(way[1] / long))
    profile = [(r, y + np.sign(y) * long / 2) for r, y in rounded(radius, 2 * radius)[::5]]
    return turned(profile, texture, squareness).moved(turn, (start + end) / 2)


def _creature(rng: Generator) -> Body:
    """A trunk with legs, wheels or a neck, since toys have thin parts and gaps."""
    palette = [paint.colour(rng) for _ in range(3)]
    skin = paint.printed(rng, palette[: rng.integers(1, 4)], 24, 13)
    girth, leg, thin = rng.uniform(0.18, 0.4), rng.uniform(0.1, 0.9), rng.uniform(0.05, 0.14)
    parts = [
        _limb(np.array([-0.5, 0, 0]), np.array([0.5, 0, 0]), girth, skin, float(rng.choice([2, 5])))
    ]
    legs = skin if rng.random() < 0.6 else paint.plain(palette[1] * rng.random(), 12, 9)
    for hip in np.array([(x, 0.1, z) for x in (-0.5, 0.5) for z in (-0.6 * girth, 0.6 * girth)]):
        parts.append(_limb(hip, hip + rng.normal((0, leg + 0.1, 0), 0.08), thin, legs))
    for joint in np.array([(0.55, 0, 0), (-0.55, 0, 0), (0, -0.1, 0)])[: rng.integers(1, 4)]:
        for _ in range(rng.integers(1, 3)):
            end = joint + rng.normal((0.4 * joint[0], -0.15, 0), 0.17)
            parts.append(_limb(joint, end, girth * rng.uniform(0.2, 0.8), skin))
            joint = end
    return joined(*parts)


def _posed(rng: Generator, body: Body) -> Body:
    """Turned, centred, and scaled to fill much of the picture."""
    turn = (
        rotation(z=rng.normal(0, 0.3))
        @ rotation(x=rng.uniform(-0.2, 1.3))
        @ rotation(y=rng.uniform(0, 7))
    )
    vertices = body.vertices_m @ turn.T
    low, high = vertices.min(0), vertices.max(0)
    scale = (
        2 * min(1.05, rng.triangular(0.35, 0.85, 1.1)) / max(*(high - low)[:2], (high - low)[2] / 2)
    )
    return body._replace(vertices_m=(vertices - (low + high) / 2) * scale)


def _hand(rng: Generator, held: Body) -> Body:
    """It comes from the picture's edge, and its fingers lie over the object's rim or behind it."""
    turn = rotation(z=rng.normal(0, 1.2))
    reach = np.percentile(held.vertices_m @ turn[:, 1], 90)
    front = held.vertices_m[:, 2].min() - 0.1
    tone = (
        np.array([240, 195, 170])
        * rng.uniform(0.4, 1) ** np.array([1, 1.25, 1.4])
        * rng.normal(1, 0.03, 3)
    )
    skin = paint.plain(tone.clip(0, 255), 16, 13)
    skin[:, :: rng.choice([6, 13])] = skin[0, 0] * rng.uniform(0.6, 1)
    size = rng.uniform(0.6, 1.5)
    palm = np.array(
        [rng.normal(0, 0.15), reach + size * rng.uniform(0.15, 0.5), rng.choice([front, 0.6])]
    )
    parts = [_limb(palm, palm + rng.normal((0, 1.5, 0), 0.2), 0.27 * size, skin)]
    fingers, spread = rng.integers(1, 6), rng.uniform(0, 0.8)
    for finger in np.arange(fingers) - (fingers - 1) / 2:
        root = np.array(
            [palm[0] + 0.16 * size * finger, palm[1], front if rng.random() < 0.75 else 0.6]
        )
        tip = root + size * rng.normal((0.16 * finger * spread, -0.6, 0), (0.04, 0.1, 0.02))
        parts.append(_limb(root, tip, 0.075 * size, skin))
    return joined(*parts).moved(turn)


def _crop(rng: Generator, photos: Sequence[np.ndarray], size: int) -> np.ndarray:
    photo = photos[int(rng.integers(len(photos)))]
    side = int(min(photo.shape[:2]) * rng.uniform(0.25, 1))
    top, left = (rng.integers(length - side + 1) for length in photo.shape[:2])
    crop = np.rot90(photo[top : top + side, left : left + side], int(rng.integers(4)))
    crop = crop[..., rng.permutation(3)] if rng.random() < 0.4 else crop
    return cv2.resize(np.ascontiguousarray(crop), (size, size)).astype(np.float32)


def _backdrop(rng: Generator, photos: Sequence[np.ndarray], size: int) -> np.ndarray:
    if rng.random() < 0.75:
        return _crop(rng, photos, size)
    wall, table = (cv2.resize(paint.grained(rng, 48), (size, size)) for _ in range(2))
    horizon = int(rng.integers(-size // 2, size))
    wall[max(0, horizon) :] = (table if rng.random() < 0.5 else wall * rng.uniform(0.6, 1))[
        max(0, horizon) :
    ]
    return wall.astype(np.float32)
