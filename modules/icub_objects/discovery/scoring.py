"""Scoring a labelling against the truth. Points whose truth is NO_READING are left out."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from icub_objects.geometry.clouds import FIRST_OBJECT, NO_READING

_ENOUGH = 0.8


class Tally(NamedTuple):
    """One scene. Objects and segments are matched one to one, for the greatest sum of F."""

    overlap_f: float
    objects: int
    found: int
    """Objects whose segment has an IoU above 0.8."""
    covered: int
    """Objects of which one segment holds more than 80 %, whatever else it holds."""
    points: int
    """On objects."""
    true: int
    """Object points in their object's segment."""
    false: int
    """Points in an object's segment that are not the object's."""
    largest: int
    """Object points in the segment that holds most of their object. The next three are the rest."""
    split: int
    """In a further segment that is mostly their object."""
    merged: int
    """In a further segment that is mostly something else."""
    missed: int
    """In no segment."""


def tally(truth: np.ndarray, labels: np.ndarray) -> Tally:
    known = truth.ravel() != NO_READING
    row, column = (_numbered(each.ravel()[known]) for each in (truth, labels))
    shape = row.max(initial=0) + 1, column.max(initial=0) + 1
    table = np.bincount(row * shape[1] + column, minlength=shape[0] * shape[1]).reshape(shape)
    shared, sizes, segments = table[1:, 1:], table[1:].sum(1), table[:, 1:].sum(0)
    both = sizes[:, None] + segments
    pairs = linear_sum_assignment(shared / both, maximize=True)
    rows, columns = (index[shared[pairs] > 0] for index in pairs)
    true = shared[rows, columns]
    largest = shared.max(1, initial=0)
    further = shared.copy()
    if further.size:
        further[np.arange(len(sizes)), shared.argmax(1)] = 0
    mostly = table[:, 1:].argmax(0) == np.arange(1, shape[0])[:, None]
    total = sizes.sum() + segments.sum()
    return Tally(
        2 * true.sum() / total if total else 1.0,
        len(sizes),
        (true > _ENOUGH * (both[rows, columns] - true)).sum(),
        int((largest > _ENOUGH * sizes).sum()),
        sizes.sum(),
        true.sum(),
        (segments[columns] - true).sum(),
        largest.sum(),
        further[mostly].sum(),
        further[~mostly].sum(),
        table[1:, 0].sum(),
    )


def _numbered(labels: np.ndarray) -> np.ndarray:
    """0 for what is no object, then 1, 2, 3 with no gaps."""
    return np.unique(np.r_[0, np.where(labels < FIRST_OBJECT, 0, labels)], return_inverse=True)[1][
        1:
    ]


def summarise(tallies: Sequence[Tally]) -> dict[str, float]:
    """Percentages. Overlap F is a mean over scenes; the others pool all objects or their points."""
    total = Tally(*np.sum(tallies, 0))
    objects, points = max(1, total.objects), max(1, total.points)
    shares = {
        "overlap_f": total.overlap_f / len(tallies),
        "found": total.found / objects,
        "accuracy": total.covered / objects,
        "f_os": (total.points - total.true) / points,
        "f_us": total.false / points,
        "r_gs": total.largest / points,
        "r_os": total.split / points,
        "r_us": total.merged / points,
        "r_ms": total.missed / points,
    }
    return {name: 100 * float(share) for name, share in shares.items()}


def table(scores: Mapping[str, Mapping[str, float]]) -> str:
    """A row for each name. A figure that a row lacks is left blank."""
    columns, width = list(next(iter(scores.values()))), max(map(len, scores))
    lines = [" " * width + "".join(f"{column:>10}" for column in columns)]
    for name, row in scores.items():
        cells = (f"{row[column]:10.2f}" if column in row else " " * 10 for column in columns)
        lines.append((name.ljust(width) + "".join(cells)).rstrip())
    return "\n".join(lines)
