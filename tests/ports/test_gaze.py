"""gazeFollower against YARP's simulated control board, and against iKinGazeCtrl."""

import time
from functools import partial

import cv2
import numpy as np
import pytest
import yarp

from icub_objects.errors import UserError
from icub_objects.geometry.head import eye_poses
from icub_objects.ports.channels import ask, connected_to
from icub_objects.ports.commands import Vocab
from tests.rig import until

gaze = partial(ask, "/gazeFollower/rpc")
LIMITS = {
    "head": ((-40, -70, -55, -35, -50, 0), (30, 60, 55, 15, 52, 90)),
    "torso": ((-50, -30, -10), (50, 30, 70)),
}


@pytest.fixture
def head(rig, tmp_path):
    """A list that fills with the head's angles."""
    for part, (least, most) in LIMITS.items():
        lines = (
            "device deviceBundler",
            "wrapper_device controlBoard_nws_yarp",
            f"name /icub/{part}",
            "attached_device fakeMotionControl",
        )
        limits = f"[GENERAL]\nJoints {len(most)}\n[LIMITS]\nMin {least}\nMax {most}".replace(
            ",", ""
        )
        (tmp_path / f"{part}.ini").write_text("\n".join([*lines, limits]))
        rig.spawn("yarpdev", "--from", tmp_path / f"{part}.ini", port=f"/icub/{part}/state:o")
    states = rig.record("/icub/head/state:o", "Bottle")
    until(lambda: states)
    return states


def test_it_is_off_until_told_and_keeps_to_the_limits(rig, head):
    rig.start("gazeFollower", "--speed_deg_s", 60)
    rig.connect("gazeFollower")
    with pytest.raises(UserError, match="is off"):
        gaze("look", -0.3, 0.6, -0.6)
    gaze("still")
    time.sleep(0.2)
    started = time.monotonic()
    gaze("look", -0.1, 0.9, 0.0)
    until(lambda: head[-1][0][2] < -52)
    assert time.monotonic() - started > 0.8 * 52 / 60
    until(lambda: head[-1][0][0] < -37 and head[-1][0][3] < -10)
    angles = np.array([state for state, _ in head])
    assert (angles >= LIMITS["head"][0]).all()

    gaze("look", -1, 0, 0.4)
    until(lambda: head[-1][0][2] > -45)
    gaze("release")
    time.sleep(0.1)
    held = head[-1][0]
    time.sleep(0.4)
    assert head[-1][0] == held and held[2] < -10


def test_stale_and_lost_targets_move_nothing(rig, head):
    rig.start("gazeFollower", "--mode", "follow")
    rig.connect("gazeFollower")
    target = rig.writer("/gazeFollower/target:i", "Bottle")
    time.sleep(1.2)
    target.write([0.45, 0.0], yarp.Stamp(0, time.time() - 1))
    time.sleep(0.4)
    assert not any(head[-1][0])
    target.write([0.45, 0.0], yarp.Stamp(1, time.time()))
    time.sleep(1.5)
    assert -22 < head[-1][0][2] < -5  # the target was at 31 degrees, but was not seen again


def test_the_closed_loop_holds_the_object_in_the_middle(rig, head):
    rig.start("stageCamera", "--sway", 2.5, "--pace", 0.4)
    rig.start("motionSegmenter")
    rig.start("gazeFollower", "--mode", "follow", "--focal_widths", 0.8)
    rig.connect("gazeFollower")
    rig.connect("motionSegmenter", "stage")
    assert yarp.Network.connect("/icub/head/state:o", "/stageCamera/head:i")
    ask("/stageCamera/rpc", "show", "ball")
    time.sleep(3)
    frames, moved_from = rig.record("/stageCamera/labels:o", "ImageMono"), len(head)
    until(lambda: len(frames) > 300)
    places = [np.mean(np.nonzero(labels == 2), 1) / labels.shape for labels, _ in frames[:300]]
    assert np.mean((abs(np.array(places) - 0.5) < 1 / 6).all(1)) >= 0.95
    assert np.ptp([state[2] for state, _ in head[moved_from:]]) > 30

    ask("/stageCamera/rpc", "hide")
    time.sleep(2)
    boxes = rig.record("/motionSegmenter/box:o", "Bottle")
    for side in (0.2, -0.2):
        gaze("look", -1, side, 0.35)
        time.sleep(1.5)
    assert np.mean([bool(box) for box, _ in boxes]) < 0.05


def test_through_the_real_gaze_controller(rig, head):
    rig.spawn(
        "iKinGazeCtrl",
        "--robot",
        "icub",
        "--head_version",
        "v2",
        "--imu::mode",
        "off",
        port="/iKinGazeCtrl/rpc",
    )
    rig.start("gazeFollower", "--mode", "still")
    rig.connect("gazeFollower")
    assert dict(gaze("status"))["through"] == "iKinGazeCtrl"
    time.sleep(0.3)
    point = np.array([-0.6, 0.25, 0.1])

    def off_axis_deg():
        eye = eye_poses("v2", head[-1][0])[0]
        way = point - eye[:3, 3]
        return np.degrees(np.arccos(eye[:3, 2] @ way / np.linalg.norm(way)))

    def arrived():
        gaze("look", *point)
        return off_axis_deg() < 5  # the simulated board turns no eyes, and one is 3 degrees aside

    until(arrived)
    gaze("release")
    time.sleep(0.5)
    with connected_to("/iKinGazeCtrl/rpc") as controller:
        theirs = np.array(controller.call(Vocab("get"), Vocab("pose"), "left")[0])
    ours = eye_poses("v2", head[-1][0])[0]
    assert ours[:3, 3] == pytest.approx(theirs[:3], abs=0.001)
    assert ours[:3, :3] == pytest.approx(cv2.Rodrigues(theirs[3:6] * theirs[6])[0], abs=0.005)
