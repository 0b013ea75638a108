"""Ridge regression on very many subsets of the classes, with no refitting from the pictures.

The first t classes of a random order are a random subset of size t, so one order serves every size.
One Cholesky factorisation then holds the solutions for all the small subsets, as its leading
blocks. Another, of what is taken out of the full solution, holds those for all the large ones.
Sizes that are too far from both ends for that to pay are solved from sums of Gram matrices.
"""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property

import numpy as np
from scipy import linalg

from icub_objects.learning.rls import class_weights


class Subsets:
    """`taught` and `asked` hold each class's (n, d) float32 vectors."""

    def __init__(
        self, taught: Sequence[np.ndarray], asked: Sequence[np.ndarray], lambda_: float
    ) -> None:
        self._taught, self._asked, self._lambda = list(taught), list(asked), lambda_
        self._counts = np.array([len(rows) for rows in taught])
        self._size = taught[0].shape[1]
        self._sums = np.array([rows.sum(0) for rows in taught]).T
        self._gram = cache(lambda label: taught[label].T @ taught[label])
        self._kernel = cache(self._kernel_block)
        # Adding b rows to m costs m^2 b; a fresh solution costs d^3 / 3, and a few passes over d^2.
        fresh = self._size**3 / 3 + 300 * self._size**2
        self._most_rows = np.sqrt(fresh / self._counts.mean())

    def hits(
        self, order: np.ndarray, sizes: Sequence[int]
    ) -> Iterator[tuple[int, list[np.ndarray]]]:
        """Each size, and whether each asked picture of order[:size] is named rightly."""
        rows = self._counts[order].cumsum()
        kept, dropped = {t: rows[t - 1] for t in sizes}, {t: rows[-1] - rows[t - 1] for t in sizes}
        small = [t for t in sizes if kept[t] <= min(dropped[t], self._most_rows)]
        large = [t for t in sizes if dropped[t] < min(kept[t], self._most_rows)]
        middle = sorted(set(sizes) - {*small, *large})
        solutions = self._near_an_end(order, small, 1), self._near_an_end(order, large, -1)
        for weights in (w for each in (*solutions, self._afresh(order, middle)) for w in each):
            labels = order[: weights.shape[1]]
            weights = np.asarray(
                weights * class_weights(self._counts[labels]), np.float32, order="F"
            )
            yield (
                len(labels),
                [(self._asked[c] @ weights).argmax(1) == i for i, c in enumerate(labels)],
            )

    @cached_property
    def _full(self) -> tuple[np.ndarray, list[np.ndarray], list[np.ndarray]]:
        """With all classes: the weights; each class's rows times the inverse, and the weights."""
        gram = self._lambda * np.eye(self._size)
        for rows in self._taught:
            gram += rows.T.astype(float) @ rows
        inverse = linalg.inv(gram)
        weights = inverse @ self._sums
        gains = [(rows @ inverse).astype(np.float32) for rows in self._taught]
        return weights, gains, [(rows @ weights).astype(np.float32) for rows in self._taught]

    def _gains(self, label: int, sign: int) -> np.ndarray:
        return self._taught[label] if sign > 0 else self._full[1][label]

    def _kernel_block(self, first: int, second: int, sign: int) -> np.ndarray:
        return sign * self._gains(first, sign) @ self._taught[second].T

    def _near_an_end(self, order: np.ndarray, sizes: list[int], sign: int) -> Iterator[np.ndarray]:
        """Woodbury's identity: add classes to none (sign 1), or take them out of all (sign -1)."""
        if not sizes:
            return
        changes = sizes if sign > 0 else [len(order) - t for t in sizes]
        moved = order[::sign][: max(changes)]
        ends = np.r_[0, self._counts[moved].cumsum()]
        kernel = np.zeros((ends[-1], ends[-1]), np.float32)
        errors = np.zeros((ends[-1], max(sizes)), np.float32)
        for i, a in enumerate(moved):
            for j, b in enumerate(moved[i:], i):
                block = self._kernel(a, b, sign) if a <= b else self._kernel(b, a, sign).T
                kernel[ends[i] : ends[i + 1], ends[j] : ends[j + 1]] = block
            errors[ends[i] : ends[i + 1]] = (
                1 * (order[: max(sizes)] == a)
                if sign > 0
                else self._full[2][a][:, order[: max(sizes)]]
            )
        kernel[np.diag_indices(len(kernel))] += self._lambda if sign > 0 else 1
        factor = linalg.cholesky(kernel.T, lower=True, overwrite_a=True, check_finite=False)
        forward = linalg.solve_triangular(factor, errors, lower=True, check_finite=False)
        # Each size solves with a leading block, which zeros below it turn into the whole factor.
        wanted = [
            forward[:, :t] * (np.arange(ends[-1]) < ends[n])[:, None]
            for t, n in zip(sizes, changes, strict=True)
        ]
        duals = linalg.solve_triangular(
            factor, np.hstack(wanted), trans="T", lower=True, check_finite=False
        )
        weights = np.zeros((duals.shape[1], self._size), np.float32)
        reach = np.repeat(changes, sizes)
        for i, label in enumerate(moved):
            weights[reach > i] += duals[ends[i] : ends[i + 1], reach > i].T @ self._gains(
                label, sign
            )
        for size, change in zip(sizes, np.split(weights, np.cumsum(sizes)[:-1]), strict=True):
            yield change.T if sign > 0 else change.T + self._full[0][:, order[:size]]

    def _afresh(self, order: np.ndarray, sizes: list[int]) -> Iterator[np.ndarray]:
        if sizes:
            gram, summed = self._lambda * np.eye(self._size, dtype=np.float32), 0
        for size in sizes:
            for label in order[summed:size]:
                gram += self._gram(label)
            summed = size
            factor = linalg.cho_factor(gram.T, lower=True, check_finite=False)
            yield linalg.cho_solve(factor, self._sums[:, order[:size]], check_finite=False)
