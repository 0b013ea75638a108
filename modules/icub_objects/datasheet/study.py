"""What the experiments share: the data's main split, its vectors and the classifier."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from icub_objects.datasheet.subsets import Subsets
from icub_objects.datasheet.vectors import Progress, Source, Vectors
from icub_objects.errors import UserError, suggest
from icub_objects.features.extractor import Extractor
from icub_objects.formats.datasets import Dataset, Frame, Take, evenly
from icub_objects.learning.model import Model
from icub_objects.learning.rls import choose_lambda, solve

MOST_OBJECTS, MOST_FRAMES = 100, 300
WINDOWS = np.arange(1, 51)


class Unsupported(Exception):
    """The data cannot support an experiment. The text says why."""


class Section(NamedTuple):
    """An experiment's result."""

    text: str
    header: Sequence[str]
    rows: Sequence[Sequence]
    plot: str = ""
    """An SVG element."""
    pictures: Sequence[Sequence[np.ndarray]] = ()
    """Some for each row."""


class Split(NamedTuple):
    taught: list[Take]
    asked: list[Take]
    words: str


def main_split(dataset: Dataset, teach: str | None, ask: Sequence[str]) -> Split:
    sessions = dataset.sessions
    for name in filter(None, (teach, *ask)):
        if name not in sessions:
            raise UserError(
                f"there is no session {name!r}, only {', '.join(sessions)}{suggest(name, sessions)}"
            )
    teach = teach or sessions[0]
    others = [session for session in sessions if session != teach]
    ask = ask or ([teach] if dataset.has_roles or not others else others)
    if dataset.has_roles or teach in ask:
        taught, asked = (
            dataset.part(teach, "train"),
            [t for s in ask for t in dataset.part(s, "test")],
        )
        parts = ("training set", "test set") if dataset.has_roles else ("first half", "second half")
        words = (
            f"taught from the {parts[0]} of {teach}, asked about the {parts[1]} of {', '.join(ask)}"
        )
    else:
        taught, asked = ([t for t in dataset.takes if t.session in s] for s in ([teach], ask))
        words = f"taught from {teach}, asked about {', '.join(ask)}"
    names = {take.name for take in taught} & {take.name for take in asked}
    if len(names) < 2:
        raise UserError(
            f"a data sheet needs two objects that are both {words}; it found {len(names)}"
        )
    if len(names) > MOST_OBJECTS:
        words += f"; {MOST_OBJECTS} of its {len(names)} objects, drawn at random"
        names = set(np.random.default_rng(0).choice(sorted(names), MOST_OBJECTS, replace=False))
    taught, asked = (thinned([t for t in takes if t.name in names]) for takes in (taught, asked))
    return Split(taught, asked, words.replace(" of all", ""))


def thinned(takes: list[Take]) -> list[Take]:
    """At most MOST_FRAMES of an object."""
    counts: dict[str, int] = defaultdict(int)
    for take in takes:
        counts[take.name] += len(take.frames)
    shares = (len(take.frames) * MOST_FRAMES // counts[take.name] for take in takes)
    return [
        t._replace(frames=evenly(t.frames, max(1, n))) for t, n in zip(takes, shares, strict=True)
    ]


def rows_of(taught: Vectors) -> dict[int, np.ndarray]:
    return {
        i: pictures.reshape(-1, pictures.shape[-1]) for i, pictures in enumerate(taught.values())
    }


def model_of(taught: Vectors) -> Model:
    rows = rows_of(taught)
    return Model(list(taught), solve(list(rows.values()), choose_lambda(rows)), rows.__getitem__)


def guesses(model: Model, pictures: np.ndarray) -> np.ndarray:
    return np.array(model.names)[(pictures[:, 0] @ model.weights.T).argmax(1)]


def accuracy(model: Model, asked: Vectors) -> float:
    """In percent, over the objects that the model knows."""
    hits = [
        guesses(model, pictures) == name for name, pictures in asked.items() if name in model.names
    ]
    return 100 * float(np.concatenate(hits).mean()) if hits else float("nan")


def filtered(hits: list[np.ndarray]) -> np.ndarray:
    """For each of WINDOWS, the share of frames in which most of the last frames were right."""
    place = np.concatenate([np.arange(1, len(each) + 1) for each in hits])
    total, width = np.r_[0, np.concatenate(hits).cumsum()], np.minimum(WINDOWS[:, None], place)
    return (2 * (total[1:] - total[np.arange(1, len(total)) - width]) > width).mean(1)


def subset_accuracies(
    taught: Vectors, asked: Vectors, sizes: Sequence[int], draws: Iterable[int], video: bool = False
) -> np.ndarray:
    """(draws, sizes, windows) in percent. Each draw seeds one subset of every size."""
    rows = rows_of(taught)
    subsets = Subsets(
        list(rows.values()), [asked[name][:, 0] for name in taught], choose_lambda(rows)
    )
    results = []
    for draw in draws:
        order = np.random.default_rng(draw).permutation(len(taught))
        measure = filtered if video else lambda hits: np.concatenate(hits).mean(keepdims=True)
        found = {size: measure(hits) for size, hits in subsets.hits(order, sizes)}
        results.append([found[size] for size in sizes])
    return 100 * np.array(results)


def guaranteed(accuracies: np.ndarray, confidence: float) -> np.ndarray:
    """The accuracy that at least this percentage of the draws reach: equation 1, inverted."""
    return np.sort(accuracies, 0)[::-1][int(np.ceil(confidence / 100 * len(accuracies) - 1e-9)) - 1]


def most_objects(sizes: Sequence[int], accuracies: np.ndarray, confidence: float) -> int:
    """The largest size up to which every size reaches 98 %, or 1."""
    passing = np.logical_and.accumulate(guaranteed(accuracies, confidence) >= 98)
    return int(np.max(sizes, where=passing, initial=1))


@dataclass
class Study:
    dataset: Dataset
    split: Split
    extractor: Extractor
    cache: Path
    progress: Progress
    draws: int = 400
    models: Sequence[str] = ()
    own_features: dict[str, Callable[[Frame], np.ndarray]] = field(default_factory=dict)

    def source(self, kind: str, describe: Callable[[Frame], np.ndarray]) -> Source:
        return Source(kind, describe, self.cache, self.progress)

    @cached_property
    def teaching(self) -> Source:
        return self.source(
            f"taught {self.extractor.features_id}", lambda f: self.extractor.versions(f.view())
        )

    @cached_property
    def asking(self) -> Source:
        return self.source(
            self.extractor.features_id, lambda f: self.extractor.describe(f.view())[None]
        )

    @cached_property
    def taught(self) -> Vectors:
        return self.teaching(self.split.taught)

    @cached_property
    def asked(self) -> Vectors:
        return self.asking(self.split.asked)

    @cached_property
    def sizes(self) -> list[int]:
        count = len(self.taught)
        return [*range(2, min(count, 30) + 1), *range(40, count, 10), *[count] * (count > 30)]

    @cached_property
    def is_video(self) -> bool:
        """Whether a picture is much more like the next than like the others of its object."""
        sequences = [pictures[:, 0] for pictures in self.asked.values() if len(pictures) >= 20]
        if 2 * len(sequences) < len(self.asked):
            return False
        steps = [
            np.square(np.diff(s, axis=0)).sum(1).mean() / (2 * s.var(0).sum() + 1e-9)
            for s in sequences
        ]
        return bool(np.median(steps) < 0.7)

    @cached_property
    def accuracies(self) -> np.ndarray:
        draws = self.progress(range(self.draws), "Drawing subsets")
        return subset_accuracies(self.taught, self.asked, self.sizes, draws, self.is_video)
