"""objectViewer's settings and ports."""

from dataclasses import dataclass

from icub_objects.ports.options import Settings, option
from icub_objects.ports.spec import ModuleSpec, Port


@dataclass(frozen=True)
class ViewerSettings(Settings):
    caption_s: float = option(4.0, "How long a sentence stays up.", within=(0, 60), live=True)


MODULE = ModuleSpec(
    "objectViewer",
    "Draws box, name, confidence and lesson progress on the camera's picture.",
    ViewerSettings,
    (
        Port("img:i", "ImageRgb", "The camera."),
        Port("views:i", "Bottle", "The classifier's views."),
        Port("speech:i", "Bottle", "What the robot says, shown as a caption.", lossless=True),
        Port("img:o", "ImageRgb", "The annotated picture, for yarpview."),
    ),
    "icub_objects.viewer.module:ObjectViewer",
)
