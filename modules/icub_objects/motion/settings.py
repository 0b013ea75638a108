"""motionSegmenter's settings and ports."""

from dataclasses import dataclass

from icub_objects.ports.options import Settings, option
from icub_objects.ports.spec import ModuleSpec, Port


@dataclass(frozen=True)
class SegmenterSettings(Settings):
    source: str = option(
        "motion",
        "Where the box comes from: motion, or port for box:i.",
        choices=("motion", "port"),
        live=True,
    )
    box_share: float = option(
        0.4,
        "Side of the box around a point from box:i, as a share of the picture's height.",
        within=(0.02, 1),
        live=True,
    )


MODULE = ModuleSpec(
    "motionSegmenter",
    "Finds the object that a person moves in front of the camera.",
    SegmenterSettings,
    (
        Port("img:i", "ImageRgb", "The camera."),
        Port("box:i", "Bottle", "With source port: ((tlx tly brx bry)), ((x y size)) or (x y)."),
        Port("views:o", "Bottle", "Each frame's views: track, box, crop and mask."),
        Port("crop:o", "ImageRgb", "A square around the object, while there is one."),
        Port("mask:o", "ImageMono", "The whole frame, 255 on the object."),
        Port("box:o", "Bottle", "The tight box, ((tlx tly brx bry)), or nothing in the list."),
        Port("target:o", "Bottle", "(x y): a moving object's place from the middle, in widths."),
        Port("blobs:o", "Bottle", "((x y size)) as motionCUT gives it, while there is an object."),
    ),
    "icub_objects.motion.module:MotionSegmenter",
    needs=(("img:i",),),
)
