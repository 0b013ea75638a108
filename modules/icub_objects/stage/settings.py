"""Settings and ports of stageCamera and replayCamera."""

from dataclasses import dataclass
from pathlib import Path

from icub_objects.ports.options import Settings, option
from icub_objects.ports.spec import ModuleSpec, Port


@dataclass(frozen=True)
class CameraSettings(Settings):
    rate_hz: float = option(33.0, "Frames a second.", within=(0.5, 200), live=True)


@dataclass(frozen=True)
class StageSettings(CameraSettings):
    width_px: int = option(320, "Width of the picture.", within=(64, 1920))
    height_px: int = option(240, "Height of the picture.", within=(48, 1080))
    pace: float = option(
        1.0, "How fast the hand moves; 0 holds it still.", within=(0, 5), live=True
    )
    sway: float = option(1.0, "How far to the sides the hand goes.", within=(0, 5), live=True)
    seed: int = option(0, "Chooses the clutter and the movements.", within=(0, 2**31 - 1))


@dataclass(frozen=True)
class ReplaySettings(CameraSettings):
    clip: Path | None = option(None, "A video, a folder of frames or a yarpdatadumper folder.")
    loop: bool = option(True, "Start the clip again when it ends.", live=True)


STAGE = ModuleSpec(
    "stageCamera",
    "Renders a hand that shows objects before cluttered shelves, and a table.",
    StageSettings,
    (
        Port("img:o", "ImageRgb", "The rendered frames."),
        Port(
            "labels:o", "ImageMono", "The truth: 1 room, 2 shown thing, 3 arm, from 4 the table's."
        ),
        Port("head:i", "Bottle", "A head's state:o, whose neck pitch and yaw turn the camera."),
        Port("depth:o", "ImageFloat", "Their depth in metres, while the table is set."),
    ),
    "icub_objects.stage.module:StageCamera",
)

REPLAY = ModuleSpec(
    "replayCamera",
    "Plays a recording as a camera.",
    ReplaySettings,
    (Port("img:o", "ImageRgb", "The clip's frames, and plain grey ones between clips."),),
    "icub_objects.stage.module:ReplayCamera",
)
