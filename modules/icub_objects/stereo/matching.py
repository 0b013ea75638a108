"""Disparity of a rectified pair: OpenCV's semi-global matcher, mended where surfaces are plain.

On a plain surface the matcher has only the outline to go by. It leaves holes, and lets near things
spill over what is behind them. So each patch of smooth colour gets the surface that most of its
disparities agree on.
"""

import cv2
import numpy as np

_SMOOTH = 5  # the most that a colour changes from one pixel to the next within a patch
_SMALLEST_PATCH_PX = 60
_ON_PLANE_PX, _ASTRAY_PX = 0.7, 1.5
_TRIALS, _SAMPLE = 120, 500


def semi_global(
    left: np.ndarray, right: np.ndarray, least_px: int, most_px: int, block_px: int = 3
) -> np.ndarray:
    """Float32, and NaN where there is no match."""
    count = -((least_px - most_px) // 16) * 16
    penalty = 3 * block_px**2
    matcher = cv2.StereoSGBM.create(
        least_px,
        count,
        block_px,
        8 * penalty,
        32 * penalty,
        1,
        0,
        10,
        60,
        2,
        cv2.STEREO_SGBM_MODE_SGBM_3WAY,
    )
    # Without a margin, the matcher gives nothing for as many columns as it has disparities.
    before, after = max(0, least_px + count), max(0, -least_px)
    padded = (
        cv2.copyMakeBorder(each, 0, 0, before, after, cv2.BORDER_REPLICATE)
        for each in (left, right)
    )
    sixteenths = matcher.compute(*padded)[:, before : before + left.shape[1]]
    disparity = sixteenths.astype(np.float32) / 16
    partner = np.arange(left.shape[1]) - disparity
    disparity[(disparity < least_px) | (partner < 0) | (partner >= left.shape[1])] = np.nan
    return disparity


def disparity_of(left: np.ndarray, right: np.ndarray, least_px: int, most_px: int) -> np.ndarray:
    disparity = semi_global(left, right, least_px, most_px)
    patches, at_edge = _patches(left)
    measured, fitted, edges = (
        disparity.ravel(),
        np.full(disparity.size, np.nan, np.float32),
        at_edge.ravel(),
    )
    order = np.argsort(patches, axis=None, kind="stable")
    ends = np.bincount(patches.ravel()).cumsum()
    for patch in np.flatnonzero(np.diff(ends) >= _SMALLEST_PATCH_PX):
        pixels = order[ends[patch] : ends[patch + 1]]
        places = np.stack(
            [*np.divmod(pixels, left.shape[1]), np.ones_like(pixels)], 1, dtype=np.float32
        )
        if (surface := _surface(places, measured[pixels], edges[pixels])) is not None:
            fitted[pixels] = surface.clip(least_px, most_px)
    planes = fitted.reshape(disparity.shape)
    mended = np.where(abs(disparity - planes) < _ASTRAY_PX, (disparity + planes) / 2, planes)
    return np.where(np.isnan(planes) | _camouflaged(disparity - planes, patches), disparity, mended)


def _camouflaged(nearer_px: np.ndarray, patches: np.ndarray) -> np.ndarray:
    """What stands out from a patch's plane, away from the edges that could have spilled there."""
    width = patches.shape[1]
    blobs = cv2.connectedComponents((nearer_px > _ASTRAY_PX).view(np.uint8))[1].astype(int)
    borders = (patches != np.roll(patches, 1, 1)).view(np.uint8)
    inland = cv2.dilate(borders, np.ones((3, width // 8), np.uint8)) == 0
    sizes, inside = np.bincount(blobs.ravel()), np.bincount(blobs.ravel(), inland.ravel())
    return ((sizes > (width / 25) ** 2) & (inside > 0.6 * sizes))[blobs] & (blobs > 0)


def _patches(picture: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each pixel's patch, 0 for none, and whether an upright edge is close by."""
    soft = cv2.medianBlur(picture, 3)
    cross = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
    change = cv2.morphologyEx(soft, cv2.MORPH_GRADIENT, cross).max(2)
    patches = cv2.connectedComponents((change <= 2 * _SMOOTH).view(np.uint8), connectivity=4)[1]
    # The pixels on an edge join the side whose colour they have.
    colours = soft.astype(np.int16)
    for axis, shift in ((0, 1), (0, -1), (1, 1), (1, -1)):
        alike = abs(colours - np.roll(colours, shift, axis)).max(2) <= _SMOOTH
        patches = np.where((patches == 0) & alike, np.roll(patches, shift, axis), patches)
    across = cv2.morphologyEx(soft, cv2.MORPH_GRADIENT, np.ones((1, 7), np.uint8)).max(2)
    return patches, across > 7 * _SMOOTH


def _surface(places: np.ndarray, disparities: np.ndarray, at_edge: np.ndarray) -> np.ndarray | None:
    """A plane, or the ridge of two, as a box of one colour shows. None if neither fits."""
    known = np.flatnonzero(np.isfinite(disparities))
    if len(known) < max(20, 0.15 * len(disparities)):
        return None
    rng = np.random.default_rng(0)
    known = rng.choice(known, _SAMPLE) if len(known) > _SAMPLE else known
    points, values, at_edge = places[known], disparities[known], at_edge[known]
    corners = rng.integers(len(known), size=(_TRIALS, 3))
    corners = corners[abs(np.linalg.det(points[corners])) > 1]
    if not len(corners):
        return None
    guesses = np.linalg.solve(points[corners], values[corners][..., None])[..., 0] @ points.T
    weights = 1 + 2 * at_edge.astype(np.float32)

    def scores(surfaces: np.ndarray) -> np.ndarray:
        # An edge belongs to the nearer side, so a patch is never in front of what its edges say.
        errors = values - surfaces
        return (abs(errors) < _ON_PLANE_PX) @ weights - (errors < -_ASTRAY_PX) @ (weights - 1)

    first = guesses[((abs(values - guesses) < _ON_PLANE_PX) @ weights).argmax()]
    single, ridges = scores(guesses), scores(np.minimum(first, guesses))
    chosen = [guesses[single.argmax()]]
    if ridges.max() > single.max() + 0.08 * weights.sum():
        chosen = [first, guesses[ridges.argmax()]]
    surface = np.min(chosen, 0)
    if np.average(abs(values - surface) < _ASTRAY_PX, weights=weights) < 0.5:
        return None
    inliers = (abs(values - plane) < _ON_PLANE_PX for plane in chosen)
    return np.min([places @ np.linalg.lstsq(points[on], values[on])[0] for on in inliers], 0)
