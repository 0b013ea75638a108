"""Random tables and rooms, with things that stand apart, touch, lean, pile up and hide each other.

The things stand on y = 0, about the origin, and y points down.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from icub_objects.stage import paint, props
from icub_objects.stage.meshes import closed, rotation, sheet, turned
from icub_objects.stage.props import between
from icub_objects.stage.renderer import Body

_CELLS = 256
_STILL = np.eye(3)


class Setting(NamedTuple):
    support: Body
    surroundings: list[Body]
    things: list[Body]
    target_m: np.ndarray
    distance_m: float
    """From the target, along -z and up by the elevation, to where a camera sees the things well."""
    elevation_rad: float


class _Placed(NamedTuple):
    centre_m: np.ndarray
    half_m: np.ndarray
    yaw_rad: float


class Heap:
    """Lets things down from above until they meet what is there, by a map of heights."""

    def __init__(self, rng: Generator, reach_m: float) -> None:
        self._rng, self._reach_m, self._cell_m = rng, reach_m, max(0.012, reach_m / 25)
        self._heights_m = np.zeros(_CELLS * _CELLS)
        self.placed: list[_Placed] = []
        self.things: list[Body] = []

    def add(self, body: Body, manner: str) -> bool:
        """Try a few places, and say whether one suited the manner."""
        low, high = body.vertices_m.min(0), body.vertices_m.max(0)
        body, half = body.moved(_STILL, -(low + high) / 2), (high - low) / 2
        for _ in range(8):
            centre, yaw, tilt, highest_m = self._propose(half, manner if self.placed else "apart")
            pose = rotation(y=yaw) @ tilt
            # A little narrower, or a neighbour that it only touches would lift it.
            narrow = (1 - 0.012 / half.clip(0.024)) * (1, 0, 1) + (0, 1, 0)
            outline = (body.vertices_m[::3] * narrow) @ pose.T + centre * (1, 0, 1)
            rest_m = (self._heights_m[self._cells(outline)] + outline[:, 1]).max()
            if rest_m - outline[:, 1].max() <= highest_m:
                centre[1] = -rest_m
                self.things.append(body.moved(pose, centre))
                self.placed.append(_Placed(centre, half, yaw))
                vertices = self.things[-1].vertices_m
                np.maximum.at(self._heights_m, self._cells(vertices), -vertices[:, 1])
                return True
        return False

    def _cells(self, points_m: np.ndarray) -> np.ndarray:
        cells = (points_m[:, ::2] / self._cell_m + _CELLS / 2).astype(int).clip(0, _CELLS - 1)
        return cells[:, 0] * _CELLS + cells[:, 1]

    def _propose(
        self, half: np.ndarray, manner: str
    ) -> tuple[np.ndarray, float, np.ndarray, float]:
        """A place, a yaw, a tilt, and how high above the support the thing may come to rest."""
        rng = self._rng
        yaw = rng.uniform(0, 2 * np.pi) if rng.random() < 0.7 else rng.normal(0, 0.15)
        if manner == "apart":
            return rng.uniform(-1, 1, 3) * self._reach_m, yaw, _STILL, 0.003
        other = self.placed[rng.integers(len(self.placed))]
        if manner == "across":  # behind the tallest of a few, and broadside to the camera
            few = rng.integers(len(self.placed), size=3)
            other = min(
                (self.placed[i] for i in few), key=lambda p: p.half_m[::2].min() / p.half_m[1]
            )
            gap = other.half_m[::2].mean() + half[::2].min() + between(rng, 0.005, 0.1)
            yaw = np.pi / 2 * (half[2] > half[0]) + rng.normal(0, 0.35)
            behind = np.array([rng.normal(0, 0.25 * half.max()), 0, gap])
            return other.centre_m + behind, yaw, _STILL, 0.003
        if manner == "hiding":
            gap = other.half_m[::2].mean() + half[::2].mean() + rng.uniform(0, 0.1)
            offset = rng.normal(0, 0.4 * other.half_m.max()), 0, gap * rng.choice([-1, 1])
            return other.centre_m + offset, yaw, _STILL, 0.003
        aligned = other.yaw_rad + rng.normal(0, rng.choice([0.01, 0.15]))
        spare = other.half_m - half
        flush = spare * rng.choice([-1, 1], 3) + rng.normal(0, 0.004, 3)
        offset = np.where(rng.random(3) < 0.4, flush, rng.uniform(-0.6, 0.6, 3) * other.half_m)
        axis, sign = rng.choice([0, 2]), rng.choice([-1, 1])
        tilt, highest_m = _STILL, 0.3
        if manner == "beside":
            offset[axis] = sign * (other.half_m[axis] + half[axis] + between(rng, 0.0005, 0.02))
            yaw, highest_m = aligned, 0.003 + max(0, -other.centre_m[1] - other.half_m[1])
        elif manner == "leaning":
            offset[axis] = sign * (other.half_m[axis] + half[axis] * rng.uniform(-0.2, 0.7))
            angle = sign * rng.uniform(0.2, 0.9) * (1 if half[axis] > half[1] else -0.6)
            yaw, tilt = aligned, rotation(z=angle) if axis == 0 else rotation(x=-angle)
            highest_m = 0.03
        elif manner == "tossed":
            tilt, highest_m = rotation(*rng.normal(0, 0.4, 3)), 0.12
        else:
            yaw = aligned if rng.random() < 0.6 else yaw
            offset *= rng.choice([0.2, 1], p=[0.3, 0.7])
            highest_m *= half[0] * half[2] < 3 * other.half_m[0] * other.half_m[2]
        return other.centre_m + rotation(y=other.yaw_rad) @ offset, yaw, tilt, highest_m


def _fill(rng: Generator, count: int, reach_m: float, scans: Sequence[Body]) -> list[Body]:
    heap = Heap(rng, reach_m)
    kinds = rng.dirichlet(np.array([5, 2.3, 1.6, 1.3, 1, 0.4, 0.3, 1.8]) * 0.6)
    manners = rng.dirichlet([1.8, 1.0, 1.5, 1.4, 0.6, 0.3, 1.8])
    body = None
    for _ in range(count):
        if body is None or rng.random() < 0.93:  # or else a twin
            body = props.household(rng, rng.choice(props.KINDS, p=kinds), scans)
        manner = rng.choice(
            ["apart", "hiding", "beside", "on", "leaning", "tossed", "across"], p=manners
        )
        # Laid on its longest side, it sticks out to the left and right of what hides it.
        lying = manner == "across" and np.ptp(body.vertices_m, axis=0).argmax() == 1
        heap.add(body.moved(rotation(z=np.pi / 2)) if lying else body, str(manner))
    return heap.things


def _plane(rng: Generator, side_m: float = 16) -> Body:
    """Level, and finer near the middle."""
    steps = np.sinh(np.linspace(-2, 2, 64)) / np.sinh(2) * side_m / 2
    return sheet(steps[:, None], np.zeros(1), steps, paint.grained(rng, 64))


def _table(rng: Generator, half_x: float, half_z: float, height_m: float) -> list[Body]:
    """Its top, whose surface is at y = 0, and what is under it."""
    texture, thick = paint.grained(rng, 48), between(rng, 0.015, 0.1)
    if rng.random() < 0.12:
        top = turned(closed(max(half_x, half_z) * 1.2, thick), texture)
    else:
        top = props.block((2 * half_x, thick, 2 * half_z), [texture], 0.004)
    parts, wood = [top.moved(_STILL, (0, thick / 2, 0))], [texture[:8, :8]]
    if rng.random() < 0.25:
        body = props.block((1.9 * half_x, height_m, 1.9 * half_z), wood)
        return [*parts, body.moved(_STILL, (0, height_m / 2 + thick, 0))]
    leg = props.block((0.05, height_m, 0.05), wood)
    places = [
        (x * half_x, height_m / 2 + thick, z * half_z) for x in (-0.9, 0.9) for z in (-0.9, 0.9)
    ]
    return parts + [leg.moved(_STILL, place) for place in places]


def _walls(rng: Generator, floor_y: float, nearest_m: float, chance: float) -> list[Body]:
    """Up to three, with the doors, skirting boards and cupboards that belong to the building."""
    bodies, yaw = [], rng.uniform(-0.7, 0.7)
    for turn in (-np.pi / 2, 0, np.pi / 2):
        if rng.random() > chance:
            continue
        wall = [_plane(rng).moved(rotation(x=np.pi / 2))]
        for _ in range(rng.integers(0, 4)):
            size = rng.uniform(0.6, 2.2), rng.uniform(0.8, 2.4), float(rng.choice([0.03, 0.1, 0.9]))
            if rng.random() < 0.3:
                size = 8, rng.uniform(0.05, 0.15), rng.uniform(0.02, 0.12)
            fitting = props.block(size, [paint.grained(rng, 24)], 0.005)
            if size[2] < 0.9 or nearest_m > 1:
                wall.append(fitting.moved(_STILL, (rng.uniform(-2, 2), -size[1] / 2, 0)))
        away_m = nearest_m + between(rng, 0.02, 3)
        bodies += [
            b.moved(_STILL, (0, floor_y, away_m)).moved(rotation(y=yaw + turn)) for b in wall
        ]
    return bodies


def table_top(rng: Generator, scans: Sequence[Body]) -> Setting:
    count = int(rng.choice([rng.integers(0, 7), rng.integers(5, 30)], p=[0.25, 0.75]))
    reach_m = rng.uniform(0.06, 0.13) + 0.04 * count**0.5 * rng.uniform(0.5, 1.2)
    things = _fill(rng, count, reach_m, scans)
    if rng.random() < 0.2:
        support, surroundings, floor_y = _plane(rng), [], 0.0
    else:
        half_x, half_z = (reach_m + 0.08 + between(rng, 0.02, 0.8) for _ in range(2))
        floor_y, pose = rng.uniform(0.4, 0.85), rotation(y=rng.normal(0, 0.4))
        table = _table(rng, half_x, half_z, floor_y)
        support, *surroundings = (part.moved(pose) for part in table)
        surroundings.append(_plane(rng).moved(_STILL, (0, floor_y, 0)))
        for turn in rng.uniform(-2, 2, rng.integers(0, 4)):
            body, away_m = props.furnishing(rng, scans), max(half_x, half_z) + rng.uniform(0.5, 2)
            place = 0, floor_y - body.vertices_m[:, 1].max(), away_m
            things.append(body.moved(rotation(y=7 * turn), place).moved(rotation(y=turn)))
    surroundings += _walls(rng, floor_y, reach_m + 0.15, 0.4)
    distance_m = max(reach_m + 0.25, rng.choice([rng.uniform(0.6, 1.1), between(rng, 0.4, 1.8)]))
    elevation = rng.uniform(0.45, 0.95) if rng.random() < 0.65 else rng.uniform(0.2, 1.55)
    target = rng.normal((0, -0.05, 0), 0.08 * distance_m) * (1, 0.3, 1)
    return Setting(support, surroundings, things, target, distance_m, elevation)


def room(rng: Generator, scans: Sequence[Body]) -> Setting:
    reach_m = rng.uniform(0.8, 2)
    heap = Heap(rng, reach_m)
    surroundings, on_desks, desks = _walls(rng, 0, reach_m + 0.3, 0.85), [], 0
    for _ in range(rng.integers(0, 3)):
        half_x, half_z, height_m = rng.uniform((0.4, 0.3, 0.6), (0.9, 0.5, 0.95))
        space = props.block((2 * half_x, height_m, 2 * half_z), [paint.plain(np.zeros(3), 24, 24)])
        if heap.add(space, "apart"):
            desks += 1
            centre, _, yaw = heap.placed[-1]
            pose = rotation(y=yaw), (centre[0], -height_m, centre[2])
            surroundings += [part.moved(*pose) for part in _table(rng, half_x, half_z, height_m)]
            things = _fill(rng, int(rng.integers(0, 7)), 0.5 * half_z, scans)
            on_desks += [thing.moved(1.5 * _STILL).moved(*pose) for thing in things]
    for _ in range(rng.integers(1, 10)):
        heap.add(
            props.furnishing(rng, scans), str(rng.choice(["apart", "apart", "beside", "hiding"]))
        )
    if rng.random() < 0.6:
        surroundings.append(_plane(rng).moved(_STILL, (0, -rng.uniform(2.3, 3.2), 0)))
    things = on_desks + heap.things[desks:]
    distance_m, target = reach_m + rng.uniform(0.8, 2), np.array([0, -rng.uniform(0.3, 1.2), 0])
    return Setting(_plane(rng), surroundings, things, target, distance_m, rng.uniform(0, 0.25))
