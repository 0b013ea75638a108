"""Regions of a voxel cloud, kept as sums over their voxels and borders so that they can merge."""

import math
from typing import NamedTuple

import numpy as np

from icub_objects.discovery import kernels as k
from icub_objects.discovery import voxels as v
from icub_objects.discovery.kernels import inlined, kernel
from icub_objects.discovery.voxels import MIDDLE, Voxels

# Columns of Regions.sums. From POSITION on, each voxel counts once for each of its points.
POINTS, VOXELS, AREA, OPEN, POSITION, POSITION2 = 0, 1, 2, 3, 4, 7
NORMAL, NORMAL2, COLOUR, COLOUR2, SIZE, ROUGHNESS, SUMS = 13, 16, 22, 25, 28, 29, 30

# Columns of Regions.contacts: a count of touching voxels and what is summed over them, then the
# same for voxels that do not touch but are next to each other in the picture.
TOUCHING, BEND, CONVEXITY, STEP, TINT, BRIGHTNESS, CREASE = 0, 1, 2, 3, 4, 5, 6
BESIDE, JUMP, GAP, TINT_BESIDE, CONTACTS = 7, 8, 9, 10, 11

PICTURE_CELLS = 512
_MAX_BORDERS = 24
_MAX_GAP_CELLS = 12


class Regions(NamedTuple):
    sums: np.ndarray
    """(regions, SUMS)"""
    borders: np.ndarray
    """(borders, 2), sorted by the first region; each border is there in both directions."""
    contacts: np.ndarray
    """(borders, CONTACTS)"""

    @property
    def lengths(self) -> np.ndarray:
        """Of the borders, in voxels."""
        return self.contacts[:, TOUCHING] / 3 + self.contacts[:, BESIDE]

    def merged(self, group: np.ndarray) -> "Regions":
        count = group.max() + 1
        first, second = group[self.borders].T
        outer = first != second
        keys, border = np.unique((first * count + second)[outer], return_inverse=True)
        borders = np.stack(np.divmod(keys, count), 1)
        contacts = sum_rows(self.contacts[outer], border, len(keys))
        return Regions(sum_rows(self.sums, group, count), borders, contacts)


