"""Platforms' own XML, with YARP's programs in place of their hardware."""

import cv2
import pytest

from icub_objects.ports.channels import Stream, ask, overhearing
from icub_objects.ports.launcher import Launch
from tests.rig import until


def teach_and_ask(launch):
    launch.wait_for_answers(60)
    ask("/objectTeacher/rpc", "set", "lesson_views", 8)

    def succeeds(*request):
        try:
            return ask("/objectTeacher/rpc", *request, timeout_s=40)[0]
        except ValueError:  # the recording was between two showings
            return ""

    assert until(lambda: succeeds("teach", "thing")) == "thing"
    assert until(lambda: succeeds("what")) == "thing"


@pytest.fixture
def options(tmp_path):
    return {"rlsClassifier": {"memory": tmp_path / "memory"}}


def test_webcam_with_its_grabber_playing_a_film(name_server, staged, options, tmp_path):
    film = str(tmp_path / "film.avi")
    writer = cv2.VideoWriter(film, cv2.VideoWriter.fourcc(*"MJPG"), 30, (640, 480))
    for picture in staged("mug")[20:] + staged("mug")[:20:-1]:
        writer.write(cv2.resize(picture.colour[..., ::-1], (640, 480)))
    writer.release()
    options["yarpdev"] = {"movie": film, "loop": "true"}
    with Launch("webcam", tmp_path, options, window=False) as launch:
        teach_and_ask(launch)


def test_icub_sim_with_a_recording_on_its_camera_port(rig, data, options, tmp_path):
    camera = Stream("/icubSim/cam/left", "ImageRgb")
    rig.callback(camera.close)
    rig.start("replayCamera", "--clip", data / "icub-sim" / "show-red-box")
    rig.enter_context(overhearing("/replayCamera/img:o", "ImageRgb", camera.write))
    with Launch("icub-sim", tmp_path, options, window=False) as launch:
        teach_and_ask(launch)
