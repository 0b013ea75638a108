"""The time to segment, describe and classify a frame on one thread, beside the paper's chain."""

import time
from pathlib import Path

import cv2
import cyclopts
import numpy as np

from benchmarks import clips, peers
from icub_objects.features.extractor import Extractor
from icub_objects.features.settings import ExtractorSettings
from icub_objects.formats.clips import Clip
from icub_objects.formats.pictures import find_pictures
from icub_objects.learning import offline
from icub_objects.learning.filter import TemporalFilter
from icub_objects.memory.store import Memory
from icub_objects.motion.segmenter import Segmenter


def main(data: Path = clips.DATA) -> None:
    """Print median milliseconds over the frames in which we find an object, with 80 known."""
    settings = ExtractorSettings(device="cpu")
    settings.fetch()
    with peers.own_network(), Memory(Path("none"), "scratch") as memory:
        extractor, caffenet = Extractor(settings), peers.caffenet()
        pictures = find_pictures(data / "recognition/eth80/equator")[::4]
        offline.teach_pictures(memory, pictures, extractor)
        model = offline.load_model(memory, extractor)
        for size_wh in ((320, 240), (640, 480)):
            ours, theirs = [], []
            for name in ("sylv-b", "lemming-a", "liquor-a", "cup"):  # in turn, as machines drift
                frames = [cv2.resize(frame, size_wh) for frame in Clip(data / "motion" / name)]
                segmenter, votes, crops = Segmenter(), TemporalFilter(), []
                for frame in frames:
                    marks = [time.perf_counter()]
                    if found := segmenter.find(frame):
                        sight = offline.Sight([found.view(frame)])
                        marks.append(time.perf_counter())
                        sight = extractor.describe_sight(sight)
                        marks.append(time.perf_counter())
                        votes.answer(sight.views, model, 15)
                        ours.append(np.diff([*marks, time.perf_counter()]))
                        crops.append(sight.views[0].crop)
                for cut_s, crop in zip(peers.motion_cut(frames)[1], crops, strict=False):
                    start = time.perf_counter()
                    caffenet(crop)
                    theirs.append((cut_s, time.perf_counter() - start))
            totals = [1e3 * np.median(np.sum(times, 1)) for times in (ours, theirs)]
            print("{}x{}".format(*size_wh))
            parts = 1e3 * np.median(ours, 0)
            print(
                "  ours  {:5.1f} ms: segment {:.1f}, describe {:.1f}, classify {:.1f}".format(
                    totals[0], *parts
                )
            )
            parts = 1e3 * np.median(theirs, 0)
            print("  paper {:5.1f} ms: motionCUT {:.1f}, network {:.1f}".format(totals[1], *parts))
            print(f"  {totals[1] / totals[0]:.1f} times as fast")


if __name__ == "__main__":
    cyclopts.run(main)
