"""Random surfaces: plain, printed like packaging, or grained like a table."""

import cv2
import numpy as np
from numpy.random import Generator


def blotches(rng: Generator, shape: tuple[int, ...], size_px: float | tuple) -> np.ndarray:
    """Smooth noise of about unit strength, whose blobs are about `size_px` across."""
    coarse = np.ceil(np.divide(shape[:2], size_px)).astype(int) + 1
    noise = rng.standard_normal(coarse, np.float32)
    return cv2.resize(noise, shape[1::-1], interpolation=cv2.INTER_CUBIC)


def colour(rng: Generator) -> np.ndarray:
    grey = rng.uniform(15 if rng.random() < 0.5 else 170, 255)
    vividness = (0.1, 0.5, 1.0)[rng.integers(3)]
    return vividness * 255 * rng.beta(0.7, 0.7, 3) + (1 - vividness) * grey


def plain(tint: np.ndarray, rows: int, columns: int) -> np.ndarray:
    return np.full((rows, columns, 3), tint, np.uint8)


def printed(rng: Generator, palette: list[np.ndarray], rows: int, columns: int) -> np.ndarray:
    """Bands, panels, discs and lettering on the palette's first colour."""
    texture = plain(palette[0], rows, columns)
    for _ in range(rng.integers(2, 20)):
        ink = palette[rng.integers(len(palette))].tolist()
        x, y, w, h = (rng.random(4) * (columns, rows, columns / 2, rows / 2)).astype(int).tolist()
        match rng.integers(5):
            case 0:
                texture[y : y + h + 1] = ink
            case 1:
                texture[y : y + h + 1, x : x + w + 1] = ink
            case 2:
                cv2.ellipse(texture, (x, y), (w, h), 0, 0, 360, ink, -1)
            case 3:
                cv2.putText(texture, "Wxa8e", (x - w, y), 0, rng.uniform(0.15, 0.5), ink)
            case _:
                window = texture[y : y + h + 2, x : x + w + 2]
                window[:] = (ink + 50 * blotches(rng, window.shape, 2)[..., None]).clip(0, 255)
    return texture


def grained(rng: Generator, side: int) -> np.ndarray:
    """A table, floor or wall, which may have a cloth or tiles."""
    if rng.random() < 0.15:
        return printed(rng, [colour(rng) for _ in range(3)], side, side)
    grain = blotches(rng, (side, side), (rng.uniform(1, 4), rng.uniform(1, 40)))
    if rng.random() < 0.15:
        tiles = np.arange(side) // rng.integers(2, 12) % 2
        grain += (tiles[:, None] ^ tiles) * rng.uniform(-8, 8)
    strength = rng.choice([0.01, 0.04, 0.12])
    return (colour(rng) * (1 + strength * grain[..., None])).clip(0, 255).astype(np.uint8)
