"""Each command as a whole process, on a small and a large input, with its peak memory.

Cold is a first run with no compiled kernels, and warm the median of the next. Models are cached.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cyclopts
import numpy as np
import psutil

from benchmarks import clips, discovery, memories
from benchmarks.figures import show
from icub_objects.ports.spec import all_specs

# A child's peak starts from its parent's, so a small process has to be the parent.
_MEASURE = """
import os, sys, time
start = time.perf_counter()
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
child = os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet)
_, status, usage = os.wait4(child, 0)
print(time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6)
sys.exit(bool(status))
"""


def run(command: list, environment: dict) -> tuple[float, ...]:
    """Seconds, and megabytes at the peak."""
    measured = [sys.executable, "-Sc", _MEASURE, *command]
    return tuple(map(float, subprocess.check_output(measured, stdin=-3, env=environment).split()))


def time_first_answer(title: str, environment: dict, *options: object) -> None:
    """From typing `run stage` until the robot has named a shown thing, or said that it cannot."""
    start, command = time.perf_counter(), ["icub-objects", "run", "stage", *options]
    with subprocess.Popen(command, stdin=-1, stdout=-1, text=True, env=environment) as process:
        print("stage show mug\nwhat is this", file=process.stdin, flush=True)
        for line in process.stdout:
            if "I don't know this" in line or "I recognise" in line:
                took_s = time.perf_counter() - start
                own = f"{psutil.Process(process.pid).memory_info().rss / 1e6:.0f} MB its own"
                process.terminate()
                return show(f"run stage, first answer, {title}", took_s, "s", own, most=10)
            if line.startswith("iCub:"):
                print("what is this", file=process.stdin, flush=True)
    raise RuntimeError("the application ended without an answer")


def main(data: Path = clips.DATA, scratch: Path = memories.SCRATCH) -> None:
    small, large = (memories.filled(scratch, data, objects) for objects in (10, 1000))
    with tempfile.TemporaryDirectory(dir=scratch) as name:
        folder = Path(name)
        environment = os.environ | {"NUMBA_CACHE_DIR": str(folder / "kernels")}
        out, new = folder / "out", folder / "out" / "memory"

        def time_it(title: str, *words: object, runs: int = 3, cold: bool = False) -> None:
            if cold:
                shutil.rmtree(folder / "kernels", ignore_errors=True)
            results = []
            for _ in range(runs + 1):
                shutil.rmtree(out, ignore_errors=True)
                results.append(run(["icub-objects", *map(str, words)], environment))
            (cold_s, _), (warm_s, peak_mb) = results[0], np.median(results[1:], 0)
            show(title, warm_s, "s", f"cold {cold_s:.2f} s, {peak_mb:.0f} MB")

        names = (
            "demo run say sim doctor segment teach recognize discover train datasheet hear memory"
        )
        helps = [["icub-objects"], *(["icub-objects", name] for name in names.split())]
        helps += [[spec.name] for spec in all_specs()]
        took = [np.median([run([*h, "--help"], environment)[0] for _ in range(5)]) for h in helps]
        show(f"--help, the slowest of {len(helps)}", max(took), "s", most=0.3)

        short, long = data / "icub-sim/show-green-can", clips.long_video(data, folder / "long.mp4")
        time_it("segment, a short 320x240 clip", "segment", short, "--out", out / "a.csv")
        time_it("segment, a minute of 640x480", "segment", long, "--out", out / "a.csv", runs=1)
        many = data / "recognition/icub-vislab/stick"
        pictures = sorted(many.rglob("*.jpg"))
        count, one, table = len(pictures), pictures[0], ("--out", out / "a.csv")
        time_it("teach, a picture", "teach", one, "--memory", new)
        time_it(f"teach, {count} pictures", "teach", many, "--memory", new, runs=1)
        time_it("teach --clip, the short clip", "teach", short, "--clip", "--memory", new, runs=1)
        for title, folder_of in (("10", small), ("1,000", large)):
            memory, of = ("--memory", folder_of), f"{title} objects known"
            time_it(f"recognize, a picture, {of}", "recognize", one, *memory, *table)
            time_it(
                f"recognize, {count} pictures, {of}", "recognize", many, *memory, *table, runs=1
            )
            time_it(f"memory list, {of}", "memory", "list", *memory)
            for words in (
                ["teach", one, "--name", "a guest"],
                ["memory", "rename", "a guest", "the guest"],
                ["memory", "forget", "the guest"],
            ):
                took_s, peak_mb = run(["icub-objects", *words, *memory], environment)
                verb = " ".join(words[:2]) if words[0] == "memory" else "teach, a picture"
                show(f"{verb}, {of}", took_s, "s", f"{peak_mb:.0f} MB")
            time_first_answer(of, os.environ, *memory)
            time_first_answer(f"{of}, --visitor", os.environ, *memory, "--visitor")
        time_it("memory export, 2,000 pictures", "memory", "export", out / "a", "--memory", small)
        time_it(
            "memory import, the same", "memory", "import", small / "memory.sqlite", "--memory", new
        )
        time_first_answer("cold", environment, "--memory", small)

        sounds = sorted((data / "speech/off-topic").glob("*.wav"))
        known = "--known", ",".join(memories.names(1000))
        time_it("hear, a sentence", "hear", sounds[0])
        time_it(
            f"hear, {len(sounds)} sentences, 1,000 names known", "hear", *sounds, *known, runs=1
        )
        np.savez(folder / "million.npz", xyz=discovery.tiled(data, 10**6).points_m)
        for title, cloud in (
            ("14,000 points", data / "clouds/milk_color.pcd"),
            ("a 640x480 PCD file", data / "clouds/office1.pcd"),
            ("a million points", folder / "million.npz"),
        ):
            time_it(
                f"discover, {title}", "discover", cloud, "--out", out, runs=1, cold="14" in title
            )
        time_it("discover, 65 scenes", "discover", data / "rgbd/mosd/test", "--out", out, runs=1)
        time_it("train, 20 steps", "train", "--steps", 20, "--draws", 10, "--out", out, runs=1)
        brief = "--ask", "mid", "--subsets", "20", "--compare", "none", "--out", out
        took_s, peak_mb = run(
            ["icub-objects", "datasheet", data / "recognition/eth80", *brief], environment
        )
        show("datasheet, ETH-80 with 20 subsets", took_s, "s", f"{peak_mb:.0f} MB")
        time_it("doctor", "doctor")


if __name__ == "__main__":
    cyclopts.run(main)
