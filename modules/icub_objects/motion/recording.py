"""Recording whole frames and their boxes for a data set, by the paper's protocol."""

import shutil
from pathlib import Path

import numpy as np
from PIL import Image

from icub_objects.errors import UserError
from icub_objects.formats.tables import write_csv
from icub_objects.geometry.boxes import Box

_EVERY = 3


class Recording:
    """Frames go to a hidden folder, which gets its name only when the take is complete."""

    def __init__(self, folder: Path) -> None:
        if folder.exists():
            raise UserError(f"{folder} is already recorded; delete it to record it again")
        self._folder, self._scratch = folder, folder.with_name(f".{folder.name}")
        shutil.rmtree(self._scratch, ignore_errors=True)
        self._scratch.mkdir(parents=True)
        self._frames, self._rows = 0, list[tuple]()

    def offer(self, frame: np.ndarray, box: Box | None) -> None:
        if box and self._frames % _EVERY == 0:
            Image.fromarray(frame).save(self._scratch / f"{self._frames:05}.jpg", quality=95)
            self._rows.append((self._frames, *box))
        self._frames += 1

    def end(self, keep: bool) -> int:
        """The number of frames that were kept."""
        if not (keep and self._rows):
            shutil.rmtree(self._scratch)
            return 0
        write_csv(self._scratch / "boxes.csv", ("frame", "x", "y", "w", "h"), self._rows)
        self._scratch.rename(self._folder)
        return len(self._rows)
