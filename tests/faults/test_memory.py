"""rlsClassifier's memory under kills, a full disk and a second writer."""

import multiprocessing
import os
import random
import signal
import subprocess
import threading
import time
from contextlib import closing
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np
import pytest
import yarp

from icub_objects.errors import UserError
from icub_objects.learning.learner import Learner
from icub_objects.learning.rls import Rls
from icub_objects.memory.store import Memory
from icub_objects.ports.channels import Stream, ask, is_there
from icub_objects.ports.commands import Unanswered
from tests.builders import SIZE, refusal, vectors
from tests.faults.forked import classifier
from tests.rig import status, until

RPC, FEATURES = "/rlsClassifier/rpc", "/rlsClassifier/features:i"
PICTURES = 6
order = partial(ask, RPC)


def gather(stream, name, kind=0):
    """All of a lesson from bare vectors but the `stop` that stores it."""
    order("save", name)
    for vector in vectors(kind, PICTURES):
        stream.write(vector)
        time.sleep(0.003)  # the port keeps the newest only


def stored(folder):
    with Memory(folder, "read") as memory:
        return {entry.name: entry.pictures for entry in memory.entries()}


def test_200_kills_while_teaching_renaming_and_forgetting(name_server, tmp_path):
    context, rng = multiprocessing.get_context("forkserver"), random.Random(8)
    context.set_forkserver_preload(["icub_objects.learning.module"])  # a start then takes no second
    names, known, interrupted, took_s = map("thing {}".format, count()), {}, [], 0.01
    for _ in range(200):
        process = context.Process(target=classifier, args=[tmp_path, dict(os.environ)])
        process.start()
        until(lambda process=process: is_there(RPC) or not process.is_alive())
        with closing(Stream("...", "Vector", lossless=True)) as stream:
            assert yarp.Network.connect(stream.port.getName(), FEATURES)
            stream.write(vectors(0, 1)[0])
            until(lambda: status("rlsClassifier")["ready"])
            for last in [False] * rng.randrange(3) + [True]:
                verb = rng.choice(["stop", "rename", "forget"] if len(known) > 4 else ["stop"])
                old, new, after = rng.choice([*known] or [""]), next(names), dict(known)
                if verb == "stop":
                    gather(stream, new, rng.randrange(SIZE))
                size = None if verb == "stop" else after.pop(old)
                after |= {} if verb == "forget" else {new: size}
                words = {"stop": [], "rename": [old, new], "forget": [old]}[verb]
                # As long as a request takes, so that the kill falls before, in and after it.
                killer = threading.Timer(rng.uniform(0, 1.3) * took_s if last else 99, process.kill)
                started = time.monotonic()
                killer.start()
                try:
                    order(verb, *words)
                    allowed, took_s = [after], time.monotonic() - started
                except Unanswered:
                    allowed = [known, after]
                    interrupted.append(verb)
                killer.join() if last else killer.cancel()
                if last:
                    process.join()
                known = stored(tmp_path)
                assert any(
                    known.keys() == each.keys()
                    and all(n in (None, known[k]) for k, n in each.items())
                    for each in allowed
                )
        assert process.exitcode == -signal.SIGKILL
    assert min(map(interrupted.count, ("stop", "rename", "forget"))) >= 5

    with Memory(tmp_path) as memory:  # the snapshot went through all that too
        (learner := Learner(memory)).load(f"given-{SIZE}", SIZE, None)
        examples = [(each, memory.vectors(SIZE, each)) for each in learner.rls.classes]
        assert sorted(learner.model.names) == sorted(known)
        expected = Rls(examples, SIZE, learner.rls.lambda_).weights
        np.testing.assert_allclose(learner.model.weights, expected, atol=1e-5)
    assert {path.name for path in tmp_path.glob("*snapshot*")} <= {"snapshot.npz"}


def test_a_full_disk_refuses_the_lesson_and_the_module_goes_on(rig, tmp_path):
    script = 'mount -t tmpfs -o size=1m none "$0" && exec rlsClassifier --memory "$0" 2>"$0/log"'
    process = rig.spawn("unshare", "-rm", "sh", "-c", script, tmp_path, port=RPC)
    disk = Path(f"/proc/{process.pid}/root{tmp_path}")
    stream = rig.writer(FEATURES, "Vector")
    gather(stream, "mug")
    order("stop")
    with pytest.raises(OSError, match="No space"):
        (disk / "filler").write_bytes(bytes(2**21))
    gather(stream, "ball", 1)
    for request in (["stop"], ["rename", "mug", "cup"], ["forget", "mug"]):
        with pytest.raises(UserError, match="disk is full"):
            order(*request)
    stream.write(np.full(SIZE, np.nan))  # a fault that cannot be logged
    until(lambda: "finite" in status("rlsClassifier")["fault"])
    assert order("names") == ["mug"]
    (disk / "filler").unlink()
    gather(stream, "ball", 1)
    order("stop")
    assert order("names") == ["ball", "mug"]


def test_a_second_writer_is_refused_and_a_reader_is_not(rig, tmp_path):
    rig.start("rlsClassifier", "--memory", tmp_path)
    gather(rig.writer(FEATURES, "Vector"), "mug")
    order("stop")
    command = ["rlsClassifier", "--name", "other", "--memory", tmp_path]
    second = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (second.returncode, "in use by another program" in second.stderr) == (1, True)
    assert "in use" in refusal("memory", "forget", "mug", "--memory", tmp_path)
    assert list(stored(tmp_path)) == order("names") == ["mug"]
