"""gazeFollower's settings and ports."""

from dataclasses import dataclass

from icub_objects.ports.body import BODY_PORTS, BodySettings
from icub_objects.ports.options import option
from icub_objects.ports.spec import ModuleSpec, Port


@dataclass(frozen=True)
class GazeSettings(BodySettings):
    mode: str = option(
        "off",
        "off leaves the head alone, still obeys `look`, follow also tracks the shown object.",
        choices=("off", "still", "follow"),
    )
    speed_deg_s: float = option(40.0, "The fastest that the head turns.", within=(2, 90), live=True)
    focal_widths: float = option(
        0.75, "The camera's focal length, in widths of its picture.", within=(0.3, 4), live=True
    )


MODULE = ModuleSpec(
    "gazeFollower",
    "Keeps the shown object in view, and looks where it is told to.",
    GazeSettings,
    (
        Port("target:i", "Bottle", "The segmenter's target:o."),
        *BODY_PORTS,
        Port("gaze:rpc", "Bottle", "To iKinGazeCtrl's rpc. While connected, that moves the head."),
        Port("xd:o", "Bottle", "To iKinGazeCtrl's xd:i."),
        Port("board:rpc", "Bottle", "To the head's rpc:i, for when iKinGazeCtrl is not running."),
    ),
    "icub_objects.gaze.module:GazeFollower",
    needs=(("target:i",), ("head:i",)),
)
