"""stereoDepth's settings and ports."""

from dataclasses import dataclass
from pathlib import Path

from icub_objects.ports.body import BODY_PORTS, BodySettings
from icub_objects.ports.options import option
from icub_objects.ports.spec import ModuleSpec, Port


@dataclass(frozen=True)
class StereoSettings(BodySettings):
    calibration: Path | None = option(
        None, "Default: icubEyes.ini in the context cameraCalibration, or iCub_SIM's own values."
    )
    raw: bool = option(False, "The pictures are not yet undistorted by camCalib.", live=True)
    max_rate_hz: float = option(8.0, "Most pairs to match a second.", within=(0.1, 60), live=True)


MODULE = ModuleSpec(
    "stereoDepth",
    "Computes depth from the two eyes and the head's encoders.",
    StereoSettings,
    (
        Port("left:i", "ImageRgb", "The left eye."),
        Port("right:i", "ImageRgb", "The right eye."),
        *BODY_PORTS,
        Port("depth:o", "ImageFloat", "Metres along the left eye's axis; 0 is no reading."),
        Port("img:o", "ImageRgb", "The undistorted left picture, on the same pixels."),
    ),
    "icub_objects.stereo.module:StereoDepth",
    needs=(("left:i",), ("right:i",), ("head:i",)),
)
