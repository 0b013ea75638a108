"""Other crops and other features: tables 2 and 4."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np

from icub_objects.datasheet import shallow
from icub_objects.datasheet.study import Section, Study, Unsupported, accuracy, model_of, thinned
from icub_objects.datasheet.vectors import Source
from icub_objects.errors import UserError
from icub_objects.features.extractor import Extractor
from icub_objects.features.settings import ExtractorSettings
from icub_objects.formats.datasets import Frame, evenly
from icub_objects.formats.pictures import read_picture
from icub_objects.geometry.boxes import Box
from icub_objects.geometry.crops import whole_view
from icub_objects.geometry.views import MASK_PX, View

# The paper's 220 and 120 pixels, as shares of its pictures' height.
_CROPS = {"Whole picture": None, "Wide crop": 220 / 240, "Tight crop": 120 / 240, "True box": 0}
_TABLE_2 = (
    (50.6, 48.8, 36.3, 20.6),
    (50.3, 62.2, 57.7, 24.9),
    (30.1, 50.8, 73.9, 28.7),
    (6.8, 8.9, 12.2, 81.7),
)
_TABLE_4 = {
    "PHOW": (42.5, 39.0, 34.6, 39.0),
    "Bag of words": (44.9, 40.8, 35.3, 38.8),
    "Sparse coding": (29.2, 24.1, 21.9, 23.7),
    "HMAX": (30.5, 27.3, 25.4, 23.7),
    "Fisher vectors": (47.3, 44.7, 41.5, 44.3),
    "VLAD": (44.2, 40.0, 35.0, 38.1),
    "CaffeNet": (75.9, 70.9, 71.9, 73.9),
    "OverFeat": (66.8, 57.5, 57.7, 60.0),
}


def _cut(frame: Frame, share: float | None) -> View:
    """With a full mask, or the extractor would find the outline and undo the experiment."""
    assert frame.file and frame.box
    picture = read_picture(frame.file)
    whole = Box(0, 0, *picture.shape[1::-1])
    box = (
        whole
        if share is None
        else Box.square(*frame.box.centre, round(share * whole.h))
        if share
        else frame.box
    )
    left, top, right, bottom = box.intersection(whole).xyxy
    return View(
        0,
        box,
        whole_view(picture[top:bottom, left:right]).crop,
        np.full((MASK_PX, MASK_PX), 255, np.uint8),
    )


def crops(study: Study) -> Section:
    taught, asked = (
        [t for t in takes if all(f.box for f in t.frames)] for takes in study.split[:2]
    )
    if len({take.name for take in taught} & {take.name for take in asked}) < 2:
        raise Unsupported("it needs whole frames with boxes, in boxes.csv or Pascal VOC files")

    def describe(share: float | None, frame: Frame) -> np.ndarray:
        return study.extractor.describe(_cut(frame, share))[None]

    kind = study.extractor.features_id
    sources = {
        n: study.source(f"{n} {kind}", partial(describe, share)) for n, share in _CROPS.items()
    }
    sources["Outline in the box"] = study.asking
    rows: list = []
    for name, source in sources.items():
        model = model_of(source(taught))
        rows.append((name, *(accuracy(model, other(asked)) for other in sources.values())))
    if study.dataset.is_icubworld28:
        rows += [(f"{n}, published", *row, "") for n, row in zip(_CROPS, _TABLE_2, strict=True)]
    text = (
        "Accuracy when taught from a row and asked about a column, with no varied copies. The wide"
        " and tight crops are centred on the given box, where the paper centres them by motion."
    )
    return Section(text, ["Taught from", *sources], rows)


def features(study: Study) -> Section:
    splits, notes = {"Accuracy": study.split[:2]}, []
    if study.dataset.is_icubworld28:
        part = study.dataset.part
        splits = {
            day: (thinned(part(day, "train")), thinned(part(day, "test")))
            for day in study.dataset.sessions
        }
    sources = {"icub-objects": (study.teaching, study.asking)}
    sources["icub-objects, no varied copies"] = study.asking, study.asking
    for model in study.models:
        try:
            sources[model] = (_network(study, model),) * 2
        except UserError as error:
            notes.append(f" Left out, {error}.")
    sources |= {name: (source, source) for name, source in _shallow(study).items()}
    for name, describe in study.own_features.items():
        sources[name] = (Source(name, describe, None, study.progress),) * 2
    rows: list = [
        (
            name,
            *(accuracy(model_of(teach(taught)), ask(asked)) for taught, asked in splits.values()),
        )
        for name, (teach, ask) in sources.items()
    ]
    if study.dataset.is_icubworld28:
        rows += [(f"{name}, published", *figures) for name, figures in _TABLE_4.items()]
    text = (
        "All objects, with the same classifier. Other networks get our outlines and pooling, but no"
        " varied copies. The shallow features encode dense SIFT of the whole crop."
    )
    return Section(text + "".join(notes), ["Features", *splits], rows)


def _network(study: Study, model: str) -> Source:
    extractor = Extractor(ExtractorSettings(model))
    return study.source(extractor.features_id, lambda frame: extractor.describe(frame.view())[None])


def _shallow(study: Study) -> dict[str, Source]:
    sample = evenly([frame for take in study.split.taught for frame in take.frames], 200)
    encoders = cache(lambda: shallow.Encoders(frame.view() for frame in sample))
    encoded: Callable[[Frame], list[np.ndarray]] = cache(lambda frame: encoders()(frame.view()))
    identity = [frame.key for frame in sample]
    return {
        name: study.source(
            f"{name} {identity}", partial(lambda i, frame: encoded(frame)[i][None], index)
        )
        for index, name in enumerate(shallow.NAMES)
    }
