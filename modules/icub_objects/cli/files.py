"""Commands that work on files, with no YARP. Each imports its algorithms only when it runs."""

from contextlib import ExitStack
from pathlib import Path

from icub_objects.cli.shared import DEFAULT_MODEL, Model, progress
from icub_objects.errors import UserError
from icub_objects.features.settings import ExtractorSettings
from icub_objects.formats.tables import write_csv


def segment(clip: Path, /, *, out: Path) -> None:
    """Write frame,x,y,w,h for each frame that shows an object.

    Args:
        clip: A video, a folder of frames or a yarpdatadumper folder.
        out: The CSV file to write.
    """
    from icub_objects.formats.clips import Clip
    from icub_objects.motion.segmenter import Segmenter
    from icub_objects.networks.pool import side_by_side

    frames = Clip(clip)
    results = side_by_side(Segmenter().find, progress(frames, "Segmenting"), 1)  # beside decoding
    rows = [(index, *found.box) for index, found in enumerate(results) if found]
    write_csv(out, ("frame", "x", "y", "w", "h"), rows)
    print(f"Found an object in {len(rows)} of {len(frames)} frames; wrote {out}")


def teach(
    path: Path,
    /,
    *,
    memory: Path,
    name: str | None = None,
    clip: bool = False,
    model: Model = DEFAULT_MODEL,
) -> None:
    """Learn pictures, each named after the folder that holds it, or the object moved in a clip.

    Args:
        path: A picture, a folder with pictures anywhere below it, or a clip.
        memory: The memory's folder; it is made if need be.
        name: One name for everything. A clip's own name is the default for a clip.
        clip: Take PATH as a clip, and learn the object that is moved in it.
    """
    from icub_objects.features.extractor import Extractor
    from icub_objects.formats.clips import Clip
    from icub_objects.formats.pictures import find_pictures
    from icub_objects.learning import offline
    from icub_objects.memory.store import Memory

    frames, pictures = (Clip(path), []) if clip else (None, find_pictures(path))
    extractor = Extractor(ExtractorSettings(model))
    with Memory(memory) as store:
        if frames is None:
            counts = offline.teach_pictures(store, progress(pictures, "Learning"), extractor, name)
        else:
            name = frames.name if name is None else name
            counts = {
                name: offline.teach_clip(store, progress(frames, "Learning"), extractor, name)
            }
        offline.settle(store, extractor)
    for label, count in counts.items():
        print(f"Learned {label} from {count} picture{'s' * (count != 1)}")


def recognize(
    path: Path, /, *, memory: Path, out: Path, clip: bool = False, model: Model = DEFAULT_MODEL
) -> None:
    """Write file,best,familiarity,answer. The answer is empty for "I don't know".

    Args:
        path: A picture, a folder with pictures anywhere below it, or a clip.
        memory: The memory's folder. It is only read.
        out: The CSV file to write.
        clip: Take PATH as a clip, and answer for each frame that shows an object.
    """
    from icub_objects.features.extractor import Extractor
    from icub_objects.formats.clips import Clip
    from icub_objects.formats.pictures import find_pictures
    from icub_objects.learning import offline
    from icub_objects.memory.store import Memory

    frames, pictures = (Clip(path), []) if clip else (None, find_pictures(path))
    with ExitStack() as stack:
        store = stack.enter_context(Memory(memory, "read"))
        if not store.names():
            raise UserError(f"the memory in {memory} is empty; teach it something first")
        extractor = Extractor(ExtractorSettings(model))
        if store.has_other_features(extractor.features_id):
            print("The memory was made with other features; re-learning a copy from its pictures")
            store = stack.enter_context(Memory(memory, "scratch"))
        known = offline.load_model(store, extractor)
        if frames is None:
            found = offline.recognize_pictures(known, progress(pictures, "Recognising"), extractor)
            answers = list(zip(map(str, pictures), found, strict=True))
        else:
            indexed = offline.recognize_clip(known, progress(frames, "Recognising"), extractor)
            answers = [(frames.frame_name(index), answer) for index, answer in indexed]
    rows = [(file, a.best, round(a.familiarity, 4), a.name) for file, a in answers]
    write_csv(out, ("file", "best", "familiarity", "answer"), rows)
    print(f"Named {sum(a.known for _, a in answers)} of {len(rows)}; wrote {out}")
