"""Whether two parts could be pieces of one object that something else hides in between."""

import numpy as np

from icub_objects.discovery import kernels as k
from icub_objects.discovery.kernels import kernel, soft
from icub_objects.discovery.voxels import COLOUR, NORMAL, POSITION, ROUGHNESS, SIZE, Voxels

NUMBERS = 15

_SAMPLES = 20


def continuation_numbers(
    voxels: Voxels,
    owner: np.ndarray,
    picture: np.ndarray,
    centres_m: np.ndarray,
    partners: np.ndarray,
    up: np.ndarray,
) -> np.ndarray:
    """(slots, parts, NUMBERS)"""
    order, counts = np.argsort(owner, kind="stable"), np.bincount(owner)
    taken = np.minimum((counts + 2) // 3, _SAMPLES)
    spread = (np.arange(_SAMPLES) + 0.5) / taken[:, None] % 1 * counts[:, None]
    samples = voxels.table[order[(counts.cumsum() - counts)[:, None] + spread.astype(int)].ravel()]
    heights_m = voxels.table[order, :3] @ up
    tops_m = np.maximum.reduceat(heights_m, counts.cumsum() - counts)
    numbers = np.zeros((*partners.shape, NUMBERS), np.float32)
    _surfaces(samples, taken, tops_m, partners, numbers)
    if len(picture):
        lattice = voxels.lattice
        _between(
            centres_m, partners, voxels.table, lattice.axes, lattice.step, picture, owner, numbers
        )
    return numbers


@kernel
def _surfaces(
    samples: np.ndarray,
    taken: np.ndarray,
    tops: np.ndarray,
    partners: np.ndarray,
    numbers: np.ndarray,
) -> None:
    """Pieces of one convex thing lie on or behind each other's tangent planes, in like colours."""
    for i in range(len(taken)):
        for slot in range(len(partners)):
            j = partners[slot, i]
            if j == i:
                continue
            size = min(samples[i * _SAMPLES, SIZE], samples[j * _SAMPLES, SIZE])
            gap = best_fit = np.inf
            bulge = outside = misfit = fitting = tint = tint_fitting = trust = 0.0
            for a in range(i * _SAMPLES, i * _SAMPLES + taken[i]):
                here, normal = k.at(samples, a, POSITION), k.at(samples, a, NORMAL)
                fit = nearest_tint = np.inf
                highest, tint_there = -np.inf, 0.0
                for b in range(j * _SAMPLES, j * _SAMPLES + taken[j]):
                    offset = k.times(k.minus(k.at(samples, b, POSITION), here), 1 / size)
                    facing, distance = k.at(samples, b, NORMAL), k.length(offset)
                    off_plane = abs(k.dot(normal, offset) + k.dot(facing, offset)) / 2
                    apart = off_plane / (1 + 0.05 * distance) + 8 * (1 - k.dot(normal, facing))
                    colour = k.length(k.minus(k.at(samples, a, COLOUR), k.at(samples, b, COLOUR)))
                    if apart < fit:
                        fit, tint_there = apart, colour
                    nearest_tint, gap = min(nearest_tint, colour), min(gap, distance)
                    highest = max(highest, k.dot(normal, offset) - 0.1 * distance)
                weight = 1 / (0.1 + samples[a, ROUGHNESS]) ** 2  # a normal at a crease says little
                trust, best_fit = trust + weight, min(best_fit, fit)
                bulge, outside = (
                    bulge + weight * soft(highest, 3.0),
                    outside + weight * (highest > 1),
                )
                misfit, fitting = misfit + weight * soft(fit, 1.5), fitting + weight * (fit < 0.7)
                tint, tint_fitting = (
                    tint + weight * nearest_tint,
                    tint_fitting + weight * tint_there,
                )
            row = numbers[slot]
            k.put(row, i, 0, k.times((bulge, 2 * outside, misfit), 1 / trust))
            k.put(
                row,
                i,
                3,
                (2 * fitting / trust, soft(tint / trust, 0.08), soft(tint_fitting / trust, 0.15)),
            )
            level = soft(abs(tops[j] - tops[i]) / size, 1.5)
            k.put(row, i, 6, (soft(gap, 8.0), soft(best_fit, 0.5), level))


@kernel
def _between(
    centres: np.ndarray,
    partners: np.ndarray,
    table: np.ndarray,
    axes: np.ndarray,
    step: float,
    picture: np.ndarray,
    owner: np.ndarray,
    numbers: np.ndarray,
) -> None:
    """How much of the way between two shows nothing, or something nearer, level or further."""
    for i in range(len(centres)):
        for slot in range(len(partners)):
            j, start = partners[slot, i], k.at(centres, i, 0)
            back = k.minus(start, k.at(centres, j, 0))
            shares = numbers[slot, i, 9:]
            for along in range(1, 20 * (j != i)):
                u, v, range_m = k.project(k.minus(start, k.times(back, along / 20)), axes)
                y = int(min(max(v / step + len(picture) // 2, 0), len(picture) - 1))
                x = int(min(max(u / step + len(picture) // 2, 0), len(picture) - 1))
                voxel = picture[y, x]
                if voxel < 0:
                    shares[0] += 0.15
                elif owner[voxel] != i and owner[voxel] != j:
                    beyond = (k.length(k.at(table, voxel, POSITION)) - range_m) / (range_m * step)
                    shares[1 if beyond < -2 else 2 if beyond < 2 else 3] += 0.15
            shares[4] = shares[3] > 0
            shares[5] = 2 * shares[1] / (0.1 + shares[1] + shares[2] + shares[3])
