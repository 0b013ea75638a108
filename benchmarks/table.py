"""How often a changing table is found and named, and how a large memory behaves."""

import tempfile
import time
from pathlib import Path

import cyclopts
import numpy as np

from benchmarks import peers
from icub_objects.geometry.views import whole_view
from icub_objects.learning.learner import Learner
from icub_objects.memory.store import Memory

app = cyclopts.App(help=__doc__)


@app.command
def rate(*, seconds: float = 8) -> None:
    """The stage's application, with five things on the table turned anew 20 times a second."""
    with peers.own_network(), tempfile.TemporaryDirectory() as folder:
        from icub_objects.ports.channels import ask, overhearing
        from icub_objects.ports.launcher import Launch

        options, results = {"rlsClassifier": {"memory": Path(folder, "memory")}}, []
        with Launch("stage", Path(folder), options, window=False) as launch:
            launch.wait_for_answers()
            things = "table", "mug", "ball", "book", "can", "carton"
            ask("/stageCamera/rpc", *things)
            launch.wait_until(lambda: ask("/sceneKeeper/rpc", "objects"), "nothing was found", 120)
            with overhearing("/sceneKeeper/objects:o", "Bottle", lambda m, _: results.append(m)):
                end = time.monotonic() + seconds
                while time.monotonic() < end:
                    ask("/stageCamera/rpc", *things)
                    time.sleep(0.05)
    print(f"{len(results) / seconds:.1f} results a second")


@app.command
def memory(folder: Path, *, objects: int = 1000, pictures: int = 10, size: int = 2526) -> None:
    """Fill a new memory with made-up lessons, then time opening it and one more lesson."""
    rng = np.random.default_rng(0)
    view = whole_view(np.zeros((64, 64, 3), np.uint8))

    def lesson(count: int) -> list:
        rows = rng.standard_normal(size, np.float32) + rng.standard_normal(
            (count, 4, size), np.float32
        )
        rows /= np.linalg.norm(rows, axis=2, keepdims=True)
        return [view.with_versions(versions) for versions in rows]

    with Memory(folder) as store:
        with store.transaction():
            for number in range(objects):
                store.add_lesson(f"thing {number}", lesson(pictures), "made up")
        (learner := Learner(store)).load("made up", size, np.zeros)
        learner.tidy()
    views, start = lesson(30), time.perf_counter()
    with Memory(folder) as store:
        (learner := Learner(store)).load("made up", size, np.zeros)
        opened = time.perf_counter()
        learner.teach("one more", views, "made up")
        print(f"open {opened - start:.2f} s, a lesson {time.perf_counter() - opened:.2f} s")


if __name__ == "__main__":
    app()
