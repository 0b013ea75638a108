from pathlib import Path

import cv2
import numpy as np
import pytest

from icub_objects.errors import UserError
from icub_objects.geometry.head import eye_poses
from icub_objects.stage import paint, props
from icub_objects.stage.renderer import Renderer
from icub_objects.stereo import calibration
from icub_objects.stereo.calibration import Calibration
from icub_objects.stereo.depth import depth_of

SIM = Path(calibration.__file__).with_name("icubSimEyes.ini").read_text()
REST = (0, 0, 0)


def read(tmp_path, text):
    (tmp_path / "icubEyes.ini").write_text(text, "utf-8-sig", newline="\r\n")
    return Calibration.read(tmp_path / "icubEyes.ini")


def seen(head_deg):
    """Both eyes' pictures of a mottled wall with a box before it, and the left one's depth."""
    rng, renderer = np.random.default_rng(0), Renderer(320, 240)
    texture = (
        (128 + 50 * np.dstack([paint.blotches(rng, (200, 200), 2)] * 3)).clip(0, 255).astype("u1")
    )
    bodies = {
        (-0.8, 0, 0.3): props.block((0.02, 1.5, 1.5), [texture]),
        (-0.5, 0, 0.3): props.block((0.1,) * 3, [texture[:30, :30]]),
    }
    pictures = []
    for pose in map(np.linalg.inv, eye_poses("v2", head_deg)):
        pictures.append(renderer.blank())
        for place, body in bodies.items():
            renderer.draw(pictures[-1], body.moved(np.eye(3), place), pose[:3, :3], pose[:3, 3], 1)
    return [picture.colour for picture in pictures], pictures[0].depth_m


def depth(eyes, pictures, head_deg, raw=False):
    return depth_of(
        pictures, [eyes.left, eyes.right], eyes.left_to_right("v2", head_deg, REST), raw
    )


@pytest.mark.parametrize("head_deg", [(0,) * 6, (-5, 3, 4, -4, 6, 12)])
def test_depth_with_parallel_and_verged_eyes(tmp_path, head_deg):
    pictures, truth = seen(head_deg)
    found = depth(read(tmp_path, SIM), pictures, head_deg).depth_m
    assert (found > 0).mean() > 0.75
    assert np.median(abs(found / truth - 1)[found > 0]) < 0.01


def test_raw_pictures_and_an_eye_that_sits_too_high(tmp_path):
    eyes = read(tmp_path, SIM.replace("cy 119.5", "cy 119.5\nk1 -0.3 // barrel"))
    (left, right), truth = seen((0,) * 6)
    grid = np.indices((240, 320), np.float32)[::-1].reshape(2, -1).T[:, None].copy()
    source = cv2.undistortPoints(grid, eyes.left.matrix, eyes.left.distortion, P=eyes.left.matrix)
    raw = [cv2.remap(p, source.reshape(240, 320, 2), None, 1) for p in (left, np.roll(right, 4, 0))]
    found = depth(eyes, raw, (0,) * 6, raw=True).depth_m
    assert (found > 0).mean() > 0.7
    assert np.median(abs(found / truth - 1)[found > 0]) < 0.015


def test_a_known_point_reveals_a_vergence_error(tmp_path):
    pictures, truth = seen((0, 0, 0, 0, 0, 6.5))
    found = depth(read(tmp_path, SIM), pictures, (0, 0, 0, 0, 0, 5))
    assert found.vergence_error_deg(160, 60, truth[60, 160] * 1.026) == pytest.approx(1.5, abs=0.1)


def test_the_stereo_group_is_carried_to_other_angles(tmp_path):
    plain = read(tmp_path, SIM)
    then = " ".join(map(str, plain.left_to_right("v2", (0, 0, 0, 5, 2, 10), REST).ravel()))
    angles = (" ".join(map(str, np.radians([0] * 6 + [5, pan]))) for pan in (7, -3))
    eyes = read(
        tmp_path, SIM + "[STEREO_DISPARITY]\nHN ({})\nQL ({})\nQR ({})".format(then, *angles)
    )
    now = (10, 0, 0, -8, -4, 3)
    np.testing.assert_allclose(
        *(e.left_to_right("v2", now, REST) for e in (eyes, plain)), atol=1e-9
    )


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (SIM + "[STEREO_DISPARITY]\nHN (1 0 0 -0.223 0 1 0 0 0 0 1 0 0 0 0 1)", "an iCub's is at"),
        (SIM.replace("fx 257.34", "fx 25.7"), "do not suit"),
        (SIM.replace("cx 159.5", "cx 319.5"), "far from the middle"),
        (SIM.replace("_RIGHT", "_WRONG"), "CAMERA_CALIBRATION_RIGHT' is missing"),
    ],
)
def test_an_implausible_calibration_is_refused(tmp_path, text, why):
    with pytest.raises(UserError, match=why):
        read(tmp_path, text)
