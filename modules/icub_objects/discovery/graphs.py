"""What the networks see of regions: numbers for each one, and for each of its chosen partners.

None depends on the cloud's frame. Lengths are in voxels and squashed, so that they stay in the
range that training saw.
"""

import math
from typing import NamedTuple

import numpy as np

from icub_objects.discovery import kernels as k
from icub_objects.discovery import regions as r
from icub_objects.discovery.kernels import kernel, soft
from icub_objects.discovery.regions import Regions
from icub_objects.discovery.voxels import Voxels

NODE_NUMBERS, PAIR_NUMBERS = 32, 40

# Columns of the table of shapes
_CENTRE, _NORMAL, _AXIS, _COVARIANCE, _COLOUR, _SPREADS, _SIZE, _POLE = 0, 3, 6, 9, 15, 18, 21, 22
_SCATTER, _SHAPE = 25, 28


class Graph(NamedTuple):
    nodes: np.ndarray
    """(regions, numbers) float32"""
    pairs: np.ndarray
    """(slots, regions, numbers) float32"""
    partners: np.ndarray
    """(slots, regions) int64; a slot that is not needed holds the region itself."""
    border: np.ndarray
    """(slots, regions): which of Regions.borders the pair shares, or -1."""


@kernel
def shapes_of(sums: np.ndarray) -> np.ndarray:
    """A row for each region, which starts with its centre."""
    shapes = np.zeros((len(sums), _SHAPE))
    for i in range(len(sums)):
        share = 1 / sums[i, r.POINTS]
        centre, size = k.times(k.at(sums, i, r.POSITION), share), sums[i, r.SIZE] * share
        diagonal = k.minus(k.times(k.at(sums, i, r.POSITION2), share), k.squares(centre))
        off = k.minus(k.times(k.at(sums, i, r.POSITION2 + 3), share), k.products(centre))
        k.put(shapes, i, _CENTRE, centre)
        k.put(shapes, i, _COVARIANCE, diagonal)
        k.put(shapes, i, _COVARIANCE + 3, off)
        k.put(shapes, i, _COLOUR, k.times(k.at(sums, i, r.COLOUR), share))
        shapes[i, _SIZE] = size
        # The voxels' own normals settle the plane of a region that is too thin to have one.
        facing = k.unit(k.at(sums, i, r.NORMAL))
        diagonal = k.minus(k.times(diagonal, size**-2), k.times(k.squares(facing), 0.3))
        diagonal = k.minus(diagonal, (-0.3, -0.301, -0.302))
        off = k.minus(k.times(off, size**-2), k.times(k.products(facing), 0.3))
        values = k.eigenvalues(diagonal, off)
        normal = k.eigenvector(diagonal, off, values[0])
        k.put(shapes, i, _NORMAL, k.times(normal, math.copysign(1.0, k.dot(normal, facing))))
        k.put(shapes, i, _AXIS, k.eigenvector(diagonal, off, values[2]))
        k.put(shapes, i, _SPREADS, (values[0] ** 0.5, values[1] ** 0.5, values[2] ** 0.5))
        # Normals scatter in one direction on a cylinder, and the one that they avoid is its axis.
        diagonal = k.times(k.at(sums, i, r.NORMAL2), share)
        off = k.times(k.at(sums, i, r.NORMAL2 + 3), share)
        values = k.eigenvalues(diagonal, off)
        pole = k.eigenvector(diagonal, off, values[0])
        k.put(shapes, i, _POLE, k.times(pole, min(1.0, 8 * (values[1] - values[0]))))
        agreement = k.length(k.at(sums, i, r.NORMAL)) * share
        k.put(shapes, i, _SCATTER, (values[0] ** 0.5, values[1] ** 0.5, agreement))
    return shapes


