"""The stage's application as `run` keeps it, with one process after another killed in a lesson."""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from types import SimpleNamespace

import pytest

from icub_objects.ports import health
from icub_objects.ports.channels import ask, is_there, overhearing
from icub_objects.ports.launcher import Launch
from tests.rig import show, status, until

teacher = partial(ask, "/objectTeacher/rpc", timeout_s=60)


@pytest.fixture(scope="module")
def running(name_server, tmp_path_factory):
    folder, done = tmp_path_factory.mktemp("run"), threading.Event()
    options = {"rlsClassifier": {"memory": folder / "memory"}}
    with Launch("stage", folder, options, False, name_server) as launch:
        launch.wait_for_answers()
        state = SimpleNamespace(launch=launch, printed=[], said=[])

        def tend():
            while not done.wait(0.1):
                state.printed += launch.tend()

        (tending := threading.Thread(target=tend)).start()
        with overhearing("/objectTeacher/text:o", "Bottle", lambda m, _: state.said.extend(m)):
            yield state
        done.set()
        tending.join()


def problems():
    return [finding.text for finding in health.examine("stage", {}) if not finding.fine]


def lesson_with(running, mishap):
    """What the robot says last of a lesson in which this happens. Then it must work as before."""
    ask("/rlsClassifier/rpc", "forget_all")
    show("mug")
    teacher("set", "lesson_views", 30)
    running.said.clear()
    with ThreadPoolExecutor() as pool:
        pool.submit(teacher, "teach", "mug")
        until(lambda: status("rlsClassifier")["lesson_views"] >= 4)
        mishap()
    outcome = until(lambda: [s for s in running.said if "learned" in s or "I know" in s])[-1]
    until(lambda: not problems(), 120)
    assert teacher("list")[0] == ["mug"] * (outcome == "Now I know the mug.")
    show("ball")
    teacher("set", "lesson_views", 6)
    assert [teacher("teach", "ball")[0], teacher("what")[0]] == ["ball"] * 2
    return outcome


@pytest.mark.parametrize(
    ("module", "outcome"),
    [
        ("motionSegmenter", "I have not learned the mug, because"),
        ("rlsClassifier", "I have not learned the mug, because"),
        ("objectTeacher", "I was restarted, so I have not learned the mug."),
        # These two may be back before the lesson is given up.
        ("stageCamera", "the mug"),
        ("featureExtractor", "the mug"),
        *(
            (module, "Now I know the mug.")
            for module in ("objectViewer", "speechListener", "objectDiscoverer", "sceneKeeper")
        ),
    ],
)
def test_a_killed_module_is_restarted_and_the_robot_says_what_became_of_the_lesson(
    running, module, outcome
):
    assert outcome in lesson_with(running, running.launch.processes()[module].kill)
    assert f"{module} has died, and is being started again." in running.printed


def test_the_name_server_too_and_modules_still_find_each_other_afterwards(running, name_server):
    def mishap():
        name_server.process.kill()
        until(lambda: any("name server was restarted" in line for line in running.printed))

    assert lesson_with(running, mishap) == "Now I know the mug."
    assert "not learned" in lesson_with(running, running.launch.processes()["rlsClassifier"].kill)


def test_a_frozen_module_is_named_and_holds_up_no_check(running):
    process = running.launch.processes()["featureExtractor"]
    process.send_signal(signal.SIGSTOP)
    try:
        until(lambda: status("rlsClassifier")["starved"])
        assert "restart featureExtractor" in problems()[0]
    finally:
        process.send_signal(signal.SIGCONT)
    until(lambda: not problems())


@pytest.mark.parametrize("module", ["gazeFollower", "stereoDepth", "replayCamera"])
def test_the_modules_of_other_platforms_take_their_ports_back(running, rig, module):
    options = ["--head", "icub-sim"] * (module == "stereoDepth")
    process = rig.start(module, *options)

    def mishap():
        process.kill()
        process.wait()
        rig.start(module, *options)

    assert lesson_with(running, mishap) == "Now I know the mug."
    assert status(module)["fault"] == ""


def test_a_module_that_was_told_to_quit_stays_stopped(running):
    """Last, since it leaves the application incomplete."""
    ask("/sceneKeeper/rpc", "quit")
    running.printed.clear()
    until(lambda: "sceneKeeper" not in running.launch.processes())
    running.launch.processes()["objectViewer"].kill()
    until(lambda: any("objectViewer has died" in line for line in running.printed))
    until(lambda: is_there("/objectViewer/rpc"))
    assert "sceneKeeper" not in running.launch.processes()
