"""Memories of any size, made up from the vectors and crops of real pictures."""

from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from icub_objects.cli.shared import progress
from icub_objects.features.extractor import Extractor
from icub_objects.features.settings import ExtractorSettings
from icub_objects.formats.pictures import find_pictures, read_picture
from icub_objects.geometry.crops import whole_view
from icub_objects.learning import offline
from icub_objects.memory.store import Memory
from icub_objects.teaching.language import Language

SCRATCH = user_cache_path("icub-objects") / "benchmark-memories"

_LESSON_PICTURES = 50


def names(count: int) -> list[str]:
    things = sorted(Language().things)
    return [f"{kind} {thing}" for kind in ("red", "old", "small", "Anna's") for thing in things][
        :count
    ]


def filled(scratch: Path, data: Path, objects: int, pictures: int = 200) -> Path:
    """The folder of such a memory, which is made unless it is there. A picture takes 50 kB."""
    folder = scratch / f"memory-{objects}x{pictures}"
    if (folder / "complete").exists():
        return folder
    extractor, rng = Extractor(ExtractorSettings()), np.random.default_rng(0)
    files = find_pictures(data / "recognition/eth80/equator")[::8]
    real = [
        v.with_versions(extractor.versions(v)) for v in map(whole_view, map(read_picture, files))
    ]

    def near(rows: np.ndarray, distance: float) -> np.ndarray:
        rows = (
            rows
            + (rng.random(rows.shape, np.float32) - 0.5) * distance * (12 / rows.shape[-1]) ** 0.5
        )
        return rows / np.linalg.norm(rows, axis=-1, keepdims=True)

    with Memory(folder) as memory:
        memory.forget_all()
        for number, name in enumerate(progress(names(objects), "Filling a memory")):
            view = real[number % len(real)]
            own = near(view.rows[0], 0.4) - view.rows[0]
            for first in range(0, pictures, _LESSON_PICTURES):
                count = min(_LESSON_PICTURES, pictures - first)
                lesson = map(view.with_versions, near(np.tile(view.rows + own, (count, 1, 1)), 0.3))
                memory.add_lesson(name, list(lesson), extractor.features_id)
        offline.load_model(memory, extractor)
    (folder / "complete").touch()
    return folder
