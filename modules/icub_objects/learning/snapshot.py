"""The classifier's state beside a large memory, so that opening it need not read every vector.

It is only ever a short cut: without it, or if it does not fit, the state is worked out again.
"""

from contextlib import suppress
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np

from icub_objects.files import replacing
from icub_objects.learning.rls import Rls
from icub_objects.memory.store import Memory

FEWEST_PICTURES = 1000


class Snapshot(NamedTuple):
    features_id: str
    rls: Rls
    lessons: dict[str, int]
    """The owner of each lesson that it holds. The memory may have more."""


def is_worthwhile(rls: Rls) -> bool:
    return sum(rls.counts) >= 4 * FEWEST_PICTURES  # each has three varied copies


def write(memory: Memory, state: Snapshot) -> None:
    """Afterwards the memory has this snapshot or none, even if the disk is full."""
    if not memory.is_owner:
        return
    features_id, rls, lessons = state
    with suppress(OSError):
        if is_worthwhile(rls):
            with replacing(memory.snapshot_path) as scratch:
                np.savez(
                    scratch,
                    features=features_id,
                    lessons=list(lessons),
                    owners=list(lessons.values()),
                    classes=rls.classes,
                    counts=rls.counts,
                    sums=rls.sums,
                    _inverse=rls.inverse,
                    lambda_=rls.lambda_,
                )
            return
    memory.snapshot_path.unlink(missing_ok=True)


def read(memory: Memory) -> Snapshot | None:
    with (
        suppress(OSError, EOFError, KeyError, ValueError, BadZipFile),
        np.load(memory.snapshot_path) as file,
    ):
        features_id, ids, owners, classes, counts, lambda_ = (
            file[key].tolist()
            for key in ("features", "lessons", "owners", "classes", "counts", "lambda_")
        )
        if memory.still_has(lessons := dict(zip(ids, owners, strict=True)), features_id):
            rls = Rls.restored(classes, counts, file["sums"], file["_inverse"], lambda_)
            return Snapshot(features_id, rls, lessons)
    return None
