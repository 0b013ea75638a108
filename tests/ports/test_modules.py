"""Each module as a process, through its ports."""

import subprocess

import numpy as np
import pytest
import yarp

from icub_objects.errors import UserError
from icub_objects.geometry.crops import whole_view
from icub_objects.ports.channels import ask
from icub_objects.ports.messages import unpack_sight
from tests.rig import until


def test_options_come_from_the_ini_file_then_the_command_line_then_rpc(rig, tmp_path):
    (tmp_path / "mine.ini").write_text("lesson_views 12\nlesson_limit_s 5\n")
    rig.start("objectTeacher", "--from", tmp_path / "mine.ini", "--lesson_limit_s", "6")
    port = "/objectTeacher/rpc"
    assert ask(port, "get", "lesson_views") + ask(port, "get", "lesson_limit_s") == [12, 6]
    ask(port, "set", "lesson_views", 9)
    with pytest.raises(UserError, match="from 3 to 200"):
        ask(port, "set", "lesson_views", 0)
    assert ask(port, "get", "lesson_views") == [9]
    with pytest.raises(UserError, match="not running, or not connected"):
        ask(port, "teach", "mug")


def test_a_mistyped_option_suggests_the_right_one():
    result = subprocess.run(["rlsClassifier", "--memroy", "x"], capture_output=True, text=True)
    assert result.returncode == 1
    assert (
        result.stderr == "rlsClassifier: there is no option '--memroy'; did you mean '--memory'?\n"
    )


def feed(camera, frames, heard):
    """Send each frame once the one before has been answered."""
    for frame in frames:
        count = len(heard)
        camera.write(frame, yarp.Stamp(count, 1.0 + count))
        until(lambda count=count: len(heard) > count)


def test_the_segmenter_publishes_views_crop_mask_box_and_blobs(rig, staged):
    rig.start("motionSegmenter")
    kinds = {
        "views": "Bottle",
        "box": "Bottle",
        "blobs": "Bottle",
        "crop": "ImageRgb",
        "mask": "ImageMono",
    }
    heard = {name: rig.record(f"/motionSegmenter/{name}:o", kind) for name, kind in kinds.items()}
    camera = rig.writer("/motionSegmenter/img:i", "ImageRgb")
    frames = [picture.colour[:, :317] for picture in staged("mug")[:43]]  # rows with padding
    feed(camera, frames[:40], heard["views"])
    (mark,) = ask("/motionSegmenter/rpc", "mark")
    feed(camera, frames[40:], heard["views"])
    until(lambda: all(messages[-1][1] == 42 for messages in heard.values()))
    sights = [unpack_sight(message) for message, _ in heard["views"]]
    assert sights[0].views == []
    assert [sight.mark for sight in sights[-4:]] == ["", "", mark, mark]
    (view,) = sights[-1].views
    last = {name: messages[-1][0] for name, messages in heard.items()}
    assert last["box"] == [list(view.box.xyxy)]
    assert (last["crop"] == view.crop).all()
    assert last["mask"].shape == (240, 317)
    assert last["blobs"] == [[*map(round, view.box.centre), round((last["mask"] > 0).sum() / 36)]]


@pytest.mark.parametrize(
    ("message", "box"),
    [
        ([[10, 20, 110, 90]], [10, 20, 110, 90]),  # dispBlobber's roi
        ([[100, 100, 55]], [52, 52, 148, 148]),  # motionCUT's blob
        ([300.0, 100.0], [252, 52, 320, 148]),  # the robot's hand, near the edge
    ],
)
def test_the_segmenter_takes_a_box_from_a_port(rig, message, box):
    rig.start("motionSegmenter", "--source", "port")
    boxes = rig.record("/motionSegmenter/box:o", "Bottle")
    camera, given = (
        rig.writer(f"/motionSegmenter/{p}", k)
        for p, k in (("img:i", "ImageRgb"), ("box:i", "Bottle"))
    )

    def newest():
        feed(camera, [np.zeros((240, 320, 3), np.uint8)], boxes)
        return boxes[-1][0]

    assert until(lambda: given.write(message) or newest()) == [box]
    until(lambda: newest() == [])


def test_the_extractor_stands_in_for_caffecoder(rig, extractor, staged):
    rig.start("featureExtractor")
    codes = rig.record("/featureExtractor/code:o", "Vector")
    crop = staged("mug")[40].colour[50:171, 100:221]
    rig.writer("/featureExtractor/views:i", "Bottle").write(["not", "views"])
    rig.writer("/featureExtractor/img:i", "ImageRgb").write(crop, yarp.Stamp(77, 1.0))
    ((vector, count),) = until(lambda: codes)
    assert count == 77
    np.testing.assert_allclose(vector, extractor.describe(whole_view(crop)), atol=1e-5)
    assert "not a list of views" in until(
        lambda: dict(ask("/featureExtractor/rpc", "status"))["fault"]
    )
