"""Finding the object in a still picture, which has no motion or depth to give it away."""

from pathlib import Path

import cv2
import numpy as np

from icub_objects.features.settings import ExtractorSettings
from icub_objects.geometry.views import MASK_PX
from icub_objects.networks.runtime import Network

BACKBONE = ExtractorSettings("mobilenetv3_large_100.ra_in1k", 160)
"""What the decoder was trained on, whichever network describes the object afterwards."""


class Outliner:
    def __init__(self) -> None:
        self._backbone = Network(BACKBONE.fetch())
        self._decoder = Network(Path(__file__).with_name("outline.onnx"))

    def __call__(self, picture: np.ndarray) -> tuple[np.ndarray, list[np.ndarray]]:
        """A mask from 0 to 1 of the thing in the middle, without the hand; and the feature maps."""
        maps = self._backbone(cv2.resize(picture, (BACKBONE.side_px,) * 2)[None])
        logits = cv2.resize(self._decoder(*maps)[0][0], (MASK_PX, MASK_PX))
        return 1 / (1 + np.exp(-logits.clip(-20, 20))), maps
