"""objectViewer's settings and ports."""

from dataclasses import dataclass

from icub_objects.ports.options import Settings, option
from icub_objects.ports.spec import ModuleSpec, Port


@dataclass(frozen=True)
class ViewerSettings(Settings):
    caption_s: float = option(4.0, "How long a sentence stays up.", within=(0, 60), live=True)
    host: str = option("127.0.0.1", "Where the page listens; 0.0.0.0 opens it to the network.")
    http_port: int = option(8731, "The page's port; a free one if it is taken.", within=(0, 65535))
    token: str = option("", "What the page's address must carry. Default: random, beyond loopback.")


MODULE = ModuleSpec(
    "objectViewer",
    "Shows what the robot sees and knows, in yarpview and on a web page.",
    ViewerSettings,
    (
        Port("img:i", "ImageRgb", "The camera."),
        Port("views:i", "Bottle", "The classifier's views."),
        Port("speech:i", "Bottle", "What the robot says, shown as a caption.", lossless=True),
        Port("heard:i", "Bottle", "The listener's heard:o.", lossless=True),
        Port("table:i", "Bottle", "sceneKeeper's objects:o."),
        Port("sentences:o", "Bottle", "What is typed on the page, for the teacher.", lossless=True),
        Port("teacher:rpc", "Bottle", "To the teacher's rpc."),
        Port("classifier:rpc", "Bottle", "To the classifier's rpc."),
        Port("listener:rpc", "Bottle", "To the listener's rpc."),
        Port("img:o", "ImageRgb", "The annotated picture, for yarpview."),
    ),
    "icub_objects.viewer.module:ObjectViewer",
    needs=(("img:i",), ("views:i",)),
)
