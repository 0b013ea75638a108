"""Watching a running application: its frames, its processes and its page."""

import json
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
import psutil

from benchmarks.figures import show
from icub_objects.ports.channels import ask, overhearing
from icub_objects.ports.launcher import Launch

teacher = partial(ask, "/objectTeacher/rpc", timeout_s=60)
classifier = partial(ask, "/rlsClassifier/rpc", timeout_s=60)
stage = partial(ask, "/stageCamera/rpc")


def status(module: str) -> dict:
    return dict(ask(f"/{module}/rpc", "status"))


def page(path: str, *words: str) -> bytes:
    """Get, or for a path under `do` post, as the page's script does."""
    body = json.dumps(words).encode() if path.startswith("do/") else None
    headers = {"Content-Type": "application/json"}
    request = urllib.request.Request(Running.address + path, body, headers)
    return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request).read()


class Running:
    address = ""

    def __init__(self, launch: Launch) -> None:
        self.launch, self.frames = launch, []
        Running.address = status("objectViewer")["page"]

    def note_frame(self, _: list, stamp) -> None:
        self.frames.append((stamp.getCount(), time.time() - stamp.getTime()))

    def bring_in(self, thing: str) -> None:
        stage("show", thing)
        self.launch.wait_until(lambda: status("stageCamera")["showing"] == thing, "no thing", 30)

    def cpu_s(self) -> dict[str, float]:
        return {name: sum(p.cpu_times()[:2]) for name, p in self.launch.processes().items()}

    def resident_mb(self) -> dict[str, float]:
        return {name: p.memory_info().rss / 1e6 for name, p in self.launch.processes().items()}

    @contextmanager
    def watching(self, title: str, rate_hz: float = 0, most_cores: float = 0) -> Iterator[None]:
        """Print the load during the block, and with a rate, how the frames fared."""
        self.frames.clear()
        before, start = self.cpu_s(), time.perf_counter()
        yield
        took_s = time.perf_counter() - start
        cores = {name: (used - before[name]) / took_s for name, used in self.cpu_s().items()}
        camera = sum(cores.pop(name, 0) for name in ("replayCamera", "stageCamera"))
        busiest = ", ".join(f"{n} {cores[n]:.2f}" for n in sorted(cores, key=cores.get)[:-4:-1])
        if rate_hz:
            delays_ms = np.percentile(1e3 * np.array(self.frames)[:, 1], [50, 99, 100])
            note = "delay: median {:.0f}, 99 % {:.0f}, worst {:.0f} ms".format(*delays_ms)
            show(f"{title}: answers", len(self.frames) / took_s, "Hz", note, least=0.97 * rate_hz)
        show(
            f"{title}: load",
            sum(cores.values()),
            "cores",
            f"{busiest}; the camera {camera:.2f} more",
            most=most_cores,
        )

    def show_memory(self, title: str) -> None:
        """Of all that `run` starts."""
        processes = psutil.Process().children(recursive=True)
        peaks_kb = [
            int(line.split()[1])
            for process in processes
            for line in Path(f"/proc/{process.pid}/status").read_text().splitlines()
            if line.startswith("VmHWM")
        ]
        peaks_gb, now = sum(peaks_kb) * 1024 / 1e9, [each.memory_full_info() for each in processes]
        repeated_gb = sum(each.rss - each.pss for each in now) / 1e9
        show(f"{title}: sum of peaks", peaks_gb, "GB", most=2.5)
        show(f"{title}: with shared pages counted once", peaks_gb - repeated_gb, "GB", most=2.5)


@contextmanager
def application(platform: str, memory: Path, **options: dict) -> Iterator[Running]:
    options["rlsClassifier"] = {"memory": memory}
    with (
        tempfile.TemporaryDirectory() as folder,
        Launch(platform, Path(folder), options, window=False) as launch,
    ):
        launch.wait_for_answers()
        running = Running(launch)
        if platform == "stage":
            launch.wait_until(lambda: status("objectDiscoverer")["ready"], "no discoverer", 200)
        with overhearing("/rlsClassifier/answers:o", "Bottle", running.note_frame):
            yield running
