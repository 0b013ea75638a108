"""The discoverer beside PCL's VCCS and LCCP, each on one core.

PCL is a program `pcl_lccp POINTS LABELS VOXEL_M SEED_M`. It reads float32 rows of x y z r g b,
writes a uint32 segment for each, and prints its best time of three as JSON, under `total_ms`.
"""

import json
import resource
import subprocess
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import cyclopts
import numpy as np

from benchmarks import clips
from icub_objects.discovery.methods import load_method
from icub_objects.discovery.scoring import summarise, table, tally
from icub_objects.formats.scenes import find_scenes
from icub_objects.geometry.clouds import BACKGROUND, FIRST_OBJECT, Cloud

app = cyclopts.App(help=__doc__)


def run_pcl(program: Path, cloud: Cloud) -> tuple[np.ndarray, float]:
    """Each point's segment, 0 for none, and the milliseconds that it took."""
    read = np.isfinite(cloud.flat_m).all(1)
    colours = np.zeros_like(cloud.flat_m) if cloud.colours is None else cloud.colours
    segments = np.zeros(len(read), int)
    with tempfile.NamedTemporaryFile() as points, tempfile.NamedTemporaryFile() as labels:
        np.c_[cloud.flat_m, colours.reshape(-1, 3)][read].astype("f4").tofile(points.name)
        printed = subprocess.check_output([program, points.name, labels.name, "0.005", "0.02"])
        segments[read] = np.fromfile(labels.name, np.uint32)
    return segments, json.loads(printed)["total_ms"]


def forgiven(segments: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """PCL does not say what is table, so the truth is used to remove such segments."""
    on_objects = np.bincount(segments, truth.ravel() >= FIRST_OBJECT)
    is_object = (2 * on_objects > np.bincount(segments))[segments] & (segments > 0)
    return np.where(is_object, segments + FIRST_OBJECT, BACKGROUND)


def timed(method, cloud: Cloud) -> tuple[np.ndarray, float]:
    """The best of three, as PCL's is."""
    times = []
    for _ in range(3):
        start = time.perf_counter()
        labels = method(cloud)
        times.append(1e3 * (time.perf_counter() - start))
    return labels, min(times)


@app.command
def frames(pcl: Path, *, data: Path = clips.DATA, weights: list[Path] | None = None) -> None:
    """Score and time both on mOSD test, then time them on whole frames of other scenes.

    Args:
        weights: Further folders from `icub-objects train` to score.
    """
    method, others = load_method(), {str(w): load_method(weights=w) for w in weights or []}
    tallies, subsets, times = defaultdict(list), defaultdict(list), defaultdict(list)
    for name in ("mosd/test", "osd-uncropped", "unlabelled"):
        for scene in find_scenes(data / "rgbd" / name):
            cloud = scene.read()
            (labels, ours_ms), (segments, pcl_ms) = timed(method, cloud), run_pcl(pcl, cloud)
            times[name].append((ours_ms, pcl_ms))
            if name == "mosd/test":
                subsets[scene.subset].append(tally(cloud.labels, labels))
                results = {"ours": labels, "PCL, forgiven": forgiven(segments, cloud.labels)}
                results["ours, no colour"] = method(Cloud(cloud.points_m, None, cloud.viewpoint_m))
                results |= {title: other(cloud) for title, other in others.items()}
                for title, result in results.items():
                    tallies[title].append(tally(cloud.labels, result))
    print(table({name: summarise(group) for name, group in (subsets | tallies).items()}))
    for name, pairs in times.items():
        ours_ms, pcl_ms = np.median(pairs, 0)
        worst = min(theirs / ours for ours, theirs in pairs)
        print(
            f"{name:14} {ours_ms:5.0f} ms, PCL {pcl_ms:5.0f} ms: {pcl_ms / ours_ms:.1f} times as"
            f" fast, and {worst:.1f} on the worst frame"
        )


def tiled(data: Path, count: int) -> Cloud:
    room = np.load(data / "rgbd/rooms/room1.npz")["xyz"]
    room = room[np.argsort(room[:, 1])]  # so that part of a room is as dense as the whole
    copies = range(-(-count // len(room)))
    shifts = np.array([(i % 7, i // 7, 0) for i in copies], np.float32) * (
        np.ptp(room, axis=0) + 0.5
    )
    return Cloud((room + shifts[:, None]).reshape(-1, 3)[:count])


def _alone(data: Path, count: int) -> tuple[float, float]:
    milliseconds = timed(load_method(), tiled(data, count))[1]
    return milliseconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


@app.command
def rooms(pcl: Path, *, data: Path = clips.DATA) -> None:
    """Time a tiled laser scan, with the peak memory of a process that does nothing else."""
    for count in (100_000, 1_000_000, 10_000_000):
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            ours_ms, peak_gb = pool.submit(_alone, data, count).result()
        line = f"{count:>10,} points: {ours_ms / 1e3:5.2f} s, {peak_gb:.2f} GB"
        if count <= 1_000_000:
            pcl_ms = run_pcl(pcl, tiled(data, count))[1]
            line += f"; PCL {pcl_ms / 1e3:.2f} s: {pcl_ms / ours_ms:.1f} times as fast"
        print(line, flush=True)


if __name__ == "__main__":
    app()
