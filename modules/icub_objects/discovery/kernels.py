"""Small pieces of arithmetic that the compiled loops share. A vector is a tuple of three."""

import math

import numba
import numpy as np

type Vector = tuple[float, float, float]

# Not plain fastmath, which would assume that no point is NaN.
kernel = numba.njit(cache=True, nogil=True, error_model="numpy", fastmath={"contract", "arcp"})
inlined = numba.njit(inline="always", error_model="numpy")


@inlined
def at(table: np.ndarray, row: int, column: int) -> Vector:
    return table[row, column], table[row, column + 1], table[row, column + 2]


@inlined
def put(table: np.ndarray, row: int, column: int, a: Vector) -> None:
    table[row, column], table[row, column + 1], table[row, column + 2] = a


@inlined
def add(table: np.ndarray, row: int, column: int, a: Vector, weight: float) -> None:
    table[row, column] += weight * a[0]
    table[row, column + 1] += weight * a[1]
    table[row, column + 2] += weight * a[2]


@inlined
def minus(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@inlined
def times(a: Vector, factor: float) -> Vector:
    return a[0] * factor, a[1] * factor, a[2] * factor


@inlined
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inlined
def length(a: Vector) -> float:
    return math.sqrt(a[0] * a[0] + a[1] * a[1] + a[2] * a[2])


@inlined
def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@kernel
def unit(a: Vector) -> Vector:
    return times(a, 1 / (length(a) + 1e-30))


@inlined
def soft(x: float, half: float) -> float:
    """Squashed to between -2 and 2, and 1 at `half`."""
    return 2 * x / (half + abs(x))


@inlined
def squares(a: Vector) -> Vector:
    """The diagonal of the outer product. With `products` it stands for a symmetric matrix."""
    return a[0] * a[0], a[1] * a[1], a[2] * a[2]


@inlined
def products(a: Vector) -> Vector:
    return a[0] * a[1], a[0] * a[2], a[1] * a[2]


@kernel
def spread_along(diagonal: Vector, off: Vector, direction: Vector) -> float:
    """The standard deviation that a covariance has in a direction."""
    return math.sqrt(
        max(0.0, dot(diagonal, squares(direction)) + 2 * dot(off, products(direction)))
    )


@kernel
def eigenvalues(diagonal: Vector, off: Vector) -> Vector:
    """Of a symmetric matrix, smallest first, by the closed form for a cubic's roots."""
    mean = (diagonal[0] + diagonal[1] + diagonal[2]) / 3
    a, b, c = minus(diagonal, (mean, mean, mean))
    radius = math.sqrt((a * a + b * b + c * c + 2 * dot(off, off)) / 6) + 1e-30
    determinant = dot((a, off[0], off[1]), cross((off[0], b, off[2]), (off[1], off[2], c)))
    cosine = math.cos(math.acos(min(1.0, max(-1.0, determinant / (2 * radius**3)))) / 3)
    largest = mean + 2 * radius * cosine
    smallest = mean - radius * (cosine + math.sqrt(max(0.0, 3 - 3 * cosine * cosine)))
    return max(0.0, smallest), max(0.0, 3 * mean - smallest - largest), max(0.0, largest)


@kernel
def eigenvector(diagonal: Vector, off: Vector, value: float) -> Vector:
    first = (diagonal[0] - value, off[0], off[1])
    second = (off[0], diagonal[1] - value, off[2])
    third = (off[1], off[2], diagonal[2] - value)
    best = cross(first, second)
    for other in (cross(first, third), cross(second, third)):
        if dot(other, other) > dot(best, best):
            best = other
    return unit(best)


@inlined
def project(a: Vector, axes: np.ndarray) -> Vector:
    """A point as seen from the origin: two stereographic angles about axes[2], and its range."""
    range_m = length(a)
    scale = 2 / (range_m + dot(a, at(axes, 2, 0)) + 1e-12)
    return dot(a, at(axes, 0, 0)) * scale, dot(a, at(axes, 1, 0)) * scale, range_m
