import subprocess
import sys

import cv2
import numpy as np
import pytest

from benchmarks import clips
from icub_objects.formats.clips import Clip
from icub_objects.geometry.boxes import Box
from icub_objects.motion.segmenter import Segmenter
from icub_objects.stage.showing import THING, Stage


def noisy(frames):
    rng = np.random.default_rng(0)
    return [
        (frame + rng.normal(0, 3, frame.shape)).clip(0, 255).astype(np.uint8) for frame in frames
    ]


def true_box(picture):
    return Box(*cv2.boundingRect((picture.labels == THING).astype(np.uint8)))


def segment(frames):
    return list(map(Segmenter().find, frames))


@pytest.mark.parametrize("size_wh", [(320, 240), (160, 120), (641, 481), (1280, 720)])
def test_finds_the_thing_and_not_the_arm_at_any_size(staged, size_wh):
    pictures = staged("mug")
    found = segment(cv2.resize(picture.colour, size_wh) for picture in pictures)[30:]
    scale = np.tile(np.divide((320, 240), size_wh), 2)
    overlaps = [
        Box(*scale * f.box).iou(true_box(p)) for f, p in zip(found, pictures[30:], strict=True)
    ]
    assert np.mean(overlaps) > 0.65
    assert len({f.track for f in found}) == 1


def test_keeps_hold_through_a_pause_and_lets_go_when_it_leaves():
    stage = Stage(seed=1)
    stage.show("ball")
    pictures = [stage.step(0.03) for _ in range(50)]
    pictures += pictures[-1:] * 200
    stage.show("")
    pictures += [stage.step(0.03) for _ in range(45)]
    found = segment(noisy(picture.colour for picture in pictures))
    assert {f.track for f in found[40:250]} == {found[40].track}
    assert found[249].box.iou(true_box(pictures[249])) > 0.6
    assert (found[45].moving, found[249].moving) == (True, False)
    assert found[-15:] == [None] * 15


@pytest.mark.parametrize("channels", [[0, 1, 2], [1, 1, 1]], ids=["colour", "grey"])
def test_no_ghost_stays_where_a_thing_left_quickly(channels):
    stage, segmenter, left_over = Stage(), Segmenter(), []
    for thing in stage.thing_names:
        for shown, frames in ((thing, 40), ("", 35)):
            stage.show(shown)
            found = [
                segmenter.find(stage.step(0.03).colour.take(channels, 2)) for _ in range(frames)
            ]
        left_over.append(found[-1])
    assert left_over == [None] * len(stage.thing_names)


def flicker(scene):
    return [scene[60:300, 80:400] * gain for gain in np.random.default_rng(0).uniform(0.6, 1.2, 80)]


def head_turn(scene):
    shifts = [
        np.array([[1, 0, -80 - 75 * np.sin(t / 12)], [0, 1, -60 - 30 * np.sin(t / 17)]])
        for t in range(80)
    ]
    return [cv2.warpAffine(scene, shift, (320, 240)) for shift in shifts]


def nothing(scene):
    return [scene[60:300, 80:400]] * 80


@pytest.mark.parametrize("disturb", [nothing, flicker, head_turn])
def test_reports_nothing_when_nothing_is_shown(disturb):
    assert not any(segment(noisy(disturb(Stage(480, 360).step(0).colour))))


@pytest.mark.parametrize("disturb", [nothing, flicker, head_turn])
@pytest.mark.parametrize("clip", ["lemming-a", "cup", "icub-book"])
def test_nor_in_a_photograph(data, clip, disturb):
    scene = cv2.resize(next(Clip(data / "motion" / clip).frames(100)), (480, 360))
    assert not any(segment(noisy(disturb(scene))))


def test_a_cut_ends_the_track(staged):
    frames = [picture.colour for picture in staged("mug")[:40]]
    found = segment(frames + [np.full_like(frames[0], 128)] * 3 + [np.zeros((1, 1, 3), np.uint8)])
    assert found[39] is not None
    assert found[40:] == [None] * 4


@pytest.mark.parametrize("name", ["sylv-b", "lemming-b", "liquor-b", "cup", "davis-car-shadow"])
def test_real_footage(data, name):
    clip = data / "motion" / name
    boxes = {index: found.box for index, found in enumerate(segment(Clip(clip))) if found}
    on_target, overlap = clips.score(clip, boxes)
    assert on_target > 85
    assert overlap > 0.45


def test_training_writes_weights_that_the_segmenter_runs(tmp_path, staged):
    frames = [picture.colour for picture in staged("mug")[:5]]
    cv2.imwrite(str(tmp_path / "room.jpg"), frames[0])
    command = [sys.executable, "-m", "icub_objects.motion.training", tmp_path, "--out", tmp_path]
    subprocess.run([*command, "--steps", "2"], check=True)
    assert len(list(map(Segmenter(tmp_path / "segmenter.onnx").find, frames))) == 5


def test_a_noisy_still_scene_costs_no_network_pass_until_something_is_shown(staged):
    segmenter, rng, passes = Segmenter(), np.random.default_rng(0), []
    network = segmenter._network
    segmenter._network = lambda cues: passes.append(1) or network(cues)

    def find(picture):
        noisy = picture.colour * rng.normal(1, 0.005) + rng.normal(0, 8, picture.colour.shape)
        return segmenter.find(noisy.clip(0, 255).astype(np.uint8))

    assert not any(find(staged("")[0]) for _ in range(160))
    assert len(passes) < 70
    assert all([find(picture) for picture in staged("mug")][30:])
