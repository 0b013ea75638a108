"""Boxes on labelled clips, beside motionCUT's."""

from pathlib import Path

import cyclopts
import numpy as np

from benchmarks import clips, peers
from icub_objects.formats.clips import Clip
from icub_objects.motion.segmenter import Segmenter


def main(data: Path = clips.DATA) -> None:
    """Print the percent of frames on target and the mean IoU, for each clip and each set."""
    print(f"{'':24}{'ours':>14}{'motionCUT':>14}")
    with peers.own_network():
        for title, names in (("hand clips", clips.HAND), ("DAVIS", clips.DAVIS)):
            rows = []
            for name in names:
                clip = data / "motion" / name
                frames = list(Clip(clip))
                ours = {i: f.box for i, f in enumerate(map(Segmenter().find, frames)) if f}
                rows.append(
                    clips.score(clip, ours) + clips.score(clip, peers.motion_cut(frames)[0])
                )
                _print(f"  {name}", rows[-1])
            _print(title, np.mean(rows, 0))


def _print(title: str, row: tuple) -> None:
    print("{:24}{:8.1f}{:6.2f}{:8.1f}{:6.2f}".format(title, *row), flush=True)


if __name__ == "__main__":
    cyclopts.run(main)
