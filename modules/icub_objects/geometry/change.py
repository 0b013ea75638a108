"""Telling whether a camera shows anything new, so that a still scene costs nothing."""

import cv2
import numpy as np

_BLOCKS = 40, 30


class Change:
    """Compares pictures, block by block, with the last ones that were taken as new."""

    def __init__(self) -> None:
        self._last: list[np.ndarray] = []

    def is_new(self, colour: np.ndarray | None, depth_m: np.ndarray | None = None) -> bool:
        """Blocks are scaled so that 1 is more than a sensor's noise."""
        blocks = []
        if colour is not None:
            blocks.append(cv2.resize(colour, _BLOCKS, interpolation=cv2.INTER_AREA) / 14)
        if depth_m is not None:
            sample = cv2.resize(depth_m, (4 * _BLOCKS[0], 4 * _BLOCKS[1]), interpolation=0)
            cells = np.nan_to_num(sample, posinf=0).reshape(_BLOCKS[1], 4, _BLOCKS[0], 4)
            middle = np.sort(cells.swapaxes(1, 2).reshape(*_BLOCKS[::-1], 16))[..., 8]
            blocks.append(1 / middle.clip(0.1) / 0.02)
        same = [b.shape for b in blocks] == [b.shape for b in self._last] and all(
            (abs(now - before) > 1).sum() < 3
            for now, before in zip(blocks, self._last, strict=True)
        )
        if not same:
            self._last = blocks
        return not same
