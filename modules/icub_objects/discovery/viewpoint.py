"""Where a cloud was seen from, which orients its normals and shapes its voxels.

A file seldom says. But a sensor spreads its points evenly over its picture and sees none behind
another, and that is true from one place only.
"""

import numpy as np

from icub_objects.discovery import kernels as k
from icub_objects.discovery.kernels import kernel
from icub_objects.discovery.voxels import Lattice
from icub_objects.geometry.clouds import Cloud
from icub_objects.geometry.planes import heights_m, main_plane

_STEP_RAD, _STEP_M = 0.0065, 0.005  # the same at 0.8 m
_MIN_CELLS_ACROSS = 60  # for a small or distant cloud
_SAMPLE = 12_000
_WIDEST = 1.6  # stereographic, so 77 degrees off the axis
_EVEN = 1.3  # a camera's own points score about 1.15
_MOST_HIDDEN = 0.06
_SENSOR_REACH_M = 8.0
_FURTHEST = 4.0  # in radii of the cloud


def lattice_for(cloud: Cloud) -> Lattice | None:
    """None if the cloud has no finite point."""
    known = cloud.viewpoint_m is not None
    sample = cloud.sample_m(_SAMPLE // 8 if known else _SAMPLE)
    if not len(sample):
        return None
    viewpoint = _find(sample) if cloud.viewpoint_m is None else cloud.viewpoint_m.astype(float)
    axes, span, _, _ = _look(sample, viewpoint, False)
    if span < np.inf and (known or _is_one_view(sample, viewpoint)):
        return Lattice(viewpoint, axes, True, min(_STEP_RAD, max(1e-4, span / _MIN_CELLS_ACROSS)))
    extent_m = np.ptp(sample, axis=0).max()
    step_m = np.clip(_STEP_M, extent_m / 1e5, max(1e-4, extent_m / _MIN_CELLS_ACROSS))
    return Lattice(viewpoint, np.eye(3), False, float(step_m))


def _is_one_view(sample: np.ndarray, viewpoint: np.ndarray) -> bool:
    """From far enough above, a whole floor of rooms hides nothing either."""
    range_m = np.median(np.linalg.norm(sample - viewpoint, axis=1))
    return bool(range_m < _SENSOR_REACH_M and _look(sample, viewpoint, True)[3] < _MOST_HIDDEN)


def _find(sample: np.ndarray) -> np.ndarray:
    origin, middle = np.zeros(3), np.median(sample, 0)
    radius_m = np.percentile(np.linalg.norm(sample - middle, axis=1), 80) + 1e-6
    _, _, unevenness, hidden = _look(sample, origin, True)
    plausible = np.linalg.norm(middle) < 30 * radius_m and hidden < _MOST_HIDDEN / 2
    if plausible and unevenness < _EVEN:
        return origin
    front = _front(sample, middle)

    def cost(viewpoint: np.ndarray) -> float:
        behind = (viewpoint - middle) @ front < 0
        return _look(sample, viewpoint, False)[2] * (1.15 if behind else 1)

    rng = np.random.default_rng(0)
    rays = rng.normal(size=(150, 3))
    rays *= (radius_m * np.geomspace(1, _FURTHEST, len(rays)) / np.linalg.norm(rays, axis=1))[
        :, None
    ]
    least, best = min(((cost(v), v) for v in middle + rays), key=lambda pair: pair[0])
    for reach in np.geomspace(0.3, 0.02, 120):
        trial = best + rng.normal(size=3) * reach * np.linalg.norm(best - middle)
        if np.linalg.norm(trial - middle) < _FURTHEST * radius_m and (tried := cost(trial)) < least:
            least, best = tried, trial
    # A thinned cloud looks most even from afar, but is likely to be in its camera's frame still.
    if plausible and middle @ front < 0 and np.linalg.norm(best - middle) > 3 * radius_m:
        return origin
    if _is_one_view(sample, best):
        return best
    # Fused from several views. A room was seen from within, and a table from above.
    low, high = np.percentile(sample, [2, 98], axis=0)
    inside = (low + high) / 2
    return inside if (high - low).min() > 1.5 else inside + 2 * radius_m * front


def _front(sample: np.ndarray, middle: np.ndarray) -> np.ndarray:
    """The normal of the main plane, on the side where things stand."""
    distances = np.linalg.norm(sample - middle, axis=1)
    tolerance_m = 0.02 * np.median(distances) + 1e-9
    plane = main_plane(sample, tolerance_m)
    central = heights_m(sample[distances <= np.median(distances)], plane)
    above, below = (central > 2 * tolerance_m).sum(), (central < -2 * tolerance_m).sum()
    return plane[:3] if above >= below else -plane[:3]


@kernel
def _look(
    sample: np.ndarray, viewpoint: np.ndarray, count_hidden: bool
) -> tuple[np.ndarray, float, float, float]:
    """From a viewpoint: axes, the picture's width, its unevenness from 1 up, the share hidden."""
    origin = viewpoint[0], viewpoint[1], viewpoint[2]
    ahead = (0.0, 0.0, 1e-9)
    for i in range(0, len(sample), 1 + len(sample) // 500):
        ahead = k.minus(ahead, k.unit(k.minus(origin, k.at(sample, i, 0))))
    ahead = k.unit(ahead)
    right = k.unit(k.cross((0.0, 1.0, 0.0) if abs(ahead[1]) < 0.9 else (0.0, 0.0, 1.0), ahead))
    axes = np.array((right, k.cross(ahead, right), ahead))
    seen = np.empty((len(sample), 3))
    power = widest = 0.0
    for i in range(len(sample)):
        u, v, range_m = k.project(k.minus(k.at(sample, i, 0), origin), axes)
        k.put(seen, i, 0, (u, v, range_m))
        power, widest = power + u * u + v * v, max(widest, u * u + v * v)
    if not widest < _WIDEST**2:
        return axes, np.inf, np.inf, 1.0
    width = np.sqrt(6 * power / len(sample)) + 1e-9  # of a square that is filled evenly
    cells = _cells(seen, width, int(np.sqrt(len(sample) / 16)) + 1)
    counts = np.bincount(cells)
    unevenness = (counts * counts).sum() * np.count_nonzero(counts) / len(sample) ** 2
    hidden = 0
    if count_hidden:
        across = int(np.sqrt(len(sample) / 1.5)) + 1
        cells = _cells(seen, width, across)
        nearest = np.full(cells.max() + 1, np.inf)
        for i in range(len(sample)):
            nearest[cells[i]] = min(nearest[cells[i]], seen[i, 2])
        for i in range(len(sample)):
            hidden += seen[i, 2] > nearest[cells[i]] * (1 + 5 * width / across)
    return axes, width, unevenness, hidden / len(sample)


@kernel
def _cells(seen: np.ndarray, width: float, across: int) -> np.ndarray:
    cells = np.empty(len(seen), np.int64)
    for i in range(len(seen)):
        column = int(min(max(seen[i, 0] / width + 1.5, 0.0), 2.999) * across)
        row = int(min(max(seen[i, 1] / width + 1.5, 0.0), 2.999) * across)
        cells[i] = row * 3 * across + column
    return cells
