"""Beyond the paper: refusing what was never taught, and the objects that are confused."""

from collections import Counter

import numpy as np

from icub_objects.datasheet import plots
from icub_objects.datasheet.study import Section, Study, Unsupported, guesses, model_of
from icub_objects.datasheet.vectors import Vectors
from icub_objects.learning.model import KNOWN

_HALVINGS, _MOST_PAIRS = 4, 12
THRESHOLDS = np.arange(1, 100) / 100


def refusal_rates(taught: Vectors, asked: Vectors) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """By threshold, in percent: taught pictures named rightly, and wrongly; untaught ones named."""
    names, outcomes = list(taught), []
    for seed in range(_HALVINGS):
        order = np.random.default_rng(seed // 2).permutation(len(names))
        known = {names[i] for i in order[seed % 2 :: 2]}
        model = model_of({name: taught[name] for name in names if name in known})
        for name in names:
            for answer in map(model.answer, asked[name][:, 0]):
                outcomes.append((answer.familiarity, name in known, answer.best == name))
    familiarity, was_taught, right = map(np.array, zip(*outcomes, strict=True))
    named = 100.0 * (familiarity >= THRESHOLDS[:, None])
    return (
        (named * right)[:, was_taught].mean(1),
        (named * ~right)[:, was_taught].mean(1),
        named[:, ~was_taught].mean(1),
    )


def refusals(study: Study) -> Section:
    if len(study.taught) < 4:
        raise Unsupported("it needs four objects, so that two can be left untaught")
    right, wrong, passed = refusal_rates(study.taught, study.asked)
    at = np.searchsorted(THRESHOLDS, KNOWN)
    text = (
        f"Half the objects are taught, in {_HALVINGS} random halvings. At the default threshold,"
        f" {right[at]:.1f} % of their pictures are named rightly, {wrong[at]:.1f} % wrongly,"
        f" and {passed[at]:.1f} % of the pictures of untaught objects get a name."
    )
    series = {"Any threshold": (passed, right), "Default": (passed[[at]], right[[at]])}
    return Section(
        text,
        ["Familiarity", "Taught, named rightly", "Taught, named wrongly", "Untaught, let through"],
        list(zip(THRESHOLDS, right, wrong, passed, strict=True))[4::5],
        plots.curves(series, "Untaught pictures let through, %", "Taught pictures named, %"),
    )


def confusions(study: Study) -> Section:
    model, counts, examples = model_of(study.taught), Counter[tuple[str, str]](), dict[tuple, int]()
    for name, pictures in study.asked.items():
        for index, guess in enumerate(guesses(model, pictures).tolist()):
            if guess != name:
                counts[name, guess] += 1
                examples.setdefault((name, guess), index)
    rows, shown = [], []
    for (name, guess), count in counts.most_common(_MOST_PAIRS):
        index = examples[name, guess]
        nearest = int((study.taught[guess][:, 0] @ study.asked[name][index, 0]).argmax())
        picks = (study.split.asked, name, index), (study.split.taught, guess, nearest)
        shown.append(
            [
                [f for t in takes if t.name == n for f in t.frames][i].view().crop
                for takes, n, i in picks
            ]
        )
        rows.append((name, guess, count, 100 * count / len(study.asked[name])))
    text = "The commonest mistakes, each with a misnamed picture and the taught one most like it."
    header = ["Object", "Taken for", "Pictures", "Share of its pictures"]
    return Section(text if rows else "No picture was misnamed.", header, list(rows), pictures=shown)
