"""The voxel cloud: points binned into cells, with each cell's neighbours and normal."""

import math
from typing import NamedTuple

import numpy as np

from icub_objects.discovery import kernels as k
from icub_objects.discovery.kernels import kernel
from icub_objects.geometry.clouds import NO_READING, Cloud

# Columns of Voxels.table
POSITION, NORMAL, COLOUR, POINTS, SIZE, ROUGHNESS = 0, 3, 6, 9, 10, 11

_BITS = 20
MIDDLE = 1 << _BITS - 1
_MIN_POINTS_A_VOXEL = 2.0  # with fewer, neighbouring points no longer fall in touching cells
_MAX_VOXELS = 2_000_000  # bounds the memory
_NOISE_DOUBLES_AT_M = 3.0  # a triangulating sensor's depth error grows with the range squared


class Lattice(NamedTuple):
    """How space is cut up. Cells are cubes, or for a single view grow with their range."""

    viewpoint_m: np.ndarray
    axes: np.ndarray
    """(3, 3), a direction in each row; the last is where a single view looks."""
    single_view: bool
    step: float
    """A cell's side: radians for a single view, else metres."""


class Voxels(NamedTuple):
    lattice: Lattice
    of_point: np.ndarray
    """(points,) each point's voxel, or -1."""
    cells: np.ndarray
    """(voxels, 3) lattice coordinates, sorted."""
    table: np.ndarray
    """(voxels, 12), with positions relative to the viewpoint and colours from 0 to 1."""
    neighbours: np.ndarray
    """(voxels, 27): how many, then which."""
    coloured: bool

    def to_points(self, labels: np.ndarray) -> np.ndarray:
        """Each point gets its voxel's label, or NO_READING."""
        return np.r_[labels, NO_READING].astype(np.int32)[self.of_point]


def voxelise(cloud: Cloud, lattice: Lattice) -> Voxels:
    """Bin a cloud that has a finite point. The lattice is coarsened if the cloud is too sparse."""
    points = np.ascontiguousarray(cloud.flat_m)
    coloured = cloud.colours is not None
    colours = np.zeros((0, 3), np.uint8) if cloud.colours is None else cloud.colours.reshape(-1, 3)
    colours = np.require(colours, np.uint8, ["C", "W"])
    while True:
        of_point, keys, count = _bin(points, *lattice)
        shortfall = len(keys) / max(8, min(count / _MIN_POINTS_A_VOXEL, _MAX_VOXELS))
        if shortfall <= 1:
            break
        lattice = lattice._replace(step=lattice.step * max(1.15, math.sqrt(shortfall)))
    order = np.argsort(keys)
    keys = keys[order]
    rank = np.empty(len(keys), np.int32)
    rank[order] = np.arange(len(keys))
    table = _average(points, colours, lattice.viewpoint_m, of_point, rank)
    ranges_m = np.sqrt(np.einsum("ij,ij->i", table[:, :3], table[:, :3]))
    table[:, SIZE] = lattice.step * (ranges_m.clip(1e-3) if lattice.single_view else 1)
    neighbours = _neighbours(keys)
    _fit_normals(table, neighbours)
    cells = (keys[:, None] >> np.array([2 * _BITS, _BITS, 0]) & 2 * MIDDLE - 1).astype(np.int32)
    return Voxels(lattice, of_point, cells, table, neighbours, coloured)


@kernel
def _bin(
    points: np.ndarray, viewpoint: np.ndarray, axes: np.ndarray, single_view: bool, step: float
) -> tuple[np.ndarray, np.ndarray, int]:
    of_point = np.full(len(points), -1, np.int32)
    keys = np.empty(len(points), np.int64)
    bits = int(math.log2(len(points) * 1.3)) + 1
    slots = np.full(1 << bits, -1, np.int32)
    used = count = 0
    last_key, last = -1, -1
    for i in range(len(points)):
        p = k.minus(k.at(points, i, 0), (viewpoint[0], viewpoint[1], viewpoint[2]))
        if not math.isfinite(p[0] + p[1] + p[2]):
            continue
        if single_view:
            u, v, range_m = k.project(p, axes)
            p = v, u, math.log(np.float32((range_m + 1e-6) / (range_m + _NOISE_DOUBLES_AT_M)))
        key = 0
        for coordinate in p:
            key = key << _BITS | int(min(max(coordinate / step + MIDDLE, 1), 2 * MIDDLE - 2))
        if key != last_key:
            slot = (key * 0x1E3779B97F4A7C15 >> 63 - bits) & len(slots) - 1
            while slots[slot] >= 0 and keys[slots[slot]] != key:
                slot = slot + 1 & len(slots) - 1
            if slots[slot] < 0:
                slots[slot], keys[used] = used, key
                used += 1
            last_key, last = key, slots[slot]
        of_point[i] = last
        count += 1
    return of_point, keys[:used], count


