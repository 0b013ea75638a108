"""The method of Srivastava, Sharma and Lall, "Large Scale Novel Object Discovery in 3D" (2018).

Supervoxels at four scales go through VoxNet one by one, and DBSCAN groups their embeddings.
"""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from icub_objects.discovery import supervoxels
from icub_objects.discovery.context import MIN_OBJECT_VOXELS, numbered
from icub_objects.discovery.regions import sum_rows
from icub_objects.discovery.viewpoint import lattice_for
from icub_objects.discovery.voxels import Voxels, voxelise
from icub_objects.errors import UserError
from icub_objects.geometry.clouds import Cloud
from icub_objects.networks.runtime import Network

NETWORK = "paper.onnx"
SEEDS_M = (0.05, 0.10, 0.15, 0.20)
GRID = 32

_VOXEL_M = 0.01
_MIN_VOXELS = 6
_MAX_SUPERVOXELS = 20_000  # DBSCAN's memory grows with their square


class Scales(NamedTuple):
    """A cloud's supervoxels at every seed resolution, numbered through."""

    voxels: Voxels
    owners: np.ndarray
    """(scales, voxels)"""
    sizes: np.ndarray
    """(supervoxels,) in voxels."""
    scale: np.ndarray
    centres_m: np.ndarray
    points_m: np.ndarray
    """The finite points, relative to the viewpoint as the centres are."""

    @classmethod
    def of(cls, cloud: Cloud) -> Self | None:
        """None if the cloud has no finite point."""
        lattice = lattice_for(cloud)
        if lattice is None:
            return None
        voxels = voxelise(cloud, lattice._replace(single_view=False, step=_VOXEL_M))
        grown = [supervoxels.grow(voxels, max(2, seed / voxels.lattice.step)) for seed in SEEDS_M]
        counts = [owner.max() + 1 for owner in grown]
        owners = np.array(grown) + np.cumsum([0, *counts[:-1]])[:, None]
        sizes = np.bincount(owners.ravel())
        sums = sum(sum_rows(voxels.table[:, :3].copy(), owner, len(sizes)) for owner in owners)
        points = (cloud.flat_m[voxels.of_point >= 0] - lattice.viewpoint_m).astype(np.float32)
        scale = np.repeat(np.arange(len(counts)), counts)
        return cls(voxels, owners, sizes, scale, sums / sizes[:, None], points)

    @property
    def usable(self) -> np.ndarray:
        """The supervoxels that are more than specks."""
        return np.flatnonzero(self.sizes >= _MIN_VOXELS)

    def grids(self, chosen: np.ndarray) -> np.ndarray:
        """Occupancy grids of distinct supervoxels, two seeds wide, with eight cells to a byte."""
        packed = np.zeros(len(chosen) * GRID**3 // 8, np.uint8)
        rank = np.full(len(self.sizes), -1)
        rank[chosen] = np.arange(len(chosen))
        of_point = self.voxels.of_point[self.voxels.of_point >= 0]
        for owner, seed_m in zip(self.owners, SEEDS_M, strict=True):
            wanted = np.flatnonzero((rank[owner] >= 0)[of_point])
            which = owner[of_point[wanted]]
            offsets = (self.points_m[wanted] - self.centres_m[which]) / (2 * seed_m)
            x, y, z = ((offsets + 0.5) * GRID).astype(int).clip(0, GRID - 1).T
            bit = ((rank[which] * GRID + x) * GRID + y) * GRID + z
            np.bitwise_or.at(packed, bit >> 3, (128 >> (bit & 7)).astype(np.uint8))
        return packed.reshape(len(chosen), GRID**3 // 8)

    def embeddings(self, embed: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """Of the usable supervoxels. `embed` takes (n, 1, 32, 32, 32) float32."""
        if len(self.usable) > _MAX_SUPERVOXELS:
            raise UserError(f"the paper's method takes at most {_MAX_SUPERVOXELS:,} supervoxels")
        grids = self.grids(self.usable)
        batches = (np.unpackbits(grids[i : i + 32]) for i in range(0, len(grids), 32))
        found = [
            embed(batch.reshape(-1, 1, GRID, GRID, GRID).astype(np.float32)) for batch in batches
        ]
        return np.concatenate(found or [np.zeros((0, 1))])

    def labels(self, embeddings: np.ndarray, radius: float) -> np.ndarray:
        """Each point's label: the cluster that most scales put it in, the finest on a tie."""
        from sklearn.cluster import DBSCAN

        cluster = np.zeros(len(self.sizes), int)  # 0 is DBSCAN's noise
        if len(embeddings):
            cluster[self.usable] = DBSCAN(radius, min_samples=2).fit_predict(embeddings) + 1
        votes = cluster[self.owners]
        support = (votes[:, None] == votes).sum(1)
        winner = np.take_along_axis(votes, support.argmax(0)[None], 0)[0]
        # Flat patches look alike, so the largest cluster is the tables and walls.
        is_object = (winner > 0) & (winner != np.bincount(winner).argmax())
        return self.voxels.to_points(numbered(winner, 1.0 * is_object, MIN_OBJECT_VOXELS))


class PaperMethod:
    def __init__(self, weights: Path) -> None:
        self._network = Network(weights / NETWORK)
        self.radius = float(self._network.metadata["radius"])

    def embeddings(self, scales: Scales) -> np.ndarray:
        return scales.embeddings(lambda grids: self._network(grids)[0])

    def __call__(self, cloud: Cloud) -> np.ndarray:
        scales = Scales.of(cloud)
        if scales is None:
            return np.zeros(cloud.shape, np.int32)
        return scales.labels(self.embeddings(scales), self.radius).reshape(cloud.shape)
