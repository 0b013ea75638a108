"""rlsClassifier's settings and ports."""

import re
from dataclasses import dataclass
from pathlib import Path

from icub_objects.errors import UserError
from icub_objects.ports.options import Settings, option
from icub_objects.ports.spec import ModuleSpec, Port


@dataclass(frozen=True)
class ClassifierSettings(Settings):
    memory: Path | None = option(
        None, "The memory's folder. Default: memory/PLATFORM in the user's YARP context."
    )
    platform: str = option("default", "Which of the user's memories to open, if none is given.")
    visitor: bool = option(False, "At the end, throw away all changes to the memory.")
    window_frames: int = option(15, "Frames that vote on an answer.", within=(1, 100), live=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not re.fullmatch(r"\w[\w.-]*", self.platform):
            raise UserError(f"platform must be one word, such as icub, not {self.platform!r}")


MODULE = ModuleSpec(
    "rlsClassifier",
    "Learns objects by incremental regularised least squares, names them, and owns the memory.",
    ClassifierSettings,
    (
        Port("views:i", "Bottle", "The extractor's views."),
        Port("views:o", "Bottle", "The same views, each with its answer."),
        Port("answers:o", "Bottle", '((name familiarity (tlx tly brx bry)) ...); unknown is "".'),
        Port("table:i", "Bottle", "The extractor's table:o."),
        Port("table:o", "Bottle", "The same views, each with its answer."),
        Port("extractor:rpc", "Bottle", "To the extractor's rpc, to vary and re-learn pictures."),
        Port("features:i", "Bottle", "Instead of views: bare vectors, as caffeCoder sends them."),
        Port("scores:o", "Bottle", "((name score) ...) for each frame, as linearClassifier's."),
        Port("classification:o", "Bottle", "The name, or ?, as linearClassifier's."),
    ),
    "icub_objects.learning.module:RlsClassifier",
    needs=(("views:i", "features:i"),),
)
