import numpy as np
import pytest

from icub_objects.errors import UserError
from icub_objects.features.extractor import Extractor
from icub_objects.features.settings import ExtractorSettings
from icub_objects.formats.pictures import find_pictures
from icub_objects.geometry.crops import whole_view
from icub_objects.learning import offline
from icub_objects.memory.store import Memory


@pytest.mark.parametrize("shape", [(1, 1, 3), (7, 900, 3), (2000, 1500, 3)])
def test_any_picture_gives_a_unit_vector(extractor, shape):
    vector = extractor.describe(whole_view(np.zeros(shape, np.uint8)))
    assert vector.shape == (extractor.size,)
    assert np.linalg.norm(vector) == pytest.approx(1, abs=1e-5)


def test_a_model_folder_has_features_of_its_own(extractor, other_model):
    other = Extractor(ExtractorSettings(str(other_model)))
    assert other.features_id != extractor.features_id
    assert other.size != extractor.size


def test_a_model_that_does_not_exist_is_named():
    with pytest.raises(UserError, match="no_such_net cannot be prepared: Unknown model"):
        Extractor(ExtractorSettings("no_such_net"))


def test_real_objects_are_named_from_new_angles(data, extractor, tmp_path):
    def pictures(session):
        everything = find_pictures(data / "recognition" / "eth80" / session)
        return [path for path in everything if path.parent.name[-2:] in ("01", "02")]

    with Memory(tmp_path) as memory:
        offline.teach_pictures(memory, pictures("equator"), extractor)
        model = offline.load_model(memory, extractor)
        asked = pictures("mid")
        answers = dict(zip(asked, offline.recognize_pictures(model, asked, extractor), strict=True))
    assert np.mean([answer.best == path.parent.name for path, answer in answers.items()]) > 0.9
