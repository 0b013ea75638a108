"""Regularised least squares, kept up to date one picture at a time."""

import copy
from collections.abc import Iterable, Mapping, Sequence
from typing import Self

import numpy as np

LAMBDAS = (0.01, 0.03, 0.1, 0.3, 1.0)  # for vectors of unit length
DEFAULT_LAMBDA = 0.1

_REBALANCE_POWER = 0.7  # Camoriano and others, ICRA 2017
_CHUNK, _BAND, _SPARE_CLASSES = 128, 32, 64
_TUNING_PICTURES, _TUNING_CLASSES, _STRETCHES = 800, 80, 4


def class_weights(counts: np.ndarray) -> np.ndarray:
    """What each class's targets are multiplied by, so that rare classes are not drowned."""
    return (counts.sum() / max(1, len(counts)) / counts) ** _REBALANCE_POWER


def _gram(blocks: list[np.ndarray]) -> np.ndarray:
    rows = np.concatenate(blocks, dtype=float)
    return rows.T @ rows


class Rls:
    """Ridge regression on 0/1 targets, with no intercept. Classes are any integers."""

    def __init__(
        self, examples: Iterable[tuple[int, np.ndarray]], size: int, lambda_: float
    ) -> None:
        """Start from each class's (n, size) vectors, of which there may be none."""
        self.lambda_, self.size = lambda_, size
        self.classes: list[int] = []
        self.counts: list[int] = []
        gram, sums, waiting = lambda_ * np.eye(size), [], []
        for label, vectors in examples:
            self.classes.append(label)
            self.counts.append(len(vectors))
            sums.append(vectors.sum(0, dtype=float))
            waiting.append(vectors)
            if sum(map(len, waiting)) > 2048:
                gram += _gram(waiting)
                waiting.clear()
        gram += _gram(waiting) if waiting else 0
        self.inverse = np.linalg.inv(gram) if sums else np.eye(size) / lambda_
        self.sums = sums
        """Of each class's vectors."""
        self._solve()

    @classmethod
    def restored(
        cls,
        classes: list[int],
        counts: list[int],
        sums: np.ndarray,
        inverse: np.ndarray,
        lambda_: float,
    ) -> Self:
        rls = cls([], 0, lambda_)
        rls.size, rls.classes, rls.counts = len(inverse), classes, counts
        rls.sums, rls.inverse = list(sums), inverse
        rls._solve()
        return rls

    def _solve(self) -> None:
        # A row for each class, then spare ones, so that a new class copies nothing.
        self._rows = np.zeros((len(self.classes) + _SPARE_CLASSES, self.size))
        if self.classes:
            np.matmul(self.sums, self.inverse, self._plain_weights)

    @property
    def _plain_weights(self) -> np.ndarray:
        return self._rows[: len(self.classes)]

    @property
    def weights(self) -> np.ndarray:
        """(classes, size) float32, in the order of `classes`."""
        factors = class_weights(np.array(self.counts))[:, None]
        return np.multiply(self._plain_weights, factors, dtype=np.float32)

    def copy(self) -> Self:
        return copy.deepcopy(self)

    def set_lambda(self, lambda_: float) -> None:
        if lambda_ != self.lambda_:
            gram = np.linalg.inv(self.inverse) + (lambda_ - self.lambda_) * np.eye(self.size)
            self.lambda_, self.inverse = lambda_, np.linalg.inv(gram)
            self._solve()

    def add(self, label: int, vectors: np.ndarray) -> None:
        if label not in self.classes:
            # Every earlier picture has target 0 for a new class, so its weights start at 0.
            if len(self._rows) == len(self.classes):
                self._rows = np.pad(self._rows, ((0, _SPARE_CLASSES), (0, 0)))
            self.classes.append(label)
            self.counts.append(0)
            self.sums.append(np.zeros(self.size))
        self._update(self.classes.index(label), vectors, +1)

    def remove(self, label: int, vectors: np.ndarray) -> None:
        """Take back vectors that were added, as though they never had been."""
        column = self.classes.index(label)
        self._update(column, vectors, -1)
        if self.counts[column] == 0:
            del self.classes[column], self.counts[column], self.sums[column]
            self._rows = np.delete(self._rows, column, axis=0)

    def _update(self, column: int, vectors: np.ndarray, sign: int) -> None:
        self.counts[column] += sign * len(vectors)
        self.sums[column] += sign * vectors.sum(0, dtype=float)
        for first in range(0, len(vectors), _CHUNK):
            rows = vectors[first : first + _CHUNK].astype(float)
            # One Sherman-Morrison step a row. The steps are gathered and applied together, so the
            # inverse passes through the cache twice a chunk instead of twice a row.
            gains = rows @ self.inverse
            steps = gains.copy()
            for i, row in enumerate(rows):
                steps[i] -= sign * (steps[:i] @ row) @ steps[:i]
                steps[i] /= np.sqrt(1 + sign * steps[i] @ row)
            _add_product(self.inverse, -sign * steps, steps)
            gains -= sign * (rows @ steps.T) @ steps  # now the rows times the new inverse
            errors = -rows @ self._plain_weights.T
            errors[:, column] += 1
            _add_product(self._plain_weights, sign * errors, gains)


def _add_product(matrix: np.ndarray, left: np.ndarray, right: np.ndarray) -> None:
    """matrix += left.T @ right, in bands that stay in the cache."""
    for top in range(0, len(matrix), _BAND):
        matrix[top : top + _BAND] += left[:, top : top + _BAND].T @ right


def solve(examples: Sequence[np.ndarray], lambda_: float) -> np.ndarray:
    """The weights that Rls arrives at, for when nothing will be added. Far quicker for few rows."""
    counts = np.array([len(vectors) for vectors in examples])
    if counts.sum() >= examples[0].shape[1]:
        return Rls(enumerate(examples), examples[0].shape[1], lambda_).weights
    rows, targets = (
        np.concatenate(examples, dtype=float),
        np.diag(class_weights(counts)).repeat(counts, 0),
    )
    kernel = rows @ rows.T + lambda_ * np.eye(len(rows))
    return (np.linalg.solve(kernel, targets).T @ rows).astype(np.float32)


def tuning_classes[T](classes: Sequence[T]) -> Sequence[T]:
    return classes[:: len(classes) // (_TUNING_CLASSES + 1) + 1]


def choose_lambda(examples: Mapping[int, np.ndarray]) -> float:
    """The lambda with the least squared error on held-out stretches of each class's pictures.

    Neighbouring frames are near copies, so holding out single ones would favour too small a value.
    """
    classes = [vectors for vectors in examples.values() if len(vectors) >= _STRETCHES]
    if len(classes) < 2:
        return DEFAULT_LAMBDA
    classes = list(tuning_classes(classes))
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
