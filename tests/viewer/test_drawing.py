import numpy as np
import pytest

from icub_objects.geometry.boxes import Box
from icub_objects.geometry.views import Answer, Progress, Sight, View
from icub_objects.viewer.drawing import annotate

FRAME = np.zeros((240, 320, 3), np.uint8)


def drawn(name, box=(100, 100, 50, 50), frame=FRAME):
    return annotate(frame, Sight([View(1, Box(*box), frame, answer=Answer(name, 0.9, True))]))


def test_names_in_other_scripts_are_drawn_as_themselves():
    assert (drawn("чашка") != drawn("ложка")).any()
    assert not FRAME.any()


@pytest.mark.parametrize("frame", [FRAME, FRAME[:9, :9]])
def test_a_long_name_at_the_edge_stays_inside(frame):
    assert drawn("long " * 20, (300, 0, 20, 20), frame)[:9, :9].any()


def test_the_bar_grows_with_the_lesson():
    picture = annotate(FRAME, Sight(lesson=Progress("mug", 10, 40)))
    assert np.count_nonzero((picture[0] == picture[0, 0]).all(1)) == 320 // 4
