"""The labelled motion clips, and the measure of boxes on them."""

import csv
from itertools import cycle, islice
from pathlib import Path

import cv2
import numpy as np

from icub_objects.formats.clips import Clip
from icub_objects.geometry.boxes import Box

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"

HAND = ("sylv-a", "sylv-b", "clifbar", "dollar", "lemming-a", "lemming-b")
HAND += ("liquor-a", "liquor-b", "cup")
DAVIS = ("blackswan", "car-shadow", "dog", "drift-straight", "horsejump-high", "scooter-black")
DAVIS = tuple(f"davis-{name}" for name in DAVIS)

# Outside these frames the label is not on the object that is moved.
_SCORED = {"liquor-b": range(10, 100), "dollar": range(40, 10**6)}


def true_boxes(clip: Path) -> dict[int, Box]:
    if (clip / "masks").is_dir():
        masks = sorted((clip / "masks").glob("*.png"))
        return {int(p.stem): Box(*cv2.boundingRect(cv2.imread(str(p), 0))) for p in masks}
    with (clip / "boxes.csv").open() as file:
        rows = csv.DictReader(file)
        return {int(row["frame"]): Box(*(float(row[key]) for key in "xywh")) for row in rows}


def score(clip: Path, boxes: dict[int, Box]) -> tuple[float, float]:
    """Percent of frames whose box is centred inside the true one, and mean IoU. No box scores 0."""
    results = []
    for frame, truth in true_boxes(clip).items():
        if frame in _SCORED.get(clip.name, range(10, 10**6)):
            box = boxes.get(frame, Box(-9, -9, 0, 0))
            (x, y), (left, top, right, bottom) = box.centre, truth.xyxy
            results.append((100 * (left <= x <= right and top <= y <= bottom), box.iou(truth)))
    return tuple(np.mean(results, 0))


def long_video(data: Path, path: Path) -> Path:
    """A minute of 640x480, from real iCub footage played back and forth."""
    frames = [cv2.resize(f[..., ::-1], (640, 480)) for f in Clip(data / "motion" / "icub-book")]
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), 30, (640, 480))
    for frame in islice(cycle(frames + frames[::-1]), 1800):
        writer.write(frame)
    writer.release()
    return path
