"""Regularised least squares, kept up to date one picture at a time."""

from collections.abc import Mapping

import numpy as np

LAMBDAS = (0.01, 0.03, 0.1, 0.3, 1.0)  # for vectors of unit length
DEFAULT_LAMBDA = 0.1

_REBALANCE_POWER = 0.7  # Camoriano and others, ICRA 2017
_CHUNK = 64
_TUNING_PICTURES, _TUNING_CLASSES, _STRETCHES = 800, 80, 4


class Rls:
    """Ridge regression on 0/1 targets, with no intercept. Classes are any integers."""

    def __init__(self, examples: Mapping[int, np.ndarray], size: int, lambda_: float) -> None:
        """Start from each class's (n, size) vectors, of which there may be none."""
        self.lambda_ = lambda_
        self.classes = list(examples)
        self._counts = [len(vectors) for vectors in examples.values()]
        gram, sums = lambda_ * np.eye(size), np.zeros((size, len(examples)))
        for column, vectors in enumerate(examples.values()):
            sums[:, column] = vectors.sum(0, dtype=float)
        everything = np.concatenate([np.empty((0, size), np.float32), *examples.values()])
        for first in range(0, len(everything), 4096):
            block = everything[first : first + 4096].astype(float)
            gram += block.T @ block
        self._inverse = np.linalg.inv(gram) if examples else np.eye(size) / lambda_
        self._plain_weights = self._inverse @ sums

    @property
    def class_weights(self) -> np.ndarray:
        """What each class's targets are multiplied by, so that rare classes are not drowned."""
        counts = np.array(self._counts, float)
        return (counts.sum() / max(1, len(counts)) / counts) ** _REBALANCE_POWER

    @property
    def weights(self) -> np.ndarray:
        """(size, classes), in the order of `classes`."""
        return self._plain_weights * self.class_weights

    def add(self, label: int, vectors: np.ndarray) -> None:
        if label not in self.classes:
            # Every earlier picture has target 0 for a new class, so its weights start at 0.
            self.classes.append(label)
            self._counts.append(0)
            self._plain_weights = np.pad(self._plain_weights, ((0, 0), (0, 1)))
        self._update(self.classes.index(label), vectors, +1)

    def remove(self, label: int, vectors: np.ndarray) -> None:
        """Take back vectors that were added, as though they never had been."""
        column = self.classes.index(label)
        self._update(column, vectors, -1)
        if self._counts[column] == 0:
            del self.classes[column], self._counts[column]
            self._plain_weights = np.delete(self._plain_weights, column, axis=1)

    def _update(self, column: int, vectors: np.ndarray, sign: int) -> None:
        self._counts[column] += sign * len(vectors)
        for first in range(0, len(vectors), _CHUNK):
            rows = vectors[first : first + _CHUNK].astype(float)
            # One Sherman-Morrison step a row. The steps are gathered and applied together, so the
            # inverse passes through the cache twice a chunk instead of twice a row.
            gains = rows @ self._inverse
            steps = gains.copy()
            for i, row in enumerate(rows):
                steps[i] -= sign * (steps[:i] @ row) @ steps[:i]
                steps[i] /= np.sqrt(1 + sign * steps[i] @ row)
            for top in range(0, len(self._inverse), _CHUNK):  # in bands that stay in the cache
                band = slice(top, top + _CHUNK)
                self._inverse[band] -= (sign * steps[:, band]).T @ steps
            gains -= sign * (rows @ steps.T) @ steps  # now the rows times the new inverse
            errors = -rows @ self._plain_weights
            errors[:, column] += 1
            self._plain_weights += sign * gains.T @ errors


def choose_lambda(examples: Mapping[int, np.ndarray]) -> float:
    """The lambda with the least squared error on held-out stretches of each class's pictures.

    Neighbouring frames are near copies, so holding out single ones would favour too small a value.
    """
    classes = [vectors for vectors in examples.values() if len(vectors) >= _STRETCHES]
    if len(classes) < 2:
        return DEFAULT_LAMBDA
    classes = classes[:: -(-len(classes) // _TUNING_CLASSES)]
    most = _TUNING_PICTURES // len(classes)
    classes = [v[np.linspace(0, len(v) - 1, min(most, len(v))).astype(int)] for v in classes]
    rows = np.concatenate(classes).astype(float)
    labels = np.repeat(np.arange(len(classes)), [len(vectors) for vectors in classes])
    targets = np.eye(len(classes))[labels]
    stretch = np.concatenate([np.arange(len(v)) * _STRETCHES // len(v) for v in classes])
    folds = [np.flatnonzero(stretch == fold) for fold in range(_STRETCHES)]
    eigenvalues, basis = np.linalg.eigh(rows @ rows.T)
    projected = basis.T @ targets

    def held_out_error(lambda_: float) -> float:
        # With G = (K + lambda I)^-1, a fold F's held-out residuals are G[F, F]^-1 (G Y)[F].
        error = 0.0
        for fold in folds:
            scaled = basis[fold] / (eigenvalues + lambda_)
            error += np.sum(np.linalg.solve(scaled @ basis[fold].T, scaled @ projected) ** 2)
        return error

    return min(LAMBDAS, key=held_out_error)
