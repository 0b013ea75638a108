"""Single pictures named correctly, beside ResNet-18 with ridge regression."""

import time
from functools import cache
from pathlib import Path

import cyclopts
import numpy as np
from platformdirs import user_cache_path
from sklearn.linear_model import Ridge, RidgeClassifierCV

from benchmarks import clips, peers, relit
from icub_objects.cli.shared import progress
from icub_objects.datasheet import mistakes, study
from icub_objects.datasheet.subsets import Subsets
from icub_objects.datasheet.vectors import Source
from icub_objects.features.extractor import Extractor
from icub_objects.features.settings import ExtractorSettings
from icub_objects.formats.datasets import read_dataset
from icub_objects.formats.pictures import read_picture
from icub_objects.learning.model import KNOWN

app = cyclopts.App(help=__doc__)

CACHE = user_cache_path("icub-objects") / "benchmark-features"
# Data set, and the sessions asked about. Each is taught from its first session or training set.
TESTS = ("eth80", ["mid"]), ("eth80", ["high"]), ("grocery", []), ("relit", []), ("icub-vislab", [])


def _split(data: Path, name: str, ask: list[str]) -> study.Split:
    folder = CACHE / "relit" if name == "relit" else data / "recognition" / name
    if name == "relit" and not folder.exists():
        relit.main(folder, data)
    return study.main_split(read_dataset(folder), None, ask)


def _table(vectors: dict) -> tuple[np.ndarray, np.ndarray]:
    names = np.repeat(list(vectors), [len(pictures) for pictures in vectors.values()])
    return np.concatenate(list(vectors.values()))[:, 0], names


def _capacity(taught: dict, asked: dict) -> str:
    sizes = range(2, 17)
    found = study.subset_accuracies(taught, asked, sizes, range(2000))[..., 0]
    count = study.most_objects(sizes, found, 80)
    return f"{count}; with 10, {np.mean(found[:, 8] >= 98):.0%} of the subsets reach 98 %"


@app.command
def accuracy(data: Path = clips.DATA, *, who: list[str] | None = None) -> None:
    """Accuracy, refusals with half the objects untaught, and objects at 98 % with 80 % confidence.

    Args:
        who: ours or baseline. Default: both.
    """
    extractor, resnet = Extractor(ExtractorSettings()), cache(peers.resnet18)
    kind = extractor.features_id
    teaching = Source(f"taught {kind}", lambda f: extractor.versions(f.view()), CACHE, progress)
    asking = Source(kind, lambda f: extractor.describe(f.view())[None], CACHE, progress)
    theirs = Source("resnet18", lambda f: resnet()(read_picture(f.file))[None], CACHE, progress)
    for name, ask in TESTS:
        split, title = _split(data, name, ask), " ".join([name, *ask])
        if "ours" in (who or ["ours"]):
            taught, asked = teaching(split.taught), asking(split.asked)
            at = np.searchsorted(mistakes.THRESHOLDS, KNOWN)
            named, _, passed = (rates[at] for rates in mistakes.refusal_rates(taught, asked))
            right = study.accuracy(study.model_of(taught), asked)
            print(
                f"{title:12} ours     {right:.1f}; half untaught: {named:.1f} named,"
                f" {passed:.1f} let through",
                flush=True,
            )
            if ask == ["mid"]:
                print("  objects at 98 %:", _capacity(taught, asked), flush=True)
        if "baseline" in (who or ["baseline"]):
            taught, asked = theirs(split.taught), theirs(split.asked)
            ridge = RidgeClassifierCV(np.logspace(-2, 4, 13)).fit(*_table(taught))
            print(f"{title:12} baseline {100 * ridge.score(*_table(asked)):.1f}", flush=True)
            if ask == ["mid"]:
                unit = [
                    {n: v / np.linalg.norm(v, axis=2, keepdims=True) for n, v in each.items()}
                    for each in (taught, asked)
                ]
                print("  objects at 98 %:", _capacity(*unit), flush=True)


@app.command
def subsets(*, size: int = 2526, draws: int = 400, checked: int = 1) -> None:
    """Time the subset experiment on 28 objects and 12,000 made-up vectors, half of them taught.

    Args:
        checked: The draws that scikit-learn repeats; its time is scaled up from those.
    """
    rng, sizes = np.random.default_rng(0), range(2, 27)
    rows = (
        rng.normal(size=size)
        + 0.08 * rng.normal(size=(28, 1, size))
        + rng.normal(size=(28, 429, size))
    )
    rows = (rows / np.linalg.norm(rows, axis=2, keepdims=True)).astype(np.float32)
    taught, asked, orders = (
        rows[:, :214],
        rows[:, 214:],
        [rng.permutation(28) for _ in range(draws)],
    )
    start = time.perf_counter()
    engine = Subsets(taught, asked, 0.1)
    ours = [dict(engine.hits(order, sizes)) for order in orders]
    ours_s, start, same = time.perf_counter() - start, time.perf_counter(), []
    for order, found in zip(orders[:checked], ours, strict=False):
        for count in sizes:
            targets = np.eye(count, dtype=np.float32).repeat(214, 0)
            ridge = Ridge(0.1, fit_intercept=False).fit(np.vstack(taught[order[:count]]), targets)
            hits = ridge.predict(np.vstack(asked[order[:count]])).argmax(1) == np.arange(
                count
            ).repeat(215)
            same += list(hits == np.concatenate(found[count]))
    theirs_s = (time.perf_counter() - start) * draws / checked
    print(
        f"ours {ours_s:.0f} s, scikit-learn {theirs_s:.0f} s: {theirs_s / ours_s:.1f} times as fast"
    )
    print(f"{same.count(False)} of {len(same)} verdicts differ; right: {np.mean(ours[0][26]):.1%}")


if __name__ == "__main__":
    app()