def main_planes(regions: Regions, shapes: np.ndarray, count: int = 2) -> np.ndarray:
    """Rows of normal, offset, share of the points and area: the planes that hold most points."""
    stride = 1 + len(shapes) // 4000
    centres, normals = shapes[::stride, _CENTRE:_NORMAL], shapes[::stride, _NORMAL:_AXIS]
    sizes, sums = shapes[::stride, _SIZE], regions.sums[::stride]
    weights = sums[:, r.POINTS] / sums[:, r.POINTS].sum()
    planes = np.zeros((count, 6))
    for plane in planes:
        tried = np.searchsorted(weights.cumsum(), np.linspace(0.01, 0.99, 32) * weights.sum())
        normal, centre = normals[tried], centres[tried]
        for tolerance in (3.0, 1.5, 1.0):
            heights = centres @ normal.T - (centre * normal).sum(1)
            on = (abs(heights) < tolerance * sizes[:, None]) & (normals @ normal.T > 0.85)
            best = (weights @ on).argmax()
            held = weights * on[:, best]
            if not held.any():
                return planes
            centre = held[None] @ centres / held.sum()
            offsets, facing = centres - centre, normal[best]
            scatter = (offsets.T * held) @ offsets / held.sum()
            scatter -= np.outer(facing, facing) * (held @ sizes / held.sum()) ** 2
            normal = np.linalg.eigh(scatter)[1].T[:1]
            normal *= np.sign(normal @ facing)
        area_m2 = stride * sums[held > 0, r.AREA].sum()
        plane[:] = *normal[0], normal[0] @ centre[0], held.sum(), area_m2
        weights = weights - held
    return planes


def graph_of(
    regions: Regions, shapes: np.ndarray, planes: np.ndarray, voxels: Voxels, chosen: tuple
) -> Graph:
    """`chosen` is the partners and their borders."""
    nodes = _node_numbers(regions.sums, shapes, planes, voxels.coloured, voxels.lattice.single_view)
    pairs = _pair_numbers(shapes, planes, regions.contacts, *chosen)
    return Graph(nodes, pairs, *chosen)


@kernel
def _node_numbers(
    sums: np.ndarray, shapes: np.ndarray, planes: np.ndarray, coloured: bool, single_view: bool
) -> np.ndarray:
    nodes = np.empty((len(sums), NODE_NUMBERS), np.float32)
    for i in range(len(sums)):
        centre, normal = k.at(shapes, i, _CENTRE), k.at(shapes, i, _NORMAL)
        ray, size, colour = k.unit(centre), shapes[i, _SIZE], k.at(shapes, i, _COLOUR)
        variance = k.minus(
            k.times(k.at(sums, i, r.COLOUR2), 1 / sums[i, r.POINTS]), k.squares(colour)
        )
        thin, narrow, long = k.at(shapes, i, _SPREADS)
        up = k.at(planes, 0, 0)
        own = (
            math.log(sums[i, r.VOXELS]) / 2 - 1.5,
            soft(sums[i, r.AREA], 0.1),
            min(2.5, math.log(size / 0.007)),
            sums[i, r.OPEN] / sums[i, r.VOXELS],
            4 * sums[i, r.ROUGHNESS] / sums[i, r.POINTS],
            soft(thin, 0.3),
            soft(narrow, 3.0),
            soft(long, 5.0),
            narrow / long,
            4 * shapes[i, _SCATTER],
            3 * shapes[i, _SCATTER + 1],
            soft(1 - shapes[i, _SCATTER + 2], 0.1),
            k.dot(normal, ray),
            k.length(colour),
            2 * (max(colour) - min(colour)),
            soft(math.sqrt(abs(variance[0] + variance[1] + variance[2])), 0.1),
            1.0 * coloured,
            1.0 * single_view,
            abs(k.dot(k.at(shapes, i, _AXIS), up)),
            abs(k.dot(k.at(shapes, i, _POLE), up)),
        )
        for column in range(len(own)):
            nodes[i, column] = own[column]
        for plane in range(2):
            up = k.at(planes, plane, 0)
            height = (k.dot(centre, up) - planes[plane, 3]) / size * (planes[plane, 4] > 0)
            tall = k.spread_along(
                k.at(shapes, i, _COVARIANCE), k.at(shapes, i, _COVARIANCE + 3), up
            )
            column = len(own) + 6 * plane
            k.put(nodes, i, column, (soft(height, 1.5), soft(height, 20.0), k.dot(normal, up)))
            whole = 2 * planes[plane, 4], soft(planes[plane, 5], 0.2)
            k.put(nodes, i, column + 3, (whole[0], whole[1], soft(tall / size, 3.0)))
    return nodes


