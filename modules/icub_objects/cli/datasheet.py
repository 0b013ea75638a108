"""The data sheet."""

from pathlib import Path

from icub_objects.cli.shared import DEFAULT_MODEL, Count, Model, progress
from icub_objects.features.settings import ExtractorSettings

_RIVALS = "resnet18.a1_in1k", "mobilenetv4_conv_small.e2400_r224_in1k"


def datasheet(
    dataset: Path,
    /,
    *,
    out: Path,
    teach: str | None = None,
    ask: list[str] | None = None,
    subsets: Count = 400,
    compare: list[str] | None = None,
    features: list[Path] | None = None,
    model: Model = DEFAULT_MODEL,
) -> None:
    """Measure how many objects of a data set the robot can learn, and write a page about it.

    Args:
        dataset: SESSION/CATEGORY/OBJECT/FRAME folders, iCubWorld28, iCubWorld Transformations,
            a folder of clips with boxes, or a memory.
        out: Gets datasheet.html, a CSV file for each experiment, and a cache of features.
        teach: The session to teach from. Default: the first.
        ask: A session to ask about; repeat it for more. Default: the test set, or the others.
        subsets: Random subsets for each number of objects.
        compare: A timm model to compare with; repeat it for more, or give none. Default: ResNet-18
            and MobileNetV4.
        features: An npz file of your own `vectors`, and their `files` relative to the data set.
    """
    from icub_objects.datasheet.report import write_datasheet
    from icub_objects.datasheet.study import Study, main_split
    from icub_objects.datasheet.vectors import precomputed
    from icub_objects.features.extractor import Extractor
    from icub_objects.formats.datasets import read_dataset

    data = read_dataset(dataset)
    split = main_split(data, teach, ask or [])
    own = {path.name: precomputed(path, dataset) for path in features or []}
    for describe in own.values():  # now, not after minutes of other work
        for take in split.taught + split.asked:
            for frame in take.frames:
                describe(frame)
    rivals = [name for name in compare or _RIVALS if name != "none"]
    extractor = Extractor(ExtractorSettings(model))
    study = Study(data, split, extractor, out / "cache", progress, subsets, rivals, own)
    print(write_datasheet(study, out))
    print(f"The data sheet is {out / 'datasheet.html'}")
