"""Random household objects, furniture and people. Lengths are in metres, and y points down."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from icub_objects.stage import paint
from icub_objects.stage.meshes import Profile, handle, rotation, rounded, sheet, turned
from icub_objects.stage.renderer import Body, joined

_LYING = [np.eye(3), rotation(x=np.pi / 2), rotation(z=np.pi / 2), rotation(x=np.pi)]


def between(rng: Generator, low: float, high: float) -> float:
    """Spread evenly on a log scale."""
    return low * (high / low) ** rng.random()


def block(
    size_m: Sequence[float] | np.ndarray, textures: list[np.ndarray], bevel_m: float = 0
) -> Body:
    """A box about the origin. Its sides take the square textures in turn."""
    sides = []
    for side in range(6):
        texture = textures[side % len(textures)]
        # Closer together at the edges, where the bevel is.
        steps = np.linspace(-1, 1, len(texture))
        steps = (steps + np.sin(steps * np.pi / 2)) / 2
        xyz = [np.array(side // 3 * 2 - 1), steps[:, None], steps]
        x, y, z = xyz[-(side % 3) :] + xyz[: -(side % 3)]
        sides.append(sheet(x, y, z, texture))
    body, half = joined(*sides), np.asarray(size_m) / 2
    vertices, bevel_m = body.vertices_m * half, min(bevel_m + 1e-6, half.min())
    core = vertices.clip(bevel_m - half, half - bevel_m)
    out = vertices - core
    return body._replace(vertices_m=core + out * (bevel_m / np.sqrt((out * out).sum(1)))[:, None])


def _palette(rng: Generator) -> list[np.ndarray]:
    return [paint.colour(rng) for _ in range(4)]


def _skin(rng: Generator, printed: float) -> np.ndarray:
    if rng.random() < printed:
        return paint.printed(rng, _palette(rng), 72, 49)
    return paint.plain(paint.colour(rng), 72, 49)


def box(rng: Generator, size_m: Sequence[float] | np.ndarray | None = None) -> Body:
    if size_m is None:
        long_m = between(rng, 0.06, 0.33)
        shares = [1, rng.uniform(0.4, 1), between(rng, 0.13, 0.8)]
        size_m = rng.permutation(np.maximum(long_m * np.array(shares), 0.016))
    palette = _palette(rng)
    textures = [paint.plain(palette[0], 24, 24)]
    if rng.random() < 0.8:
        grounds = [palette[0] if rng.random() < 0.7 else paint.colour(rng) for _ in range(3)]
        textures = [paint.printed(rng, [ground, *palette], 24, 24) for ground in grounds]
    return block(size_m, textures, between(rng, 0.001, 0.012))


def _tin(rng: Generator) -> Body:
    r = between(rng, 0.02, 0.11)
    h, dip = min(0.3, max(0.02, r * between(rng, 0.5, 6))), rng.choice([0, 0.003, 0.008])
    lid, foot = r * rng.choice([1, 1.04]), r * rng.choice([1, 1, rng.uniform(0.7, 1)])
    top = [(0, dip - h), (lid - 0.004, dip - h), (lid - 0.002, -h), (lid, -h), (lid, 0.012 - h)]
    texture = _skin(rng, 0.7)
    if rng.random() < 0.6:
        texture[: int(72 * (r + rng.uniform(0, 0.015)) / (2 * r + h))] = paint.colour(rng)
    return turned([*top, (r, 0.013 - h), (foot, 0), (0, 0)], texture, *_section(rng, 0.2))


def _section(rng: Generator, chance: float) -> tuple[float, float]:
    return (between(rng, 2, 10), rng.uniform(0.5, 1)) if rng.random() < chance else (2, 1)


def _hollow(
    rng: Generator, r: float, h: float, foot: float, printed: float
) -> tuple[Profile, np.ndarray]:
    wall, up = rng.uniform(0.002, 0.006), np.linspace(0, 1, 8)
    radii = r * (foot + (1 - foot) * (1 - (1 - up) ** rng.uniform(1, 3)))
    outside = [(0.0, 0.0), *zip(radii, -h * up, strict=True)]
    lip = [(r + rng.uniform(0, 0.15) * r, -h - 0.002)] if rng.random() < 0.3 else []
    inside = [(max(0, radius - wall), min(y, -wall)) for radius, y in outside[::-1]]
    texture = _skin(rng, printed)
    if rng.random() < 0.6:
        texture[36:] = texture[0, 0] if rng.random() < 0.5 else paint.colour(rng)
    return outside + lip + inside, texture


def _cup(rng: Generator) -> Body:
    r, h = rng.uniform(0.03, 0.052), rng.uniform(0.06, 0.14)
    foot = min(1, rng.uniform(0.6, 1.3))
    profile, texture = _hollow(rng, r, h, foot, 0.5)
    cup = turned(profile, texture)
    if rng.random() < 0.35:
        return cup
    tint = paint.plain(texture[rng.choice([0, 71]), 0], 16, 9)
    grip = handle(rng.uniform(0.022, 0.04), 0.3 * h, rng.uniform(0.004, 0.008), tint)
    return joined(cup, grip.moved(np.eye(3), (r * (1 + foot) / 2 - 0.002, -0.52 * h, 0)))


def _bowl(rng: Generator) -> Body:
    r = rng.uniform(0.055, 0.13)
    profile, texture = _hollow(rng, r, r * rng.uniform(0.2, 1.1), rng.uniform(0.35, 1), 0.25)
    return turned(profile, texture, *_section(rng, 0.3))


def _bottle(rng: Generator) -> Body:
    r = between(rng, 0.022, 0.065)
    h, neck = min(0.33, r * rng.uniform(3, 7)), max(0.011, r * rng.uniform(0.25, 0.7))
    shoulder, waist = rng.uniform(0.55, 0.85), r * min(1, rng.uniform(0.8, 1.3))
    side = [(r, -shoulder * h), (waist, -shoulder * h / 2), (r, -0.1 * h), (0.9 * r, 0), (0, 0)]
    texture = _skin(rng, 0.8)
    texture[: rng.integers(0, 12)] = paint.colour(rng)
    return turned([(0, -h), (neck, -h), (neck, -0.88 * h), *side], texture, *_section(rng, 0.4))


def _lump(rng: Generator) -> Body:
    """Fruit, a ball or a bag."""
    r = between(rng, 0.022, 0.09)
    body = turned(rounded(r, 2 * r * between(rng, 0.6, 1.8)), _skin(rng, 0.4), *_section(rng, 0.4))
    waves = np.sin(body.vertices_m @ rng.normal(0, 2 / r, (3, 4)) + rng.uniform(0, 7, 4)).sum(1)
    return body._replace(vertices_m=body.vertices_m * (1 + rng.uniform(0, 0.06) * waves[:, None]))


def _toy(rng: Generator) -> Body:
    """A lump with limbs, or a rod."""
    texture, r = _skin(rng, 0.3)[::3, ::3], between(rng, 0.01, 0.045)
    parts = [turned(rounded(r, rng.uniform(0.08, 0.2)), texture)]
    for _ in range(rng.integers(0, 4)):
        long_m = rng.uniform(0.04, 0.1)
        limb = turned(rounded(r * rng.uniform(0.4, 0.9), long_m), texture)
        limb = limb.moved(np.eye(3), (0, 0.4 * long_m, 0))
        parts.append(limb.moved(rotation(*rng.normal(0, 1.2, 3)), (0, rng.uniform(-0.03, 0.03), 0)))
    return joined(*parts)


def _scan(rng: Generator, scans: Sequence[Body]) -> Body:
    body = scans[int(rng.integers(len(scans)))]
    colours = body.colours[:, rng.permutation(3)] if rng.random() < 0.5 else body.colours
    scale = rng.uniform(0.85, 1.15, 3) * max(1, 0.06 / np.ptp(body.vertices_m, axis=0).max())
    return Body(body.vertices_m * scale, body.faces, np.ascontiguousarray(colours))


KINDS = 8


def household(rng: Generator, kind: int, scans: Sequence[Body]) -> Body:
    """An object of one of KINDS kinds, standing or lying."""
    if kind == KINDS - 1 and scans:
        body, upright = _scan(rng, scans), 0.7
    else:
        makers = [box, _tin, _cup, _bowl, _bottle, _lump, _toy, box]
        body, upright = makers[kind](rng), [1, 0.65, 0.8, 0.85, 0.75, 0.4, 0.2, 1][kind]
    if rng.random() < upright:
        return body
    return body.moved(_LYING[3 if kind == 3 else rng.integers(1, 4)])


def furnishing(rng: Generator, scans: Sequence[Body]) -> Body:
    """What stands on a floor: a chair, a person, a crate, a bin."""
    choice = rng.random()
    if choice < 0.3:
        return _chair(rng)
    if choice < 0.6:
        return _person(rng)
    body = household(rng, int(rng.integers(KINDS)), scans)
    scale = rng.uniform(0.25, 0.75) / np.ptp(body.vertices_m, axis=0).max()
    return body.moved(scale * np.eye(3))


def _chair(rng: Generator) -> Body:
    cover, frame = ([paint.plain(paint.colour(rng), 10, 10)] for _ in range(2))
    side, thick, back = rng.uniform(0.38, 0.55), rng.uniform(0.02, 0.1), rng.uniform(0.2, 0.5)
    lean, still = rotation(x=-rng.uniform(0, 0.25)), np.eye(3)
    parts = [
        block((side, thick, side), cover, 0.04).moved(still, (0, -0.45, 0)),
        block((side, back, thick), cover, 0.04).moved(lean, (0, -0.58 - back / 2, side / 2)),
        block((rng.uniform(0.06, side), 0.25, 0.03), frame).moved(
            still, (0, -0.55, side / 2 - 0.02)
        ),
    ]
    for turn in np.arange(4) * np.pi / 2 + np.pi / 4:
        leg = block((0.035, 0.45, 0.035), frame).moved(still, (0.6 * side, -0.225, 0))
        if thick > 0.06:  # an office chair
            foot = block((0.3, 0.04, 0.04), frame).moved(still, (0.15, -0.05, 0))
            leg = joined(leg.moved(still, (-0.6 * side, 0, 0)), foot)
        parts.append(leg.moved(rotation(y=turn)))
    return joined(*parts)


def _person(rng: Generator) -> Body:
    shirt, trousers, skin = (_skin(rng, chance)[::3, ::3] for chance in (0.3, 0, 0))
    still, girth = np.eye(3), rng.uniform(0.85, 1.2)
    trunk = [(0, -1.5), (0.2, -1.42), (0.17, -1.1), (0.19, -0.85), (0, -0.8)]
    parts = [
        turned([(r * girth, y) for r, y in trunk], shirt, 2.5, 0.65),
        turned(rounded(0.095, 0.27), skin).moved(still, (0, -1.6, 0)),
    ]
    for side in (-girth, girth):
        for radius, long_m, x, y, cloth, swing in (
            (0.085, 0.95, 0.095, -0.95, trousers, 0.15),
            (0.052, 0.7, 0.21, -1.45, shirt if girth > 1 else skin, 0.3),
        ):
            limb = [(0, 0), (radius, 0.05), (0.65 * radius, long_m - 0.03), (0, long_m)]
            pose = rotation(x=rng.normal(0, swing), z=-side * abs(rng.normal(0, swing / 2)))
            parts.append(turned(limb, cloth).moved(pose, (side * x, y, 0)))
    return joined(*parts).moved(rng.uniform(0.88, 1.06) * still)
