"""Naming one vector, or declining to."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from icub_objects.geometry.views import Answer

KNOWN = 0.5
"""The familiarity from which a name is given."""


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
            np.interp(likeness, (0.6, 0.8, 1.0), (0, KNOWN, 1)),
            np.interp(lead, (0, 0.15, 0.7), (0, KNOWN, 1)),
        )
        return Answer(self.names[best], float(familiarity), bool(familiarity >= KNOWN))
