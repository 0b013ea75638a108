"""Single pictures named correctly, beside ResNet-18 with ridge regression."""

from pathlib import Path

import cyclopts
import numpy as np
from sklearn.linear_model import RidgeClassifierCV

from benchmarks import clips, peers
from icub_objects.features.extractor import Extractor
from icub_objects.features.settings import ExtractorSettings
from icub_objects.formats.pictures import find_pictures, read_picture
from icub_objects.learning import offline
from icub_objects.memory.store import Memory

SETS = {"eth80": ("equator", "mid", "high"), "grocery": ("train", "test")}


def main(data: Path = clips.DATA, *, peer: bool = True) -> None:
    """Teach from each set's first session and ask about the others.

    Args:
        peer: Run the baseline too, which takes most of the time.
    """
    extractor, resnet = Extractor(ExtractorSettings()), peers.resnet18() if peer else None
    print(f"{'':16}{'ours':>7}{'ResNet-18':>11}   with half untaught: named, let through")
    for name, (first, *others) in SETS.items():
        taught = find_pictures(data / "recognition" / name / first)
        with Memory(Path("none"), "visitor") as memory:
            half = offline.teach_pictures(memory, taught, extractor).keys()
            model = offline.load_model(memory, extractor)
            for label in sorted(half)[::2]:
                memory.forget(label)
            half_model = offline.load_model(memory, extractor)
        if resnet:
            ridge = RidgeClassifierCV(np.logspace(-2, 4, 13))
            ridge.fit([resnet(read_picture(p)) for p in taught], [p.parent.name for p in taught])
        for session in others:
            asked = find_pictures(data / "recognition" / name / session)
            truth = np.array([path.parent.name for path in asked])
            vectors = [offline.picture_view(path, extractor).vector for path in asked]
            ours = np.mean(truth == [model.answer(vector).best for vector in vectors])
            theirs = (
                ridge.score([resnet(read_picture(p)) for p in asked], truth) if resnet else np.nan
            )
            answers = np.array([half_model.answer(vector).name for vector in vectors])
            known = np.isin(truth, half_model.names)
            named, passed = np.mean((answers == truth)[known]), np.mean(answers[~known] != "")
            print(f"{name + ' ' + session:16}{ours:7.1%}{theirs:11.1%}{named:29.1%}{passed:13.1%}")


if __name__ == "__main__":
    cyclopts.run(main)
