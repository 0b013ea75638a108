"""Commands that find objects in point clouds, and train the networks that do so."""

import json
import sys
from collections import Counter, defaultdict
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter, validators

from icub_objects.cli.shared import Count, progress
from icub_objects.errors import UserError
from icub_objects.formats.tables import write_csv

Share = Annotated[float, Parameter(validator=validators.Number(gte=0, lte=1))]


def discover(
    *inputs: Path,
    out: Path,
    unit: Literal["m", "mm"] | None = None,
    method: Literal["context", "paper"] = "context",
    weights: Path | None = None,
) -> None:
    """Find the objects in point clouds, and score them where the input has labels.

    Args:
        inputs: PCD, PLY or npz files, folders with depth.png and camera.json, or folders of these.
        out: Gets a folder for each scene, with labels.npy, objects.json, objects.ply, preview.png.
        unit: Of the input's numbers. Default: millimetres for 16-bit depth, otherwise metres.
        method: Ours, or the paper's VoxNet and DBSCAN.
        weights: A folder that `train` wrote. Default: the shipped weights.
    """
    from icub_objects.discovery.methods import load_method
    from icub_objects.discovery.objects import describe
    from icub_objects.discovery.results import write_results
    from icub_objects.discovery.scoring import Tally, summarise, table, tally
    from icub_objects.formats.scenes import Scene, find_scenes
    from icub_objects.networks.pool import side_by_side

    if not inputs:
        raise UserError("give at least one cloud file or scene folder")
    scenes = [scene for path in inputs for scene in find_scenes(path, unit)]
    [(name, count)] = Counter(scene.name for scene in scenes).most_common(1)
    if count > 1:
        first, second, *_ = (scene.path for scene in scenes if scene.name == name)
        raise UserError(f"{first} and {second} would share {out / name}; run them separately")
    label, subsets, failed = load_method(method, weights), defaultdict(list), 0

    def work_on(scene: Scene) -> tuple[int, Tally | None] | UserError:
        try:
            cloud = scene.read()
        except UserError as error:
            return error
        found = describe(cloud, labels := label(cloud))
        write_results(out / scene.name, cloud, labels, found)
        return len(found), None if cloud.labels is None else tally(cloud.labels, labels)

    results = side_by_side(work_on, progress(scenes, "Discovering"))
    for scene, result in zip(scenes, results, strict=True):
        if isinstance(result, UserError):
            if len(scenes) == 1:
                raise result
            print(f"icub-objects: {result}", file=sys.stderr)
            failed += 1
            continue
        count, score = result
        print(f"{scene.name}: {count} object{'s' * (count != 1)} in {out / scene.name}")
        if score is not None:
            subsets[scene.subset].append(score)
    if subsets:
        everything = {"all": [each for group in subsets.values() for each in group]}
        scores = {name: summarise(group) for name, group in (subsets | everything).items() if name}
        print(table(scores))
        rows = [
            (name, *(round(value, 2) for value in row.values())) for name, row in scores.items()
        ]
        write_csv(out / "scores.csv", ("subset", *scores["all"]), rows)
    if failed:
        raise UserError(f"{failed} of {len(scenes)} scenes could not be read")


def train(
    *scenes: Path,
    out: Path,
    method: Literal["context", "paper"] = "context",
    meshes: Path | None = None,
    modelnet: Path | None = None,
    start: Path | None = None,
    steps: Count = 10_000,
    batch: Count = 2,
    draws: Count = 8000,
    real_share: Share = 0.1,
    beta: Annotated[float, Parameter(validator=validators.Number(gt=0.5, lte=1))] = 0.8,
    unit: Literal["m", "mm"] | None = None,
    seed: Annotated[int, Parameter(validator=validators.Number(gte=0))] = 0,
) -> None:
    """Train the discoverer on labelled scenes and rendered clutter. Run it again to resume.

    Args:
        scenes: Labelled scenes as `discover` takes them, or NYU Depth v2's labelled file. Every
            fifth is held back and scored at the end. With none, all scenes are rendered.
        out: The folder for checkpoints and weights, to give to `discover --weights`.
        method: Ours, or the paper's.
        meshes: An npz file of scanned objects to render, beside the made-up ones.
        modelnet: An npz file of ModelNet's voxel grids, which the paper's method starts from.
        start: An earlier run's folder, to fine-tune instead of starting from scratch.
        steps: Updates of the weights.
        batch: Scenes in each update.
        draws: How many scenes to render or vary, all told.
        real_share: The share of those that are yours.
        beta: For the paper's method, the share of a supervoxel that must lie on an object.
        unit: As for `discover`.
        seed: Decides the scenes and the first weights.
    """
    recipe = json.dumps(locals() | {"out": None}, default=str, indent=1, sort_keys=True)
    if method == "paper" and modelnet is None:
        raise UserError("the paper's method is pretrained on ModelNet: give --modelnet FILE.npz")
    if method == "paper" and start:
        raise UserError("--start is for the default method only")
    record = out / f"{method}.json"
    if record.exists() and record.read_text() != recipe:
        raise UserError(f"{out} holds a run with other options, which {record.name} lists")

    from icub_objects.discovery.methods import load_method
    from icub_objects.discovery.scoring import summarise, table, tally
    from icub_objects.discovery.training import context, paper
    from icub_objects.discovery.training.scenes import Supply, labelled
    from icub_objects.formats.scenes import find_scenes
    from icub_objects.stage.scans import read_meshes

    given = [scene for path in scenes for scene in find_scenes(path, unit, training=True)]
    for scene in progress(given, "Checking"):
        labelled(scene)
    supply = Supply(given, read_meshes(meshes) if meshes else [], real_share if given else 0, seed)
    shapes = paper.read_modelnet(modelnet) if modelnet and method == "paper" else None
    out.mkdir(parents=True, exist_ok=True)
    record.write_text(recipe)
    if shapes:
        paper.train(supply, out, steps, draws, batch, progress, shapes, beta)
    else:
        context.train(supply, out, steps, draws, batch, progress, start)
    label, scores = load_method(method, out), {}
    for name, clouds in supply.held_back(
        min(draws, 20 if method == "context" else paper.HELD_BACK_RENDERS)
    ).items():
        if tallies := [tally(c.labels, label(c)) for c in clouds if c.labels is not None]:
            scores[name] = summarise(tallies)
    print(f"Wrote the weights to {out}. On held-back scenes:\n{table(scores)}")
