"""Disparity errors on Middlebury pairs, beside OpenCV's SGBM with its sample's settings."""

import json
import time
from pathlib import Path

import cv2
import cyclopts
import numpy as np

from benchmarks import clips
from icub_objects.formats.pictures import read_numbers, read_picture
from icub_objects.stereo.matching import disparity_of


def plain_sgbm(left: np.ndarray, right: np.ndarray, least_px: int, most_px: int) -> np.ndarray:
    matcher = cv2.StereoSGBM.create(
        least_px, -(-most_px // 16) * 16, 5, 600, 2400, 1, 0, 10, 100, 2
    )
    disparity = matcher.compute(left, right) / 16
    return np.where(disparity < least_px, np.nan, disparity)


def main(data: Path = clips.DATA) -> None:
    """Errors are where SGBM has a value. Bad is over 2 px off; `all` counts holes as bad."""
    print(
        f"{'':22}{'measured':>9}{'median px':>11}{'mean px':>9}{'bad':>7}{'bad, all':>10}{'ms':>6}"
    )
    for folder in sorted((data / "stereo/middlebury").iterdir()):
        pair = [read_picture(folder / f"{side}.png") for side in ("left", "right")]
        most_px = int(json.loads((folder / "camera.json").read_text())["max_disparity"])
        visible = read_numbers(folder / "visible.png") == 255
        common = np.isfinite(plain_sgbm(*pair, 0, most_px))[visible]
        for name, match in (("ours", disparity_of), ("SGBM", plain_sgbm)):
            start = time.perf_counter()
            disparity = match(*pair, 0, most_px)
            took_ms = 1e3 * (time.perf_counter() - start)
            errors = abs(disparity - read_numbers(folder / "disparity.png") / 256)[visible]
            known = errors[np.isfinite(errors) & common]
            figures = (
                f"{np.isfinite(errors).mean():9.1%}{np.median(known):11.3f}{known.mean():9.3f}"
            )
            figures += f"{np.mean(known > 2):7.1%}{np.mean(~(errors <= 2)):10.1%}{took_ms:6.0f}"
            print(f"{folder.name + ', ' + name:22}{figures}")


if __name__ == "__main__":
    cyclopts.run(main)
