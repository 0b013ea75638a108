"""Memories that released versions wrote, from three pictures each of the stage's mug and ball."""

import shutil
from pathlib import Path

from icub_objects.learning import offline
from icub_objects.memory.store import Memory


def test_a_memory_of_0_1_0_opens_whole_and_relearns(tmp_path, extractor):
    shutil.copy(Path(__file__).with_name("release-0.1.0.sqlite"), tmp_path / "memory.sqlite")
    with Memory(tmp_path) as memory:
        assert len(memory.stale_pictures(extractor.features_id)) == 6
        model = offline.load_model(memory, extractor)
        assert not memory.stale_pictures(extractor.features_id)
        assert [(e.name, e.pictures) for e in memory.entries()] == [("ball", 3), ("mug", 3)]
        for entry in memory.entries():
            vector = extractor.describe(memory.picture(entry.cover).view())
            assert model.answer(vector).name == entry.name
