"""Objects taught from one clip and asked about in another, and in each other's scenes."""

from collections.abc import Iterator
from itertools import permutations
from pathlib import Path

import cv2
import cyclopts
import numpy as np

from benchmarks import clips
from icub_objects.features.extractor import Extractor
from icub_objects.features.settings import ExtractorSettings
from icub_objects.formats.clips import Clip
from icub_objects.geometry.boxes import Box
from icub_objects.learning import offline
from icub_objects.memory.store import Memory

OBJECTS = ("sylv", "lemming", "liquor")


def own_frames(clip: Path) -> list[np.ndarray]:
    """The frames in which the clip's own object is the one that is moved."""
    return list(Clip(clip))[: 100 if clip.name == "liquor-b" else None]


def pasted(clip: Path, scene: Path) -> Iterator[np.ndarray]:
    """The ellipse inside the clip's true box, on its own path over the scene's median frame."""
    backdrop = np.median(list(Clip(scene))[::5], axis=0)
    boxes = clips.true_boxes(clip)
    for index, frame in enumerate(own_frames(clip)):
        box = Box(
            *(np.interp(index, list(boxes), side) for side in zip(*boxes.values(), strict=True))
        )
        share = cv2.ellipse(np.zeros(frame.shape), (box.centre, (box.w, box.h), 0), (1, 1, 1), -1)
        share = cv2.GaussianBlur(share, (0, 0), 1)
        yield (share * frame + (1 - share) * backdrop).astype(np.uint8)


def main(data: Path = clips.DATA) -> None:
    """Teach from the -a clips, and print the share of right answers on the rest."""
    extractor, folder = Extractor(ExtractorSettings()), data / "motion"
    memory = Memory(Path("none"), "scratch")
    for name in OBJECTS:
        offline.teach_clip(memory, Clip(folder / f"{name}-a"), extractor, name)
    model = offline.load_model(memory, extractor)

    def report(title: str, frames: Iterator[np.ndarray] | list, expected: str) -> list[bool]:
        answers = [answer for _, answer in offline.recognize_clip(model, frames, extractor)]
        right = [answer.name == expected for answer in answers]
        wrong = np.mean([answer.name not in (expected, "") for answer in answers])
        print(
            f"{title:28}{np.mean(right):7.1%} right{wrong:7.1%} misnamed, of {len(right)} answers"
        )
        return right

    for name in OBJECTS:
        report(f"{name}-b", list(Clip(folder / f"{name}-b")), name)
    report("liquor-b, its own bottle", own_frames(folder / "liquor-b"), "liquor")
    for name in ("cup", "clifbar", "dollar", "icub-book"):
        report(f"{name}, never taught", list(Clip(folder / name)), "")
    swapped = []
    for name, scene in permutations(OBJECTS, 2):
        frames = pasted(folder / f"{name}-b", folder / f"{scene}-a")
        swapped += report(f"{name}-b before {scene}", frames, name)
    print(f"{'all swapped scenes':28}{np.mean(swapped):7.1%} right")


if __name__ == "__main__":
    cyclopts.run(main)
