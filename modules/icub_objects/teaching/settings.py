"""objectTeacher's settings and ports."""

from dataclasses import dataclass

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


MODULE = ModuleSpec(
    "objectTeacher",
    "Runs the lessons and answers questions.",
    TeacherSettings,
    (
        Port("intents:i", "Bottle", "The listener's intents:o.", lossless=True),
        Port("text:o", "Bottle", "Each sentence that the robot says.", lossless=True),
        Port("speech:o", "Bottle", "The same for iSpeak, made safe for a shell.", lossless=True),
        Port("names:o", "Bottle", "The known names, for the listener."),
        Port("segmenter:rpc", "Bottle", "To the segmenter's rpc."),
        Port("classifier:rpc", "Bottle", "To the classifier's rpc."),
    ),
    "icub_objects.teaching.module:ObjectTeacher",
)