@kernel
def _pair_numbers(
    shapes: np.ndarray,
    planes: np.ndarray,
    contacts: np.ndarray,
    partners: np.ndarray,
    border: np.ndarray,
) -> np.ndarray:
    pairs = np.zeros((len(partners), len(shapes), PAIR_NUMBERS), np.float32)
    up = k.at(planes, 0, 0)
    for i in range(len(shapes)):
        centre, normal = k.at(shapes, i, _CENTRE), k.at(shapes, i, _NORMAL)
        axis, pole, ray = k.at(shapes, i, _AXIS), k.at(shapes, i, _POLE), k.unit(centre)
        own = k.at(shapes, i, _COVARIANCE), k.at(shapes, i, _COVARIANCE + 3)
        colour = k.at(shapes, i, _COLOUR)
        light = k.length(colour)
        for slot in range(len(partners)):
            j = partners[slot, i]
            if j == i:
                continue
            per_cell = 1 / min(shapes[i, _SIZE], shapes[j, _SIZE])
            offset = k.times(k.minus(k.at(shapes, j, _CENTRE), centre), per_cell)
            way, facing = k.unit(offset), k.at(shapes, j, _NORMAL)
            its = k.at(shapes, j, _COVARIANCE), k.at(shapes, j, _COVARIANCE + 3)
            its_colour = k.at(shapes, j, _COLOUR)
            its_light = k.length(its_colour)
            hue = k.minus(
                k.times(colour, 1 / (light + 0.1)), k.times(its_colour, 1 / (its_light + 0.1))
            )
            reach = (k.spread_along(*own, way) + k.spread_along(*its, way)) * per_cell
            rise = k.dot(offset, up)
            taller = (k.spread_along(*its, up) - k.spread_along(*own, up)) * per_cell
            numbers = (
                soft(k.length(offset), 10.0),
                soft(k.length(offset) - 1.73 * reach, 3.0),
                2 * k.dot(normal, way),
                2 * k.dot(facing, way),
                soft(k.dot(normal, offset), 1.0),
                soft(k.dot(facing, offset), 1.0),
                soft(k.dot(k.minus(facing, normal), way), 0.2),
                k.dot(normal, facing),
                soft(k.length(k.minus(facing, normal)), 0.2),
                2 * abs(k.dot(k.cross(normal, facing), way)),
                k.dot(ray, way),
                soft(k.dot(ray, offset), 10.0),
                soft(k.spread_along(*its, normal) * per_cell, 1.0),
                soft(k.spread_along(*own, facing) * per_cell, 1.0),
                soft((k.spread_along(*its, axis) - k.spread_along(*own, axis)) * per_cell, 2.0),
                abs(k.dot(axis, k.at(shapes, j, _AXIS))),
                abs(k.dot(axis, way)),
                abs(k.dot(k.at(shapes, j, _AXIS), way)),
                abs(k.dot(pole, k.at(shapes, j, _POLE))),
                abs(k.dot(pole, way)),
                abs(k.dot(k.at(shapes, j, _POLE), way)),
                abs(k.dot(pole, facing)),
                soft(rise, 5.0),
                soft(rise + 1.73 * taller, 2.0),  # how far its top is above this one's
                soft(rise - 1.73 * taller, 2.0),
                soft(its_light - light, 0.15),
                soft(k.length(hue), 0.08),
                soft(k.length(k.minus(its_colour, colour)), 0.15),
            )
            row = pairs[slot]
            for column in range(len(numbers)):
                row[i, column] = numbers[column]
            b = border[slot, i]
            if b >= 0:
                touching, beside = contacts[b, r.TOUCHING], contacts[b, r.BESIDE]
                each, each_beside = 1 / max(1.0, touching), 1 / max(1.0, beside)
                dimmer = contacts[b, r.BRIGHTNESS] - touching * (light + its_light) / 2
                shared = (
                    soft(touching, 15.0),
                    soft(contacts[b, r.BEND] * each, 0.2),
                    soft(contacts[b, r.CONVEXITY] * each, 0.15),
                    soft(contacts[b, r.STEP] * each, 0.2),
                    soft(contacts[b, r.TINT] * each, 0.1),
                    soft(dimmer * each, 0.05),
                    2 * contacts[b, r.CREASE] * each,
                    soft(beside, 6.0),
                    soft(contacts[b, r.JUMP] * each_beside, 3.0),
                    soft(contacts[b, r.GAP] * each_beside, 3.0),
                    soft(contacts[b, r.TINT_BESIDE] * each_beside, 0.15),
                    soft(touching + 3 * beside, 150.0),
                )
                for column in range(len(shared)):
                    row[i, len(numbers) + column] = shared[column]
    return pairs
