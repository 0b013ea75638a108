"""The paper's shallow rivals to a network: encodings of dense SIFT."""

import warnings
from collections.abc import Iterable

import cv2
import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.mixture import GaussianMixture

from icub_objects.geometry.views import View

NAMES = "Bag of words", "VLAD", "Fisher vectors"

_SIDE_PX, _WORDS, _CENTRES, _COMPONENTS = 128, 512, 32, 48
_GRID = [
    cv2.KeyPoint(x, y, 4, 0)
    for x in range(12, _SIDE_PX - 11, 8)
    for y in range(12, _SIDE_PX - 11, 8)
]


def _root_sift(view: View) -> np.ndarray:
    grey = cv2.cvtColor(
        cv2.resize(view.crop, (_SIDE_PX, _SIDE_PX), interpolation=cv2.INTER_AREA),
        cv2.COLOR_RGB2GRAY,
    )
    found = np.asarray(cv2.SIFT.create().compute(grey, _GRID)[1])
    return np.sqrt(found / (found.sum(1, keepdims=True) + 1e-6))


class Encoders:
    """Learns its dictionaries from some teaching pictures."""

    def __init__(self, views: Iterable[View]) -> None:
        sample = np.concatenate([_root_sift(view) for view in views])
        sample = np.random.default_rng(0).permutation(sample)[:12_000]
        with warnings.catch_warnings(action="ignore"):  # of plain pictures, with few distinct words
            self._pca = PCA(_COMPONENTS, random_state=0).fit(sample)
            sample = self._pca.transform(sample).astype(float)
            words = KMeans(min(_WORDS, len(sample)), max_iter=25, random_state=0).fit(sample)
            self._words = words.cluster_centers_
            self._mixture = GaussianMixture(
                _CENTRES, covariance_type="diag", reg_covar=1e-4, max_iter=25, random_state=0
            ).fit(sample)

    def __call__(self, view: View) -> list[np.ndarray]:
        """A vector of unit length for each of NAMES."""
        x = (_root_sift(view) - self._pca.mean_) @ self._pca.components_.T
        means, variances = self._mixture.means_, self._mixture.covariances_
        words = np.bincount(_nearest(x, self._words), minlength=len(self._words))
        hard = np.eye(_CENTRES)[_nearest(x, means)]
        vlad = hard.T @ x - hard.sum(0)[:, None] * means
        soft = self._mixture.predict_proba(x)
        mass, first, second = soft.sum(0)[:, None], soft.T @ x, soft.T @ x**2
        spread = (second - 2 * means * first + mass * means**2) / variances - mass
        fisher = np.c_[(first - mass * means) / np.sqrt(variances), spread / np.sqrt(2)]
        fisher /= np.sqrt(self._mixture.weights_)[:, None]
        roots = [np.sign(v.ravel()) * np.sqrt(abs(v.ravel())) for v in (words, vlad, fisher)]
        return [(v / (np.linalg.norm(v) + 1e-12)).astype(np.float32) for v in roots]


def _nearest(x: np.ndarray, centres: np.ndarray) -> np.ndarray:
    return (2 * x @ centres.T - (centres**2).sum(1)).argmax(1)
