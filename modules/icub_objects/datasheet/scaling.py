"""Accuracy against the number of objects, frames and examples: figures 4 to 7, and table 3."""

import numpy as np
from scipy.stats import binom

from icub_objects.datasheet import plots
from icub_objects.datasheet.study import (
    WINDOWS,
    Section,
    Study,
    Unsupported,
    guaranteed,
    most_objects,
    subset_accuracies,
)
from icub_objects.learning.settings import ClassifierSettings

CONFIDENCES = 98, 90, 80, 70, 50
_TABLE_3 = 2, 4, 6, 7, 14


def answer(study: Study) -> str:
    count = most_objects(study.sizes, study.accuracies[..., 0], 80)
    total, overall = study.sizes[-1], study.accuracies[0, -1, 0]
    amount = "all" if count == total else "up to"
    found = (
        f"can learn {amount} {count} of these objects and"
        if count > 1
        else "cannot count, even with two of these objects, on"
    )
    names = "name" if count > 1 else "naming"
    return (
        f"The robot {found} {names} 98 % of single pictures correctly, with 80 % confidence;"
        f" taught all {total}, it names {overall:.1f} %."
    )


def capacity(study: Study) -> Section:
    def row(name: str, window: int) -> list:
        return [
            name,
            *(most_objects(study.sizes, study.accuracies[..., window - 1], c) for c in CONFIDENCES),
        ]

    rows, window = [row("Single pictures", 1)], ClassifierSettings.window_frames
    rows += [row(f"Majority of {window} frames", window)] if study.is_video else []
    rows += [["Published", *_TABLE_3]] if study.dataset.is_icubworld28 else []
    text = (
        "The most objects that are named with 98 % accuracy, with every smaller number passing too."
        " Confidence is the share of random choices of objects that get there. 1 means not two."
    )
    return Section(text, ["Confidence", *(f"{c} %" for c in CONFIDENCES)], list(rows))


def distribution(study: Study) -> Section:
    single = study.accuracies[..., 0]
    columns = study.sizes, single.mean(0), single.std(0), single.min(0), single.max(0)
    return Section(
        f"{study.draws} random subsets of each size, each with a classifier of its own.",
        ["Objects", "Mean", "Deviation", "Worst", "Best"],
        list(zip(*columns, strict=True)),
        plots.spread(study.sizes, single),
    )


def _by_size(study: Study, text: str, curves: dict[str, np.ndarray]) -> Section:
    plot = plots.curves({name: (study.sizes, y) for name, y in curves.items()}, "Objects")
    return Section(
        text, ["Objects", *curves], list(zip(study.sizes, *curves.values(), strict=True)), plot
    )


def confidence(study: Study) -> Section:
    text = "The accuracy that a random choice of objects reaches with each confidence."
    if study.dataset.is_icubworld28:
        text += (
            " Published: 75 % for 15 objects at 95 % confidence; under 90 % from 5 objects at 80 %."
        )
    levels = sorted({95, *CONFIDENCES}, reverse=True)
    return _by_size(
        study, text, {f"{c} %": guaranteed(study.accuracies[..., 0], c) for c in levels}
    )


def temporal(study: Study) -> Section:
    if not study.is_video:
        raise Unsupported("the pictures asked about are not stretches of 20 or more video frames")
    sure, curves = guaranteed(study.accuracies, 80), {}
    for size in sorted({min(10, study.sizes[-1]), study.sizes[-1]}):
        measured = curves[f"{size} objects"] = sure[study.sizes.index(size)]
        curves[f"Bound for {size}"] = 100 * binom.sf(WINDOWS // 2, WINDOWS, measured[0] / 100)
    return Section(
        "Accuracy at 80 % confidence when a name needs more than half of the last frames."
        " The bound, equation 2, would hold if the frames were independent.",
        ["Frames", *curves],
        list(zip(WINDOWS, *curves.values(), strict=True)),
        plots.curves(
            {n: (WINDOWS, y) for n, y in curves.items()}, "Frames", dashed=list(curves)[1::2]
        ),
    )


def examples(study: Study) -> Section:
    most = int(np.median([len(pictures) for pictures in study.taught.values()]))
    if most < 2:
        raise Unsupported("it needs at least two teaching pictures of an object")
    draws, curves = -(-study.draws // 4), {}
    for count in study.progress(
        sorted({max(1, most // share) for share in (10, 4, 2)}), "Fewer examples"
    ):
        first = {name: pictures[:count] for name, pictures in study.taught.items()}
        found = subset_accuracies(first, study.asked, study.sizes, range(draws))
        curves[f"First {count}"] = guaranteed(found[..., 0], 80)
    curves["All"] = guaranteed(study.accuracies[:draws, :, 0], 80)
    text = f"Accuracy at 80 % confidence, over {draws} subsets, by pictures an object."
    return _by_size(study, text, curves)
