"""ETH-80 on another day: other light, other backgrounds and another hand. Its recipe is fixed."""

from pathlib import Path

import cv2
import cyclopts
import numpy as np

from benchmarks import clips
from icub_objects.formats.pictures import find_pictures, read_picture, write_picture

SEED = 2027
# By session: where its backgrounds come from, its lamp's gains in linear RGB, and its skin.
DAYS = {
    "equator": (("lemming-a", "davis-dog", "davis-car-shadow"), (1.15, 1.0, 0.75), (224, 172, 140)),
    "mid": (("liquor-a", "cup", "davis-scooter-black"), (0.62, 0.7, 0.85), (165, 115, 85)),
}


def relit(picture, mask, backdrop, lamp, skin, rng: np.random.Generator) -> np.ndarray:
    side = len(picture)
    size = rng.integers(side * 3 // 4, min(backdrop.shape[:2]))
    top, left = (rng.integers(length - size + 1) for length in backdrop.shape[:2])
    scene = cv2.resize(backdrop[top : top + size, left : left + size], (side, side))
    share = cv2.GaussianBlur(cv2.erode(mask, None).astype(np.float32), (0, 0), 0.7)[..., None]
    scene = np.ascontiguousarray(share * picture + (1 - share) * scene, np.float32)

    # A forearm from below or from a side, with three fingers over the object's edge.
    y, x = np.nonzero(mask)
    angle = rng.uniform(-0.3, np.pi + 0.3)
    out = np.array([np.cos(angle), np.sin(angle)])
    middle, across = np.array([x.mean(), y.mean()]), np.array([-out[1], out[0]])
    edge = np.percentile((np.c_[x, y] - middle) @ out, 90)
    limbs = [(middle + out * (edge + 0.2 * side), middle + out * side, 0.3 * side)]
    for finger in (-1, 0, 1):
        root = middle + out * (edge + 0.15 * side) + across * finger * 0.09 * side
        limbs.append((root, root - out * side * rng.uniform(0.2, 0.3), 0.075 * side))
    for start, end, width in limbs:
        for narrower, shade in ((1, 0.7), (0.7, 0.9), (0.35, 1)):
            ends = (point.astype(int).tolist() for point in (start, end))
            cv2.line(scene, *ends, [shade * c for c in skin], int(width * narrower))

    ramp = np.tensordot(rng.normal(0, 0.3, 2), np.indices((side, side)) / side - 0.5, 1)
    light = np.array(lamp) * rng.normal(1, 0.04, 3) * np.exp(ramp + rng.normal(0, 0.15))[..., None]
    exposed = 255 * ((scene / 255) ** 2.2 * light) ** (1 / 2.2)
    return (exposed + rng.normal(0, 2, scene.shape)).clip(0, 255).astype(np.uint8)


def main(out: Path, data: Path = clips.DATA) -> None:
    """Write the sessions `equator` and `mid` to OUT, laid out as ETH-80 is."""
    rng, source = np.random.default_rng(SEED), data / "recognition" / "eth80"
    for session, (names, lamp, skin) in DAYS.items():
        frames = [
            p for name in names for p in find_pictures(data / "motion" / name / "frames")[::20]
        ]
        backdrops = [read_picture(path) for path in frames]
        for path in find_pictures(source / session):
            mask = cv2.imread(
                source.with_name("eth80-masks") / path.parent.name / f"{path.stem}.png", 0
            )
            backdrop = backdrops[rng.integers(len(backdrops))]
            picture = relit(read_picture(path), mask // 255, backdrop, lamp, skin, rng)
            write_picture((out / path.relative_to(source)).with_suffix(".png"), picture)


if __name__ == "__main__":
    cyclopts.run(main)
