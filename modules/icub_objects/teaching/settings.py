"""objectTeacher's settings and ports."""

from dataclasses import dataclass
from pathlib import Path

from icub_objects.ports.options import Settings, option
from icub_objects.ports.spec import ModuleSpec, Port

LONGEST_LESSON_S = 120
LANGUAGE_HELP = "en, it, or the path of a phrase file."


@dataclass(frozen=True)
class TeacherSettings(Settings):
    language: str = option("en", LANGUAGE_HELP)
    lesson_views: int = option(30, "Different views that end a lesson.", within=(3, 200), live=True)
    lesson_limit_s: float = option(
        20.0, "Time after which a lesson ends anyway.", within=(1, LONGEST_LESSON_S), live=True
    )
    holder: str = option(
        "human",
        "Who holds the object; robot needs actionsRenderingEngine.",
        choices=("human", "robot"),
        live=True,
    )
    hand_share: float = option(
        0.67,
        "Side of the crop at the robot's hand, in picture heights.",
        within=(0.02, 1),
        live=True,
    )
    dataset: Path | None = option(
        None, "Where `record` writes, on the segmenter's machine.", live=True
    )
    record_s: float = option(20.0, "Length of a take.", within=(1, LONGEST_LESSON_S), live=True)


MODULE = ModuleSpec(
    "objectTeacher",
    "Runs the lessons and answers questions.",
    TeacherSettings,
    (
        Port("intents:i", "Bottle", "The listener's intents:o.", lossless=True),
        Port("sentences:i", "Bottle", "Typed sentences; the replies go to text:o.", lossless=True),
        Port("text:o", "Bottle", "Each sentence that the robot says.", lossless=True),
        Port("speech:o", "Bottle", "The same for iSpeak, made safe for a shell.", lossless=True),
        Port("names:o", "Bottle", "The known names, for the listener."),
        Port("segmenter:rpc", "Bottle", "To the segmenter's rpc."),
        Port("classifier:rpc", "Bottle", "To the classifier's rpc."),
        Port("scene:rpc", "Bottle", "To sceneKeeper's rpc. Optional, as are all below."),
        Port("gaze:rpc", "Bottle", "To gazeFollower's rpc."),
        Port("human:io", "Bottle", "Takes onthefly-recognition's commands."),
        Port("are/cmd:io", "Bottle", "To actionsRenderingEngine's cmd:io.", client=True),
        Port("are/get:io", "Bottle", "To its get:io.", client=True),
        Port("are/hand:io", "Bottle", "To its get:io too, to locate the hand.", client=True),
        Port("box:o", "Bottle", "Where the robot's hand is, for the segmenter's box:i."),
    ),
    "icub_objects.teaching.module:ObjectTeacher",
)
