import numpy as np
import pytest

from icub_objects.geometry.boxes import Box
from icub_objects.geometry.crops import MAX_CROP_PX, cut_view
from icub_objects.geometry.views import MASK_PX


@pytest.mark.parametrize(
    ("other", "iou"), [((0, 0, 4, 4), 1), ((2, 0, 4, 4), 1 / 3), ((9, 9, 0, 0), 0)]
)
def test_iou(other, iou):
    assert Box(0, 0, 4, 4).iou(Box(*other)) == pytest.approx(iou)


@pytest.mark.parametrize(
    "box", [Box(200, 100, 80, 160), Box(0, 0, 40, 100), Box(300, 80, 340, 400)]
)
def test_crop_and_mask_line_up_even_at_the_border(box):
    frame = np.zeros((480, 640, 3), np.uint8)
    frame[box.y : box.y + box.h, box.x : box.x + box.w] = 255
    view = cut_view(frame, 1, box, frame[2::4, 2::4, 0] / np.float32(255))
    side = len(view.crop)
    assert view.crop.shape == (side, side, 3)
    assert side <= MAX_CROP_PX
    rows, columns = ((np.array(np.nonzero(view.mask > 200)) + 0.5) * side / MASK_PX).astype(int)
    assert len(rows) > 0.2 * MASK_PX**2
    assert view.crop[rows, columns].mean() > 250
