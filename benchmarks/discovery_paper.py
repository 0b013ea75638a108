"""The discovery paper's method, its baselines and its sweep of beta, beside its own figures."""

from collections import defaultdict
from functools import partial
from pathlib import Path

import cyclopts
import numpy as np
from torch import nn

from benchmarks import clips
from icub_objects.cli.shared import progress
from icub_objects.discovery.methods import SHIPPED, load_method
from icub_objects.discovery.paper import NETWORK, PaperMethod, Scales
from icub_objects.discovery.regions import sum_rows
from icub_objects.discovery.scoring import summarise, table, tally
from icub_objects.discovery.training import paper
from icub_objects.discovery.training.scenes import Supply
from icub_objects.formats.scenes import find_scenes
from icub_objects.geometry.clouds import FIRST_OBJECT, NO_READING
from icub_objects.networks.fitting import Course, fit
from icub_objects.stage import clutter, scans

app = cyclopts.App(help=__doc__)

# Accuracy, Fos and Fus. Table 2 is on the uncropped OSD, with ModelNet40 and NYU for training.
TABLE_2 = {
    "boxes": (100.0, 0.0, 0.1),
    "stacked": (100.0, 0.0, 4.4),
    "occluded": (99.96, 0.08, 0.1),
    "cylinders": (99.3, 0.7, 0.9),
    "mixed": (98.5, 0.6, 1.7),
    "complex": (97.7, 2.3, 4.2),
    "all": (99.24, 0.61, 1.9),
}
NOT_REPRODUCIBLE = {
    "NYU, VDML10": {"accuracy": 55.4, "f_os": 3.1, "f_us": 3.4},
    "NYU, VDML40": {"accuracy": 69.4, "f_os": 1.2, "f_us": 1.9},
    "NYU, DVC10": {"accuracy": 54.7, "f_os": 3.7, "f_us": 5.1},
    "NYU, DVC40": {"accuracy": 67.3, "f_os": 1.6, "f_us": 2.8},
    "NYU, mean-pooled": {"accuracy": 21.3},
    "NYU, max-pooled": {"accuracy": 26.6},
    "ODD, VDML40": {"r_gs": 98.1, "r_os": 3.2, "r_us": 1.7, "r_ms": 1.1},
}


def _supply(data: Path) -> Supply:
    meshes = scans.read_meshes(data / "cad/ycb-meshes.npz")
    return Supply(find_scenes(data / "rgbd/mosd/learn"), meshes, 0.1, 0)


def _classified(meshes, rng):
    """DVC needs classes, so each scanned mesh is one, and the background another."""
    heap, classes = clutter.Heap(rng, 0.2), [0] * FIRST_OBJECT
    for chosen in rng.integers(len(meshes), size=10):
        classes += [chosen + 1] * heap.add(meshes[chosen], "apart")
    setting = clutter.table_top(rng, meshes)._replace(things=heap.things)
    cloud = scans.view(rng, setting, "support", 0, 640)[0]
    if not (scales := Scales.of(cloud)):
        return []
    truth = paper.truths(cloud, scales, 0.8)
    known = np.flatnonzero(truth != NO_READING)
    if not len(known):
        return []
    chances = 1 / np.bincount(truth)[truth[known]]
    drawn = rng.choice(known, (6, 36), p=chances / chances.sum())
    chosen, where = np.unique(drawn, return_inverse=True)
    return list(zip(scales.grids(chosen)[where], np.array(classes)[truth[drawn]], strict=True))


@app.command
def train(
    variant: str,
    out: Path,
    *,
    data: Path = clips.DATA,
    steps: int = 250,
    batch: int = 2,
    draws: int = 100,
) -> None:
    """Train one variant into OUT/VARIANT: dvc, or the paper's method with a beta such as 0.8."""
    supply, folder = _supply(data), out / variant
    modelnet = paper.read_modelnet(data / "cad/modelnet10-32.npz")
    if variant != "dvc":
        paper.train(supply, folder, steps, draws, batch, progress, modelnet, float(variant))
        return
    body = paper.pretrained(modelnet, steps // 2 + 1, 0, folder, progress)
    make, classes = partial(_classified, supply.meshes), len(supply.meshes) + 1

    def build():
        layers = nn.Linear(128, 128), nn.ReLU(), nn.Linear(128, 128), nn.ReLU()
        return nn.Sequential(body, *layers, nn.Linear(128, classes))

    course = Course("dvc", make, paper.classification_loss, draws, steps, batch, 1e-3)
    paper.save(fit(build, course, 0, folder, progress)[:-1], folder / NETWORK, supply)


def pooled_fpfh(scales: Scales, pooling: str) -> np.ndarray:
    import open3d

    points = open3d.geometry.PointCloud(
        open3d.utility.Vector3dVector(scales.voxels.table[:, :3].copy())
    )
    points.normals = open3d.utility.Vector3dVector(scales.voxels.table[:, 3:6].copy())
    search = open3d.geometry.KDTreeSearchParamHybrid(0.04, 50)
    found = open3d.pipelines.registration.compute_fpfh_feature(points, search).data.T.copy()
    pooled = np.zeros((len(scales.sizes), found.shape[1]))
    for owner in scales.owners:
        if pooling == "max":
            np.maximum.at(pooled, owner, found)
        else:
            pooled += sum_rows(found, owner, len(pooled)) / scales.sizes[:, None]
    return pooled[scales.usable]


def _embedder(folder: Path) -> tuple:
    method = PaperMethod(folder)
    return method.embeddings, method.radius


@app.command
def score(out: Path, *, data: Path = clips.DATA) -> None:
    """Score the paper's method, FPFH and DVC on mOSD test, and the betas on held-back scenes."""
    held_back = [
        cloud
        for group in _supply(data).held_back(paper.HELD_BACK_RENDERS).values()
        for cloud in group
    ]
    methods = {"paper's method": _embedder(SHIPPED), "DVC": _embedder(out / "dvc")}
    for pooling in ("mean", "max"):
        describe = partial(pooled_fpfh, pooling=pooling)
        methods[f"FPFH, {pooling}"] = describe, paper.best_radius(held_back, describe)
    tallies, subsets = defaultdict(list), defaultdict(list)
    for scene in progress(find_scenes(data / "rgbd/mosd/test"), "Scoring"):
        scales = Scales.of(cloud := scene.read())
        for name, (describe, radius) in methods.items():
            tallies[name].append(tally(cloud.labels, scales.labels(describe(scales), radius)))
        for subset in (scene.subset, "all"):
            subsets[subset].append(tallies["paper's method"][-1])
    rows = {}
    for name, published in TABLE_2.items():
        rows[name] = summarise(subsets[name])
        rows[f"{name}, published"] = dict(zip(("accuracy", "f_os", "f_us"), published, strict=True))
    rows |= {name: summarise(group) for name, group in tallies.items()}
    for folder in sorted(out.glob("[01].*")):
        method = load_method("paper", folder)
        rows[f"beta {folder.name}, held back"] = summarise(
            [tally(c.labels, method(c)) for c in held_back]
        )
    print(table(rows | {f"* {name}": row for name, row in NOT_REPRODUCIBLE.items()}))
    print("* Published, and not reproduced: NYU Depth v2, ODD and ModelNet40 are not at hand.")
    print("The paper finds beta 0.8 best, and 1.0 worse by 7 points of accuracy.")


if __name__ == "__main__":
    app()
