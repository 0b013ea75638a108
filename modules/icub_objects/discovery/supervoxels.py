"""Voxel cloud connectivity segmentation (VCCS; Papon and others, CVPR 2013).

Seeds on a regular lattice grow through touching voxels only, and take each voxel from a rival
that is further from it in position, normal and colour. One term is added to that distance: how far
the voxel lies off the supervoxel's plane, which keeps a step between parallel faces sharp.
"""

import numpy as np

from icub_objects.discovery import kernels as k
from icub_objects.discovery.kernels import inlined, kernel
from icub_objects.discovery.voxels import COLOUR, NORMAL, POINTS, POSITION, SIZE, Voxels

# Weights in the distance, in which position, measured in seeds, has 1.
_NORMAL, _PLANE, _COLOUR = 4.0, 1.5, 6.0
_SWEEPS = 2


def grow(voxels: Voxels, seed_cells: float) -> np.ndarray:
    """Each voxel's supervoxel, numbered from 0 with no gaps."""
    block = (voxels.cells / seed_cells).astype(np.int64)
    keys = block[:, 0] << 42 | block[:, 1] << 21 | block[:, 2]
    seeds = _seeds(voxels.table, keys, np.argsort(keys, kind="stable"), float(seed_cells))
    owner = _grow(voxels.table, voxels.neighbours, seeds, float(seed_cells))
    return (np.cumsum(np.bincount(owner) > 0) - 1)[owner]


@kernel
def _seeds(table: np.ndarray, keys: np.ndarray, order: np.ndarray, seed_cells: float) -> np.ndarray:
    """The most central voxel of each block that a surface does more than graze."""
    seeds = np.empty(len(keys), np.int32)
    count = start = 0
    for end in range(1, len(order) + 1):
        if end < len(order) and keys[order[end]] == keys[order[start]]:
            continue
        if end - start >= 0.45 * seed_cells**2:
            middle = (0.0, 0.0, 0.0)
            for i in order[start:end]:
                middle = k.minus(middle, k.times(k.at(table, i, POSITION), -1 / (end - start)))
            nearest = np.inf
            for i in order[start:end]:
                distance = k.length(k.minus(k.at(table, i, POSITION), middle))
                if distance < nearest:
                    nearest, seeds[count] = distance, i
            count += 1
        start = end
    return seeds[:count]


@inlined
def _distance(
    table: np.ndarray, voxel: int, centres: np.ndarray, centre: int, seed_cells: float
) -> float:
    offset = k.minus(k.at(table, voxel, POSITION), k.at(centres, centre, POSITION))
    normal = k.at(centres, centre, NORMAL)
    tint = k.minus(k.at(table, voxel, COLOUR), k.at(centres, centre, COLOUR))
    off_plane = k.dot(offset, normal)
    return (
        (k.dot(offset, offset) / seed_cells**2 + _PLANE * off_plane * off_plane)
        / table[voxel, SIZE] ** 2
        + _NORMAL * (1 - k.dot(normal, k.at(table, voxel, NORMAL)))
        + _COLOUR * k.dot(tint, tint)
    )


@kernel
def _centres(table: np.ndarray, owner: np.ndarray, count: int) -> np.ndarray:
    centres = np.zeros((count, POINTS + 1))
    for voxel in range(len(table)):
        if owner[voxel] >= 0:
            for column in range(POINTS):
                centres[owner[voxel], column] += table[voxel, POINTS] * table[voxel, column]
            centres[owner[voxel], POINTS] += table[voxel, POINTS]
    for centre in range(count):
        for column in range(POINTS):
            centres[centre, column] /= max(1.0, centres[centre, POINTS])
        k.put(centres, centre, NORMAL, k.unit(k.at(centres, centre, NORMAL)))
    return centres


@kernel
def _grow(
    table: np.ndarray, neighbours: np.ndarray, seeds: np.ndarray, seed_cells: float
) -> np.ndarray:
    owner = np.full(len(table), -1, np.int32)
    distance = np.full(len(table), np.inf)
    queued = np.full(len(table), -1, np.int32)
    front, ahead = np.empty(len(table), np.int32), np.empty(len(table), np.int32)
    count = size = len(seeds)
    for centre in range(count):
        front[centre], owner[seeds[centre]], distance[seeds[centre]] = seeds[centre], centre, 0
    for layer in range(int(1.3 * seed_cells)):
        centres = _centres(table, owner, count)
        reached = 0
        for voxel in front[:size]:
            centre = owner[voxel]
            for slot in range(1, neighbours[voxel, 0] + 1):
                other = neighbours[voxel, slot]
                if owner[other] != centre:
                    d = _distance(table, other, centres, centre, seed_cells)
                    if d < distance[other]:
                        owner[other], distance[other] = centre, d
                        if queued[other] != layer:
                            queued[other], ahead[reached] = layer, other
                            reached += 1
        front, ahead, size = ahead, front, reached
    count = _seed_the_rest(neighbours, owner, count, int(seed_cells**2), front)
    for _ in range(_SWEEPS):
        centres = _centres(table, owner, count)
        for voxel in range(len(table)):
            tried = own = owner[voxel]
            best = _distance(table, voxel, centres, own, seed_cells)
            for slot in range(1, neighbours[voxel, 0] + 1):
                centre = owner[neighbours[voxel, slot]]
                if centre != own and centre != tried:
                    tried, d = centre, _distance(table, voxel, centres, centre, seed_cells)
                    if d < best:
                        best, owner[voxel] = d, centre
    return owner


@kernel
def _seed_the_rest(
    neighbours: np.ndarray, owner: np.ndarray, count: int, most: int, queue: np.ndarray
) -> int:
    """Make supervoxels of what no seed reached: slivers, handles, specks."""
    for seed in range(len(owner)):
        if owner[seed] < 0:
            owner[seed], queue[0] = count, seed
            done, size = 0, 1
            while done < size < most:
                for slot in range(1, neighbours[queue[done], 0] + 1):
                    other = neighbours[queue[done], slot]
                    if owner[other] < 0:
                        owner[other], queue[size] = count, other
                        size += 1
                done += 1
            count += 1
    return count
