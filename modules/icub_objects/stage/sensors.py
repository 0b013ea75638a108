"""What real depth cameras make of a scene: shadows, holes, ragged edges, ripples and steps."""

import cv2
import numpy as np
from numpy.random import Generator

from icub_objects.stage.paint import blotches
from icub_objects.stage.props import between
from icub_objects.stage.renderer import Picture

_FAR_M = 9.0


def sensed(rng: Generator, picture: Picture, focal_px: float) -> Picture:
    """Through a random sensor. Depth is 0 where it reads nothing, and so is the label."""
    nearness = 1 / picture.depth_m  # in proportion to disparity
    colour, labels = _photographed(rng, picture, focal_px), picture.labels
    kind = rng.choice(["projector", "stereo", "perfect"], p=[0.6, 0.34, 0.06])
    if kind != "perfect":
        read = _projector if kind == "projector" else _stereo
        nearness, labels = read(rng, *_ragged(rng, nearness, labels), focal_px)
        holes = blotches(rng, labels.shape, between(rng, 4, 40))
        # Dark and shiny things lose the most.
        proneness = rng.exponential(0.45, 256).astype(np.float32)
        proneness[:2] *= 0.5
        nearness[holes + proneness[labels] > rng.uniform(2.4, 4.5)] = 0
    seen = nearness > 1 / _FAR_M
    depth_m = np.where(seen, np.round(1000 / nearness.clip(1 / _FAR_M)) / 1000, 0)
    return Picture(colour, depth_m, labels * seen)


