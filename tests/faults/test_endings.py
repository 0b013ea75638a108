"""Every module ends cleanly, however it is asked to and whatever it is doing."""

import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest
import yarp

from icub_objects.ports.channels import ask
from icub_objects.ports.microphone import playing
from icub_objects.ports.spec import all_specs
from tests.rig import every_module, show, status, until

# Each before those that feed it, so that it is still loaded when its turn comes.
ORDER = "objectTeacher objectViewer gazeFollower sceneKeeper rlsClassifier featureExtractor"
ORDER += " motionSegmenter objectDiscoverer stereoDepth speechListener replayCamera stageCamera"


def load(rig, tmp_path):
    """Frames, depth, sound, a turned head and a lesson that does not end."""
    for source, target in (
        ("replayCamera/img:o", "stereoDepth/left:i"),
        ("replayCamera/img:o", "stereoDepth/right:i"),
        ("replayCamera/img:o", "objectViewer/img:i"),
        ("motionSegmenter/target:o", "gazeFollower/target:i"),
    ):
        assert yarp.Network.connect(f"/{source}", f"/{target}")
    noise = np.random.default_rng(0).uniform(-0.1, 0.1, (160_000, 1))
    rig.enter_context(playing(noise, 16_000, tmp_path))
    rig.connect("microphone", "stage")
    ask("/stageCamera/rpc", "table", "ball", "can")
    show("mug")
    until(lambda: status("rlsClassifier")["ready"])
    until(lambda: not status("sceneKeeper")["starved"], 120)
    for option, value in (("lesson_views", 200), ("lesson_limit_s", 120)):
        ask("/objectTeacher/rpc", "set", option, value)
    pool = rig.enter_context(ThreadPoolExecutor())
    pool.submit(ask, "/objectTeacher/rpc", "teach", "mug", timeout_s=30)
    until(lambda: status("objectTeacher")["lesson"])


@pytest.mark.parametrize("loaded", [False, True], ids=["idle", "loaded"])
@pytest.mark.parametrize("ending", ["quit", "SIGINT", "SIGTERM"])
def test_status_0_and_nothing_left(rig, tmp_path, capfd, ending, loaded):
    processes = rig.start_all(every_module(tmp_path / "memory"), "stage" if loaded else None)
    assert sorted(processes) == sorted(ORDER.split())
    if loaded:
        load(rig, tmp_path)
    for name in ORDER.split():
        process = processes[name]
        children = psutil.Process(process.pid).children(recursive=True)
        if ending == "quit":
            ask(f"/{name}/rpc", "quit")
        else:
            process.send_signal(getattr(signal, ending))
        assert process.wait(10) == 0, name
        assert not psutil.wait_procs(children, 2)[1]
    listed = subprocess.check_output(["yarp", "name", "list"], text=True)
    assert not [line for line in listed.splitlines() if any(f"/{n}/" in line for n in processes)]
    assert "Traceback" not in capfd.readouterr().err


@pytest.mark.parametrize("after_s", [0.3, 0.7, 1.1, 1.5])
def test_a_signal_during_the_start(rig, capfd, after_s):
    process = rig.launch("speechListener")
    until(lambda: _catches_sigterm(process.pid))
    time.sleep(after_s)
    process.send_signal(signal.SIGINT)
    assert process.wait(15) == 0
    (spec,) = (spec for spec in all_specs() if spec.name == "speechListener")
    assert not any(yarp.Network.queryName(f"/{spec.name}/{p.name}").isValid() for p in spec.ports)
    assert "Traceback" not in capfd.readouterr().err


def _catches_sigterm(pid):
    with open(f"/proc/{pid}/status") as file:
        (mask,) = (line.split()[1] for line in file if line.startswith("SigCgt"))
    return int(mask, 16) >> signal.SIGTERM - 1 & 1


def test_a_second_copy_leaves_the_first_its_ports(rig):
    rig.start("motionSegmenter")
    second = subprocess.run(["motionSegmenter"], capture_output=True, text=True, timeout=60)
    assert (second.returncode, "already running" in second.stderr) == (1, True)
    assert status("motionSegmenter")["starved"] == ["img:i"]
