"""Naming one vector, or declining to."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from icub_objects.geometry.views import Answer, View

KNOWN = 0.5
"""The familiarity from which a name is given."""

_RIVALS = 3

# Likeness, the cosine to the nearest taught view, rejects strange things even when one object is
# known. Purity, the best score as a share of the length of all scores, rejects things that are a
# little like several known ones, as an untaught sibling is. Each triple gives familiarity 0, KNOWN
# and 1; they were set on held-back teaching pictures.
_LEAD_WEIGHT = 0.3
_EVIDENCE = (0.55, 0.87, 1.2)
_PURITY = (0.4, 0.8, 1.0)


@dataclass(frozen=True)
class Model:
    """What is known at one moment. It never changes, so a lesson does not hold up the frames."""

    names: Sequence[str] = ()
    weights: np.ndarray = field(default_factory=lambda: np.empty((0, 0), np.float32))
    """(classes, d)"""
    examples: Callable[[int], np.ndarray] = np.empty
    """Gives a class's (n, d) taught vectors."""

    def answer(self, vector: np.ndarray) -> Answer:
        return self._answer(vector, self.weights @ vector) if self.names else Answer("", 0.0, False)

    def judged(self, view: View) -> View:
        """With its answer, and the names that score highest."""
        if not self.names:
            return replace(view, answer=self.answer(view.rows[0]), rivals=())
        scores = self.weights @ view.rows[0]
        rivals = [(self.names[i], float(scores[i])) for i in np.argsort(-scores)[:_RIVALS]]
        return replace(view, answer=self._answer(view.rows[0], scores), rivals=rivals)

    def _answer(self, vector: np.ndarray, scores: np.ndarray) -> Answer:
        best = int(scores.argmax())
        likeness = float((self.examples(best) @ vector).max(initial=0))
        lead = float(scores[best] - np.delete(scores, best).max(initial=0))
        familiarity = min(
            np.interp(likeness + _LEAD_WEIGHT * lead, _EVIDENCE, (0, KNOWN, 1)),
            np.interp(scores[best] / (np.linalg.norm(scores) + 1e-9), _PURITY, (0, KNOWN, 1)),
        )
        return Answer(self.names[best], float(familiarity), bool(familiarity >= KNOWN))