def picture_of(voxels: Voxels) -> np.ndarray:
    """The nearest voxel in each direction, or -1; empty unless the cloud is a single view."""
    side = PICTURE_CELLS if voxels.lattice.single_view else 0
    picture = np.full((side, side), -1, np.int32)
    if side:
        row, column = (voxels.cells[:, :2] - MIDDLE + side // 2).clip(0, side - 1).T
        nearest = np.r_[True, (row[1:] != row[:-1]) | (column[1:] != column[:-1])]
        picture[row[nearest], column[nearest]] = np.flatnonzero(nearest)
    return picture


def regions_of(voxels: Voxels, owner: np.ndarray, picture: np.ndarray) -> Regions:
    count = owner.max() + 1
    sums = _sums(voxels.table, voxels.neighbours, owner, count)
    return Regions(sums, *_borders(voxels.table, voxels.neighbours, owner, count, picture))


@kernel
def sum_rows(rows: np.ndarray, group: np.ndarray, count: int) -> np.ndarray:
    sums = np.zeros((count, rows.shape[1]))
    for row in range(len(rows)):
        for column in range(rows.shape[1]):
            sums[group[row], column] += rows[row, column]
    return sums


@kernel
def _sums(table: np.ndarray, neighbours: np.ndarray, owner: np.ndarray, count: int) -> np.ndarray:
    sums = np.zeros((count, SUMS))
    for voxel in range(len(table)):
        region, points, size = owner[voxel], table[voxel, v.POINTS], table[voxel, v.SIZE]
        k.add(sums, region, POINTS, (points, 1.0, size * size), 1.0)
        sums[region, OPEN] += neighbours[voxel, 0] < 7
        for source, column in ((v.POSITION, POSITION), (v.NORMAL, NORMAL)):
            vector = k.at(table, voxel, source)
            k.add(sums, region, column, vector, points)
            k.add(sums, region, column + 3, k.squares(vector), points)
            k.add(sums, region, column + 6, k.products(vector), points)
        k.add(sums, region, COLOUR, k.at(table, voxel, v.COLOUR), points)
        k.add(sums, region, COLOUR2, k.squares(k.at(table, voxel, v.COLOUR)), points)
        sums[region, SIZE] += points * size
        sums[region, ROUGHNESS] += points * table[voxel, v.ROUGHNESS]
    return sums


@inlined
def _slot(others: np.ndarray, region: int, other: int) -> int:
    """Where a region keeps its border with another. The last slot takes the overflow."""
    slot = 0
    while slot < _MAX_BORDERS and others[region, slot] != other and others[region, slot] >= 0:
        slot += 1
    others[region, slot] = other
    return slot


@kernel
def _borders(
    table: np.ndarray, neighbours: np.ndarray, owner: np.ndarray, count: int, picture: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    others = np.full((count, _MAX_BORDERS + 1), -1, np.int32)
    sums = np.zeros((count * (_MAX_BORDERS + 1), CONTACTS), np.float32)
    for i in range(len(table)):
        for j in neighbours[i, 1 : neighbours[i, 0] + 1]:
            if j < i or owner[i] == owner[j]:
                continue
            offset = k.minus(k.at(table, j, v.POSITION), k.at(table, i, v.POSITION))
            offset = k.times(offset, 1 / table[i, v.SIZE])
            here, there = k.at(table, i, v.NORMAL), k.at(table, j, v.NORMAL)
            turn = k.minus(there, here)
            step = abs(k.dot(here, offset) + k.dot(there, offset)) / 2
            tint = k.length(k.minus(k.at(table, i, v.COLOUR), k.at(table, j, v.COLOUR)))
            light = k.length(k.at(table, i, v.COLOUR)) + k.length(k.at(table, j, v.COLOUR))
            crease = table[i, v.ROUGHNESS] + table[j, v.ROUGHNESS]
            for a, b in ((owner[i], owner[j]), (owner[j], owner[i])):
                row = a * (_MAX_BORDERS + 1) + _slot(others, a, b)
                k.add(sums, row, TOUCHING, (1.0, k.length(turn), k.dot(turn, offset)), 1.0)
                k.add(sums, row, STEP, (step, tint, light / 2), 1.0)
                sums[row, CREASE] += crease
    for y in range(len(picture) - _MAX_GAP_CELLS):
        for x in range(len(picture) - _MAX_GAP_CELLS):
            i = picture[y, x]
            if i < 0:
                continue
            for down in range(2):
                for gap in range(1, _MAX_GAP_CELLS + 1):
                    j = picture[y + gap * down, x + gap * (1 - down)]
                    if j >= 0:
                        break
                if j < 0 or owner[i] == owner[j]:
                    continue
                jump = k.length(k.at(table, j, v.POSITION)) - k.length(k.at(table, i, v.POSITION))
                jump /= min(table[i, v.SIZE], table[j, v.SIZE])
                if gap == 1 and abs(jump) < 2:
                    continue
                jump = math.copysign(math.sqrt(abs(jump)), jump)
                tint = k.length(k.minus(k.at(table, i, v.COLOUR), k.at(table, j, v.COLOUR)))
                for a, b, away in ((owner[i], owner[j], jump), (owner[j], owner[i], -jump)):
                    row = a * (_MAX_BORDERS + 1) + _slot(others, a, b)
                    k.add(sums, row, BESIDE, (1.0, away, gap - 1.0), 1.0)
                    sums[row, TINT_BESIDE] += tint
    first, slots = np.nonzero(others[:, :-1] >= 0)
    rows = first * (_MAX_BORDERS + 1) + slots
    return np.column_stack((first, others.ravel()[rows])), sums[rows].astype(np.float64)
