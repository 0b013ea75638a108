"""Planes, as four numbers: a unit normal n and an offset d, with n . p + d = 0."""

import numpy as np


def heights_m(points_m: np.ndarray, plane: np.ndarray) -> np.ndarray:
    return points_m @ plane[:3] + plane[3]


def main_plane(points_m: np.ndarray, tolerance_m: float) -> np.ndarray:
    """The plane that most of the points lie on, by seeded RANSAC and a least-squares fit."""
    middle = points_m.mean(0)
    offsets = points_m[:: 1 + len(points_m) // 1500] - middle
    corners = offsets[np.random.default_rng(0).integers(len(offsets), size=(3, 100))]
    normals = np.cross(corners[1] - corners[0], corners[2] - corners[0])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True) + 1e-30
    on = abs(offsets @ normals.T - (corners[0] * normals).sum(1)) <= tolerance_m
    inliers = offsets[on[:, (on.sum(0) * normals.any(1)).argmax()]]
    centre = inliers.mean(0)
    normal = np.linalg.eigh((inliers - centre).T @ (inliers - centre))[1][:, 0]
    return np.r_[normal, -normal @ (centre + middle)]