def _photographed(rng: Generator, picture: Picture, focal_px: float) -> np.ndarray:
    height, width = picture.labels.shape
    # What lies behind its surroundings is in shade; the offset makes that a cast shadow.
    small = cv2.resize(np.log(picture.depth_m.clip(0.01, _FAR_M)), (width // 2, height // 2))
    light = 1 + rng.uniform(0, 0.15) * blotches(rng, small.shape, width / 5)
    for size in (0.004, 0.02):
        window = (int(size * focal_px) * 2 + 1,) * 2
        behind = ((small - cv2.blur(small, window)) / size).clip(0, 1)
        cast = np.roll(
            cv2.blur(behind, window), rng.normal(0, size * focal_px / 2, 2).astype(int), (0, 1)
        )
        light *= 1 - rng.uniform(-0.2, 0.8) * cast * (behind > 0)
    full = cv2.resize(light * rng.uniform(0.6, 1.3), (width, height))
    planes = zip(cv2.split(picture.colour), rng.normal(1, 0.06, 3), strict=True)
    colour = cv2.merge([cv2.multiply(c, full, scale=gain, dtype=cv2.CV_8U) for c, gain in planes])
    # Colour and depth come from two cameras, and are never quite registered.
    shift = np.c_[np.eye(2), rng.normal(0, rng.choice([0.001, 0.005]) * focal_px, 2)]
    colour = cv2.warpAffine(colour, shift, (width, height), borderMode=cv2.BORDER_REPLICATE)
    return cv2.GaussianBlur(colour, (5, 5), rng.uniform(0.4, 1.3))


def _ragged(
    rng: Generator, nearness: np.ndarray, labels: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Outlines wander, and near things grow by part of the matching window."""
    shape, strength = labels.shape, rng.uniform(0.3, 1.1) * labels.shape[1] / 640
    x = np.arange(shape[1], dtype=np.float32) + strength * blotches(rng, shape, 4)
    y = np.arange(shape[0], dtype=np.float32)[:, None] + strength * blotches(rng, shape, 4)
    moved, moved_labels = (
        cv2.remap(each, x, y, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)
        for each in (nearness, labels)
    )
    at_edge = abs(moved - nearness) > 0.012 * nearness
    nearness, labels = np.where(at_edge, moved, nearness), np.where(at_edge, moved_labels, labels)
    for axis in range(2):
        for shift in (-1, 1) * rng.choice(3, p=[0.4, 0.45, 0.15]):
            beside = np.roll(nearness, shift, axis)
            nearer = beside > 1.025 * nearness
            nearness = np.where(nearer, beside, nearness)
            labels = np.where(nearer, np.roll(labels, shift, axis), labels)
    return nearness, labels


def _unmatched(
    rng: Generator, nearness: np.ndarray, focal_px: float, baseline_m: float
) -> np.ndarray:
    """Where the second eye's view is blocked, or the surface is seen too much from the side."""
    flip = np.s_[:, :: rng.choice([-1, 1])]
    other = np.arange(nearness.shape[1], dtype=np.float32) + nearness[flip] * (
        focal_px * baseline_m
    )
    blocked = (np.maximum.accumulate(other, 1) - other > 0.7)[flip]
    slope = cv2.magnitude(*(cv2.Sobel(nearness, -1, x, 1 - x, scale=focal_px / 8) for x in (0, 1)))
    steep = slope > between(rng, 3.5, 12) * nearness
    # Sides go missing whole; a mere outline does so only in some sensors.
    wide = cv2.morphologyEx(steep.view(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8)) > 0
    return blocked | wide | steep & (blotches(rng, nearness.shape, 6) > rng.uniform(-1.5, 2))


def _smoothed(nearness: np.ndarray, sigma_px: float, step: float) -> np.ndarray:
    """Creases and steps lower than `step`, as a share of the range, are rounded off."""
    blurred = cv2.GaussianBlur(nearness, (0, 0), sigma_px)
    return np.where(abs(blurred - nearness) < step * nearness, blurred, nearness)


def _projector(
    rng: Generator, nearness: np.ndarray, labels: np.ndarray, focal_px: float
) -> tuple[np.ndarray, np.ndarray]:
    """Structured light, like a Kinect: disparity comes in eighths of a pixel."""
    lost = _unmatched(rng, nearness, focal_px, rng.uniform(0.02, 0.075))
    step, shape = 0.00285 * between(rng, 0.6, 1.4), labels.shape
    nearness = _smoothed(
        nearness, rng.uniform(0.8, 2.2) * shape[1] / 640, between(rng, 0.002, 0.008)
    )
    noise = rng.uniform(0.15, 0.45) * blotches(rng, shape, rng.uniform(2, 5))
    noise += rng.uniform(0, 0.5) * blotches(rng, shape, rng.uniform(30, 200))
    return np.where(lost, 0, np.round(nearness / step + noise) * step), labels


def _stereo(
    rng: Generator, nearness: np.ndarray, labels: np.ndarray, focal_px: float
) -> tuple[np.ndarray, np.ndarray]:
    """Block matching, like a RealSense or a robot's eyes: wavy, with veils across the edges."""
    lost = _unmatched(rng, nearness, focal_px, rng.uniform(0, 0.07)) | (nearness == 0)
    shape, scale = labels.shape, labels.shape[1] / 640
    # Outlines bulge and shrink by a matching window, and so no longer fit the colour picture.
    sway = rng.uniform(0, 3) * scale
    x = np.arange(shape[1], dtype=np.float32) + sway * blotches(rng, shape, 20 * scale)
    y = np.arange(shape[0], dtype=np.float32)[:, None] + sway * blotches(rng, shape, 20 * scale)
    flat = cv2.medianBlur(nearness, 5)
    moved, moved_labels = (
        cv2.remap(a, x, y, 0, borderMode=cv2.BORDER_REPLICATE) for a in (flat, labels)
    )
    jumped = abs(moved - flat) > 0.025 * flat
    nearness, labels = np.where(jumped, moved, nearness), np.where(jumped, moved_labels, labels)
    lost |= nearness == 0
    nearness = _smoothed(nearness, between(rng, 1.2, 6) * scale, between(rng, 0.005, 0.15))
    noise = blotches(rng, shape, between(rng, 8, 40) * scale) + 0.3 * blotches(
        rng, shape, 5 * scale
    )
    # Where a surface shines or has no texture, the waves are several times as high.
    noise *= 1 + rng.uniform(0, 2) * (blotches(rng, shape, 90 * scale) - 0.7).clip(0)
    nearness = nearness + between(rng, 0.001, 0.008) / scale * noise
    if rng.random() < 0.3:  # sub-pixel matching is drawn to whole disparities
        period = 1 / (focal_px * rng.uniform(0.05, 0.1))
        nearness -= rng.uniform(0, 0.16) * period * np.sin(nearness * (2 * np.pi / period))
    return np.where(lost, 0, nearness), labels
