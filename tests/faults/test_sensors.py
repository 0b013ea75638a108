"""Cameras and other programs that send what they should not, or nothing."""

import threading
from contextlib import closing
from dataclasses import replace
from itertools import count, cycle
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
import yarp

from icub_objects.geometry.views import Sight
from icub_objects.ports.channels import Stream, ask, overhearing
from icub_objects.ports.messages import pack_sight
from tests.builders import cli, table_cloud, vectors, views
from tests.rig import Rig, every_module, status, until


@pytest.fixture(scope="module")
def camera(name_server, staged, tmp_path_factory):
    """The replay application, behind a camera whose `send` a test can replace. It knows the mug."""
    modules = every_module(tmp_path_factory.mktemp("memory"))
    frames = [picture.colour for picture in staged("mug")[20:] + staged("mug")[:20:-1]]
    with Rig() as rig:
        colour = rig.enter_context(closing(Stream("/replayCamera/img:o", "ImageRgb")))
        wanted = "motionSegmenter featureExtractor rlsClassifier objectTeacher objectViewer"
        rig.start_all({name: modules[name] for name in wanted.split()}, "replay")
        rig.enter_context(overhearing("/objectViewer/img:o", "ImageRgb", lambda *_: None))
        camera, done = SimpleNamespace(stream=colour, send=colour.write), threading.Event()

        def film():
            for number, frame in zip(count(), cycle(frames)):
                if done.wait(0.04):
                    return
                camera.send(frame, yarp.Stamp(number, 1e9 + 0.04 * number))

        (thread := threading.Thread(target=film)).start()
        rig.callback(thread.join)
        rig.callback(done.set)
        until(lambda: status("rlsClassifier")["ready"])
        ask("/objectTeacher/rpc", "teach", "mug", timeout_s=40)
        yield camera


@pytest.fixture(autouse=True)
def recovers(camera):
    yield
    camera.send = camera.stream.write
    until(lambda: not status("rlsClassifier")["starved"])
    until(names_the_mug)


def names_the_mug():
    try:
        return ask("/objectTeacher/rpc", "what")[0] == "mug"
    except ValueError:
        return False


def doctor():
    lines = cli("doctor", "replay", ok=False).stdout.splitlines()
    return [line for line in lines if line.startswith("PROBLEM")]


def faults():
    names = "motionSegmenter", "featureExtractor", "rlsClassifier", "objectViewer"
    return [fault for name in names if (fault := status(name)["fault"])]


def test_a_camera_that_stops(camera):
    camera.send = lambda *_: None
    until(lambda: status("motionSegmenter")["starved"] == ["img:i"])
    (starved,) = (line for line in doctor() if "nothing reaches" in line)
    assert "/motionSegmenter/img:i" in starved


def test_empty_frames(camera):
    camera.send = lambda *_: (camera.stream.port.prepare().resize(0, 0), camera.stream.port.write())
    until(lambda: status("featureExtractor")["starved"])
    printed = "\n".join(doctor())
    assert "motionSegmenter: img:i: an empty picture" in printed
    assert "nothing reaches /featureExtractor/views:i" in printed


@pytest.mark.parametrize(
    "sizes", [[(641, 479)], [(320, 240), (640, 480), (317, 241)], [(1, 1), (3, 700), (1920, 2)]]
)
def test_sizes_that_are_odd_or_change(camera, sizes):
    until(lambda: not faults())
    sent = []

    def send(frame, stamp):
        sent.append(sizes[len(sent) // 7 % len(sizes)])
        camera.stream.write(cv2.resize(frame, sent[-1]), stamp)

    camera.send = send
    until(lambda: len(sent) > 45)
    assert not faults()
    if min(map(min, sizes)) > 100:
        until(names_the_mug)


def test_a_grey_camera(camera, rig):
    mono = rig.writer("/motionSegmenter/img:i", "ImageMono")
    camera.send = lambda frame, stamp: mono.write(cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY), stamp)
    until(lambda: status("objectViewer")["starved"] == ["img:i"])
    boxes = rig.record("/motionSegmenter/box:o", "Bottle")
    until(lambda: sum(bool(box) for box, _ in boxes) > 20)
    camera.send = camera.stream.write


def test_stamps_that_jump_back_spoil_no_lesson(camera):
    def send(frame, stamp):
        camera.stream.write(frame, yarp.Stamp(stamp.getCount() % 9, 1e6 - stamp.getCount() % 13))

    camera.send = send
    assert ask("/objectTeacher/rpc", "teach", "mug", timeout_s=40)[1] >= 10
    assert not faults()


def test_a_picture_over_the_limit(rig):
    port = rig.writer("/motionSegmenter/img:i", "ImageRgb").port

    def refused():
        port.prepare().resize(5001, 4000)
        port.writeStrict()
        port.waitForWrite()
        return "limit of 20 megapixels" in status("motionSegmenter")["fault"]

    until(refused)


def test_vectors_of_the_wrong_length_or_with_nan(rig):
    features_id, (view,) = status("featureExtractor")["features"], views(0, 1)
    before = ask("/rlsClassifier/rpc", "entries")
    for port, message, cause in (
        ("views:i", pack_sight(Sight([view], "", features_id)), "views:i: a vector must have"),
        ("table:i", pack_sight(Sight([view], "", features_id)), "table:i: a vector must have"),
        ("views:i", pack_sight(Sight([replace(view, vector=view.vector * np.nan)])), "finite"),
        ("features:i", vectors(0, 1)[0].tolist(), "a memory of their own"),
        ("features:i", [1.0, float("nan")], "features:i: a vector must be finite"),
    ):
        stream = rig.writer(f"/rlsClassifier/{port}", "Bottle")
        until(
            lambda s=stream, m=message, c=cause: s.write(m) or c in status("rlsClassifier")["fault"]
        )
    with pytest.raises(ValueError, match="a vector must have"):
        ask("/rlsClassifier/rpc", "learn", "ghost", pack_sight(Sight([view])))
    assert ask("/rlsClassifier/rpc", "entries") == before


def test_depth_with_no_valid_point_and_then_none_at_all(rig):
    rig.start("objectDiscoverer", "--fx", 257.28)
    found = rig.record("/objectDiscoverer/objects:o", "Bottle")
    depth = rig.writer("/objectDiscoverer/depth:i", "ImageFloat")

    table_m = table_cloud().points_m[..., 2]

    def objects_in(depth_m):
        depth.write(depth_m)
        return found and len(dict(found[-1][0])["objects"])

    for nothing in (0, np.nan, -np.inf):
        until(lambda: objects_in(table_m) == 4, 120)
        blank = np.full((240, 320), nothing)
        until(lambda blank=blank: objects_in(blank) == 0)
    until(lambda: objects_in(blank) or "no valid point" in status("objectDiscoverer")["fault"])
    until(lambda: status("objectDiscoverer")["starved"] == ["depth:i"])
