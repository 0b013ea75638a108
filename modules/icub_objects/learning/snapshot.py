"""The classifier's state beside a large memory, so that opening it need not read every vector.

It is only ever a short cut: without it, or if it does not fit, the state is worked out again.
"""

from contextlib import suppress
from zipfile import BadZipFile

import numpy as np

from icub_objects.formats.tables import replacing
from icub_objects.learning.rls import Rls
from icub_objects.memory.store import Memory

_FEWEST_VECTORS = 4000


def is_worthwhile(rls: Rls) -> bool:
    return sum(rls.counts) >= _FEWEST_VECTORS


def write(memory: Memory, features_id: str, rls: Rls, lessons: dict[str, int]) -> None:
    if memory.is_owner and is_worthwhile(rls):
        with replacing(memory.snapshot_path) as scratch:
            ids, owners = list(lessons), list(lessons.values())
            np.savez(scratch, features=features_id, lessons=ids, owners=owners, **vars(rls))


def read(memory: Memory, features_id: str) -> tuple[Rls | None, dict[str, int]]:
    """The state, and the owner of each lesson that it holds."""
    with (
        suppress(OSError, EOFError, KeyError, ValueError, BadZipFile),
        np.load(memory.snapshot_path) as file,
    ):
        if file["features"] == features_id:
            rls = Rls([], 1, 1)
            for name, blank in vars(rls).items():
                setattr(
                    rls, name, file[name] if isinstance(blank, np.ndarray) else file[name].tolist()
                )
            lessons = dict(zip(file["lessons"].tolist(), file["owners"].tolist(), strict=True))
            if memory.still_has(lessons, features_id):
                return rls, lessons
    return None, {}
