"""The pieces that both methods are built from."""

import numpy as np
import pytest
import torch
from scipy.cluster.hierarchy import fcluster, linkage

from icub_objects.discovery import kernels
from icub_objects.discovery.linkage import link
from icub_objects.discovery.paper import Scales
from icub_objects.discovery.scoring import summarise, tally
from icub_objects.discovery.training import paper
from icub_objects.discovery.viewpoint import lattice_for
from icub_objects.geometry.clouds import Cloud
from icub_objects.geometry.solids import fit_solid
from icub_objects.stage.meshes import rotation
from tests.builders import table_cloud


def test_eigenvectors_agree_with_numpy():
    for root in np.random.default_rng(0).normal(size=(50, 3, 3)):
        m = root @ root.T
        parts = tuple(np.diag(m)), (m[0, 1], m[0, 2], m[1, 2])
        values, vectors = np.linalg.eigh(m)
        assert kernels.eigenvalues(*parts) == pytest.approx(values, abs=1e-9)
        assert abs(vectors[:, 0] @ kernels.eigenvector(*parts, values[0])) == pytest.approx(1)


@pytest.mark.parametrize("threshold", [0.45, 0.6, 0.8])
def test_linkage_agrees_with_scipy_on_a_full_graph(threshold):
    pairs = np.stack(np.triu_indices(40, 1), 1)
    likeness = np.random.default_rng(0).random(len(pairs))
    ours = link(40, pairs, likeness, np.ones(len(pairs)), threshold)
    theirs = fcluster(linkage(1 - likeness, "average"), 1 - threshold, "distance")
    assert ((ours[:, None] == ours) == (theirs[:, None] == theirs)).all()


def test_one_wrong_link_does_not_chain_and_loops_are_ignored():
    pairs = np.array([(0, 1), (2, 3), (1, 2), (0, 3), (0, 2), (1, 1), (1, 1)])
    likeness = np.array([0.99, 0.99, 0.9, 0.1, 0.1, 1, 1])
    assert link(4, pairs, likeness, np.ones(7), 0.5).tolist() == [0, 0, 1, 1]


def test_scores_by_hand():
    truth = np.repeat([0, 1, 2, 3, 3, 3, 3], [50, 10, 10, 6, 2, 1, 1])
    labels = np.repeat([9, 1, 7, 8, 5, 7, 1], [50, 10, 10, 6, 2, 1, 1])
    assert summarise([tally(truth, labels)]) == pytest.approx(
        {"overlap_f": 3200 / 39, "found": 50, "accuracy": 50, "f_os": 20, "f_us": 5}
        | {"r_gs": 80, "r_os": 10, "r_us": 5, "r_ms": 5}
    )
    assert summarise([tally(truth, np.ones_like(truth))])["overlap_f"] == 0


def test_the_viewpoint_of_a_moved_and_shuffled_cloud_is_found():
    offset = np.array([3.0, -2, 1])
    points = (
        np.random.default_rng(0).permutation(table_cloud().flat_m) @ rotation(1, 2, 0.3) + offset
    )
    lattice = lattice_for(Cloud(points))
    assert lattice.single_view
    assert np.linalg.norm(lattice.viewpoint_m - offset) < 0.15


def test_a_floor_of_rooms_is_not_taken_for_one_view(data):
    room = np.load(data / "rgbd/rooms/room1.npz")["xyz"][::20]
    shifts = np.array([(5 * x, 6 * y, 0) for x in range(7) for y in range(6)])
    assert not lattice_for(Cloud((room + shifts[:, None]).reshape(-1, 3))).single_view


def test_a_box_is_fitted_to_the_three_faces_that_show():
    size, turn = np.array([0.2, 0.1, 0.15]), rotation(z=0.6)
    points = np.random.default_rng(0).uniform(-0.5, 0.5, (3, 150, 3))
    points[[0, 1, 2], :, [0, 1, 2]] = 0.5
    solid = fit_solid(points.reshape(-1, 3) * size @ turn + (1, 2, 0.075), np.array([0, 0, 1.0, 0]))
    assert solid.size_m == pytest.approx(size, abs=0.008)
    assert solid.centre_m == pytest.approx([1, 2, 0.075], abs=0.005)
    assert abs(solid.axes[0] @ turn[0]) > 0.999
    assert np.linalg.det(solid.axes) == pytest.approx(1)


def test_the_hinge_wants_positives_near_and_negatives_far():
    distances = torch.tensor([0.4, 0.6, 1.4, 1.6])
    assert (paper.hinge(distances, torch.ones(4)) > 0).tolist() == [False, True, True, True]
    assert (paper.hinge(distances, -torch.ones(4)) > 0).tolist() == [True, True, True, False]


def test_the_papers_pairs():
    cloud = table_cloud()
    scales = Scales.of(cloud)
    truth = paper.truths(cloud, scales, 0.8)
    same, centres, border, background = (truth[p] for p in paper.pair_kinds(cloud, scales, 0.8))
    assert all(map(len, (same, centres, border, background)))
    assert (same[:, 0] == same[:, 1]).all() and (same > 1).all()
    assert (centres[:, 0] != centres[:, 1]).all() and (centres > 1).all()
    assert (border[:, 0] != border[:, 1]).all() and (border == 1).any()
    assert (background == 1).all()
    assert np.count_nonzero(paper.truths(cloud, scales, 1.0)) < np.count_nonzero(truth)
    counts = np.bincount(scales.scale)
    assert counts[0] > 2.5 * counts[1] > 2.5 * counts[3]
