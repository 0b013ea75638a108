"""Naming one vector, or declining to."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from icub_objects.geometry.views import Answer

KNOWN = 0.5
"""The familiarity from which a name is given."""

# Likeness, the cosine to the nearest taught view, rejects strange things even when one object is
# known. The lead of the best score over the next rejects things that fall between known ones.
# Each triple gives familiarity 0, KNOWN and 1; they were set on held-back teaching pictures.
_LEAD_WEIGHT = 0.3
_EVIDENCE = (0.55, 0.87, 1.2)
_LEAD = (0, 0.1, 0.6)


@dataclass(frozen=True)
class Model:
    """What is known at one moment. It never changes, so frames need no lock while lessons land."""

    names: Sequence[str] = ()
    weights: np.ndarray = field(default_factory=lambda: np.empty((0, 0), np.float32))
    """(classes, d)"""
    examples: Sequence[np.ndarray] = ()
    """Each class's (n, d) taught vectors."""

    def answer(self, vector: np.ndarray) -> Answer:
        if not self.names:
            return Answer("", 0.0, False)
        scores = self.weights @ vector
        best = int(scores.argmax())
        likeness = float((self.examples[best] @ vector).max())
        lead = float(scores[best] - np.delete(scores, best).max(initial=0))
        familiarity = min(
            np.interp(likeness + _LEAD_WEIGHT * lead, _EVIDENCE, (0, KNOWN, 1)),
            np.interp(lead, _LEAD, (0, KNOWN, 1)),
        )
        return Answer(self.names[best], float(familiarity), bool(familiarity >= KNOWN))