@kernel
def _average(
    points: np.ndarray,
    colours: np.ndarray,
    viewpoint: np.ndarray,
    of_point: np.ndarray,
    rank: np.ndarray,
) -> np.ndarray:
    """The table's positions, colours and counts. Renumbers `of_point` by `rank`."""
    table = np.zeros((len(rank), 12))
    for i in range(len(points)):
        if of_point[i] >= 0:
            voxel = of_point[i] = rank[of_point[i]]
            p = k.minus(k.at(points, i, 0), (viewpoint[0], viewpoint[1], viewpoint[2]))
            k.add(table, voxel, POSITION, p, 1.0)
            if len(colours):
                k.add(table, voxel, COLOUR, k.at(colours, i, 0), 1 / 255)
            table[voxel, POINTS] += 1
    for voxel in range(len(table)):
        for column in (POSITION, COLOUR):
            k.put(
                table, voxel, column, k.times(k.at(table, voxel, column), 1 / table[voxel, POINTS])
            )
    return table


@kernel
def _neighbours(keys: np.ndarray) -> np.ndarray:
    """The 26-neighbourhood. Keys are sorted, so each row of cells needs only a moving cursor."""
    neighbours = np.empty((len(keys), 27), np.int32)
    neighbours[:, 0] = 0
    shifts = np.array([0, 1, (1 << _BITS) - 1, 1 << _BITS, (1 << _BITS) + 1]) << _BITS
    cursors = np.zeros(5, np.int64)
    for i in range(len(keys)):
        for row in range(5):
            middle = keys[i] + shifts[row]
            j = max(cursors[row], i + 1)
            while j < len(keys) and keys[j] < middle - 1:
                j += 1
            cursors[row] = j
            while j < len(keys) and keys[j] <= middle + 1:
                neighbours[i, 0] += 1
                neighbours[j, 0] += 1
                neighbours[i, neighbours[i, 0]], neighbours[j, neighbours[j, 0]] = j, i
                j += 1
    return neighbours


@kernel
def _fit_normals(table: np.ndarray, neighbours: np.ndarray) -> None:
    for i in range(len(table)):
        centre = k.at(table, i, POSITION)
        first = diagonal = off = (0.0, 0.0, 0.0)
        weight = table[i, POINTS]
        for slot in range(1, neighbours[i, 0] + 1):
            j = neighbours[i, slot]
            d, w = k.minus(k.at(table, j, POSITION), centre), table[j, POINTS]
            first = k.minus(first, k.times(d, -w))
            diagonal = k.minus(diagonal, k.times(k.squares(d), -w))
            off = k.minus(off, k.times(k.products(d), -w))
            weight += w
        scale = 1 / (weight * table[i, SIZE] ** 2)
        mean = k.times(first, 1 / (weight * table[i, SIZE]))
        # A lone cell or a line of them has no plane, so lean a little towards facing the sensor.
        ray = k.unit(centre)
        diagonal = k.minus(k.times(diagonal, scale), k.squares(mean))
        diagonal = k.minus(diagonal, k.times(k.minus(k.squares(ray), (1.0, 1.0, 1.0)), 0.003))
        off = k.minus(
            k.minus(k.times(off, scale), k.products(mean)), k.times(k.products(ray), 0.003)
        )
        smallest = k.eigenvalues(diagonal, off)[0]
        normal = k.eigenvector(diagonal, off, smallest)
        k.put(table, i, NORMAL, k.times(normal, -1.0 if k.dot(normal, ray) > 0 else 1.0))
        table[i, ROUGHNESS] = math.sqrt(smallest)
