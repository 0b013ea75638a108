"""The default method: a Siamese metric with context, applied first to supervoxels, then to parts.

The first network sees every supervoxel among its neighbours, and those that it is sure of are
joined into parts. The second sees the parts whole, which is what it takes to tell a table from a
box or to join the pieces of an occluded object.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from scipy.special import expit

from icub_objects.discovery import continuation, graphs, partners, supervoxels
from icub_objects.discovery.graphs import Graph
from icub_objects.discovery.linkage import link
from icub_objects.discovery.regions import POINTS, VOXELS, Regions, picture_of, regions_of, sum_rows
from icub_objects.discovery.viewpoint import lattice_for
from icub_objects.discovery.voxels import Voxels, voxelise
from icub_objects.geometry.clouds import BACKGROUND, FIRST_OBJECT, Cloud
from icub_objects.networks.runtime import Network

NETWORKS = "supervoxels.onnx", "parts.onnx"
EMBEDDING = 16
PART_NODE_NUMBERS = graphs.NODE_NUMBERS + EMBEDDING + 1
PART_PAIR_NUMBERS = graphs.PAIR_NUMBERS + continuation.NUMBERS + 3

_SEED_CELLS = 4
# Probabilities, chosen on held-back scenes. Doubtful parts are judged again beside the joined ones.
_SURE, _ROUNDS, _OBJECT = 0.96, (0.85, 0.5), 0.3
MIN_OBJECT_VOXELS = 20


class Verdict(NamedTuple):
    """A network's answer, as log odds."""

    same: np.ndarray
    """(slots, regions): that the pair is of one object."""
    is_object: np.ndarray
    embedding: np.ndarray

    @classmethod
    def of(cls, network: Network, graph: Graph) -> Self:
        return cls(*network(graph.nodes, graph.pairs, graph.partners))


@dataclass(frozen=True)
class Level:
    """A cloud cut into regions: supervoxels or parts."""

    voxels: Voxels
    picture: np.ndarray
    planes: np.ndarray
    owner: np.ndarray
    """Each voxel's region."""
    regions: Regions
    graph: Graph

    @classmethod
    def of_supervoxels(cls, cloud: Cloud) -> Self | None:
        """None if the cloud has no finite point."""
        lattice = lattice_for(cloud)
        if lattice is None:
            return None
        voxels = voxelise(cloud, lattice)
        owner, picture = supervoxels.grow(voxels, _SEED_CELLS), picture_of(voxels)
        regions = regions_of(voxels, owner, picture)
        shapes = graphs.shapes_of(regions.sums)
        planes = graphs.main_planes(regions, shapes)
        chosen = partners.with_reach(regions, shapes)
        graph = graphs.graph_of(regions, shapes, planes, voxels, chosen)
        return cls(voxels, picture, planes, owner, regions, graph)

    def _scored(self, verdict: Verdict) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The borders that the first network judged, its log odds, and their lengths."""
        scored = self.graph.border >= 0
        border = self.graph.border[scored]
        return border, verdict.same[scored].clip(-8, 8), self.regions.lengths[border]

    def touching_groups(self, verdict: Verdict, sure: float) -> np.ndarray:
        """Each supervoxel's part: those that belong together with at least this probability."""
        border, odds, lengths = self._scored(verdict)
        return link(
            len(self.regions.sums), self.regions.borders[border], expit(odds), lengths, sure
        )

    def parts(self, verdict: Verdict, part: np.ndarray) -> "Level":
        """Join the supervoxels into these parts."""
        fine, (border, odds, lengths) = self.regions, self._scored(verdict)
        # What the network thought of each border and each supervoxel is carried up with the sums.
        opinions = np.zeros((len(fine.borders), 3))
        opinions[border] = np.c_[odds / 3, 2 * expit(odds), np.ones(len(odds))] * lengths[:, None]
        notes = np.c_[verdict.embedding, verdict.is_object.clip(-8, 8) / 3] * fine.sums[:, [POINTS]]
        regions = fine._replace(contacts=np.c_[fine.contacts, opinions]).merged(part)
        notes = sum_rows(notes, part, len(regions.sums)) / regions.sums[:, [POINTS]]
        opinions = regions.contacts[:, -3:] / regions.contacts[:, -1:].clip(1e-9)

        owner, shapes = part[self.owner], graphs.shapes_of(regions.sums)
        centres_m = np.ascontiguousarray(shapes[:, :3])
        chosen = partners.with_nearest(regions, centres_m)
        graph = graphs.graph_of(regions, shapes, self.planes, self.voxels, chosen)
        continued = continuation.continuation_numbers(
            self.voxels, owner, self.picture, centres_m, graph.partners, self.planes[0, :3]
        )
        opinions = np.r_[opinions, np.zeros((1, 3))][graph.border]
        graph = graph._replace(
            nodes=np.concatenate([graph.nodes, notes], -1, dtype=np.float32),
            pairs=np.concatenate([graph.pairs, continued, opinions], -1, dtype=np.float32),
        )
        return Level(self.voxels, self.picture, self.planes, owner, regions, graph)

    def object_groups(self, verdict: Verdict, sure: float) -> tuple[np.ndarray, np.ndarray]:
        """Each part's group, and its size if it is an object's."""
        sizes = self.regions.sums[:, VOXELS]
        thing = expit(verdict.is_object) > _OBJECT
        slot, first = np.nonzero(thing & thing[self.graph.partners])
        second = self.graph.partners[slot, first]
        weights = (sizes[first] * sizes[second]) ** 0.25
        likeness = expit(verdict.same[slot, first])
        return link(len(sizes), np.c_[first, second], likeness, weights, sure), sizes * thing


def numbered(group: np.ndarray, sizes: np.ndarray, smallest: float) -> np.ndarray:
    """Labels for grouped regions: the largest group is FIRST_OBJECT, and specks are BACKGROUND."""
    totals = np.bincount(group, sizes)
    labels = np.argsort(np.argsort(-totals, kind="stable")) + FIRST_OBJECT
    return np.where(totals >= smallest, labels, BACKGROUND)[group]


class ContextMethod:
    def __init__(self, weights: Path) -> None:
        self._fine, self._coarse = (Network(weights / name) for name in NETWORKS)

    def __call__(self, cloud: Cloud) -> np.ndarray:
        level = Level.of_supervoxels(cloud)
        if level is None:
            return np.zeros(cloud.shape, np.int32)
        fine = Verdict.of(self._fine, level.graph)
        part = level.touching_groups(fine, _SURE)
        for sure in _ROUNDS:
            parts = level.parts(fine, part)
            group, sizes = parts.object_groups(Verdict.of(self._coarse, parts.graph), sure)
            part = group[part]
        labels = numbered(group, sizes, MIN_OBJECT_VOXELS)
        return level.voxels.to_points(labels[parts.owner]).reshape(cloud.shape)
