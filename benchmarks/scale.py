"""Opening a memory and learning a picture, with 10 and with 1,000 objects of 200 pictures."""

import os
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import cyclopts
import numpy as np

from benchmarks import clips, memories
from benchmarks.figures import seconds, show
from icub_objects.features.extractor import Extractor
from icub_objects.features.settings import ExtractorSettings
from icub_objects.formats.pictures import find_pictures, read_picture
from icub_objects.geometry.crops import whole_view
from icub_objects.learning.learner import Learner
from icub_objects.memory.store import Memory


def evict(folder: Path) -> None:
    """From the system's cache, as after a reboot."""
    os.sync()
    for path in folder.iterdir():
        with path.open("rb") as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def main(data: Path = clips.DATA, scratch: Path = memories.SCRATCH) -> None:
    extractor, learners = Extractor(ExtractorSettings()), []
    pictures = map(read_picture, find_pictures(data / "recognition/icub-vislab")[:30])
    views = [view.with_versions(extractor.versions(view)) for view in map(whole_view, pictures)]

    def opened(memory: Memory) -> Learner:
        learner = Learner(memory)
        learner.load(extractor.features_id, extractor.size, extractor.versions)
        return learner

    def open_and_close(folder: Path) -> None:
        with Memory(folder) as memory:
            opened(memory)

    with ExitStack() as stack:
        for objects in (10, 1000):
            evict(folder := memories.filled(scratch, data, objects))
            for state in ("from the disk", "again"):
                took_s = seconds(partial(open_and_close, folder))
                show(f"opening {objects:,} objects, {state}", took_s, "s", most=5)
            learners.append(opened(stack.enter_context(Memory(folder))))
        for count in (1, 30):
            names = [f"guest {count} {number}" for number in range(9)]
            lessons = [  # in turn, as machines drift
                [
                    seconds(partial(each.teach, name, views[:count], each.features_id))
                    for each in learners
                ]
                for name in names
            ]
            few_ms, many_ms = 1e3 * np.median(lessons, 0) / count
            note = f"{few_ms:.1f} and {many_ms:.1f} ms a picture, without the network"
            show(
                f"a lesson of {count}, 1,000 objects to 10", many_ms / few_ms, "times", note, most=2
            )
            for learner in learners:
                learner.forget(*names)


if __name__ == "__main__":
    cyclopts.run(main)
