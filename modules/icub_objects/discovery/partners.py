"""Which regions the networks compare. Each gets the same number of slots, for dense arithmetic."""

import numpy as np
from scipy.spatial import KDTree

from icub_objects.discovery import kernels as k
from icub_objects.discovery.kernels import kernel
from icub_objects.discovery.regions import VOXELS, Regions

SUPERVOXEL_SLOTS, PART_SLOTS = 12, 16
_SUBSTANTIAL_VOXELS = 12


def with_reach(regions: Regions, centres_m: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each supervoxel's neighbours, and a few that lie three steps away, which widen its view."""
    partners, border = _bordering(regions, SUPERVOXEL_SLOTS, 9)
    _fill(partners, border, _walk(partners, centres_m), regions.borders)
    return partners, border


def with_nearest(regions: Regions, centres_m: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each part's neighbours, and the nearest others, which may be pieces of the same object."""
    partners, border = _bordering(regions, PART_SLOTS, 8)
    large = np.flatnonzero(regions.sums[:, VOXELS] >= _SUBSTANTIAL_VOXELS)
    if len(large):
        ranks = range(1, min(len(large), PART_SLOTS + 1) + 1)
        nearest = large[KDTree(centres_m[large]).query(centres_m, ranks)[1]]
        _fill(partners, border, nearest, regions.borders)
    return partners, border


def _bordering(regions: Regions, slots: int, most: int) -> tuple[np.ndarray, np.ndarray]:
    """Fill at most `most` slots with the longest borders."""
    count, (first, second) = len(regions.sums), regions.borders.T
    order = np.argsort(first + 1 / (2 + regions.lengths), kind="stable")
    rank = np.arange(len(first)) - np.searchsorted(first, first)
    kept = order[rank < most]
    partners, border = np.tile(np.arange(count), (slots, 1)), np.full((slots, count), -1)
    where = rank[rank < most], first[kept]
    partners[where], border[where] = second[kept], kept
    return partners, border


@kernel
def _onward(partners: np.ndarray, centres: np.ndarray, start: int, way: k.Vector) -> int:
    end, best = start, 0.3
    for slot in range(len(partners)):
        other = partners[slot, start]
        if other == start:
            break
        straight = k.dot(k.unit(k.minus(k.at(centres, other, 0), k.at(centres, start, 0))), way)
        if straight > best:
            end, best = other, straight
    return end


@kernel
def _walk(partners: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """From each neighbour, go on twice in the same direction."""
    ends = np.empty((partners.shape[1], len(partners)), np.int64)
    for i in range(len(ends)):
        for slot in range(len(partners)):
            end = partners[slot, i]
            way = k.unit(k.minus(k.at(centres, end, 0), k.at(centres, i, 0)))
            ends[i, slot] = (
                i
                if end == i
                else _onward(partners, centres, _onward(partners, centres, end, way), way)
            )
    return ends


@kernel
def _fill(
    partners: np.ndarray, border: np.ndarray, offers: np.ndarray, borders: np.ndarray
) -> None:
    """Put each region's offers, in their order, into its free slots."""
    end = 0
    for i in range(len(offers)):
        start = end
        while end < len(borders) and borders[end, 0] == i:
            end += 1
        for offer in offers[i]:
            for slot in range(len(partners) * (offer != i)):
                if partners[slot, i] == i:
                    partners[slot, i] = offer
                    for shared in range(start, end):
                        if borders[shared, 1] == offer:
                            border[slot, i] = shared
                if partners[slot, i] == offer:
                    break
