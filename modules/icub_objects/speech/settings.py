"""speechListener's settings and ports."""

from dataclasses import dataclass
from pathlib import Path

from icub_objects.ports.options import Settings, option
from icub_objects.ports.spec import ModuleSpec, Port
from icub_objects.teaching.settings import LANGUAGE_HELP


@dataclass(frozen=True)
class ListenerSettings(Settings):
    model: str = option(
        "openai/whisper-base", "A multilingual Whisper model's name, or its folder."
    )
    language: str = option("en", LANGUAGE_HELP)
    wake_word: bool = option(
        True, "Need the robot's name before a command, unless it has just spoken.", live=True
    )
    attention_s: float = option(
        6.0, "How long after it has spoken the robot needs no name.", within=(0, 60), live=True
    )
    muted: bool = option(False, "Ignore the microphone, except after `talk`.", live=True)
    pause_s: float = option(0.35, "The silence that ends an utterance.", within=(0.1, 2), live=True)

    def fetch(self) -> Path:
        """The model's folder, which is downloaded and exported on first use."""
        from icub_objects.networks.cache import cached_export  # slow enough to delay `--help`

        return cached_export("icub_objects.speech.export", self.model)


MODULE = ModuleSpec(
    "speechListener",
    "Finds commands in a microphone's sound.",
    ListenerSettings,
    (
        Port("audio:i", "Sound", "The recorder's audio:o, at any rate.", lossless=True),
        Port("text:i", "Bottle", "Sentences from a keyboard or another recogniser.", lossless=True),
        Port("names:i", "Bottle", "The teacher's names:o."),
        Port("said:i", "Bottle", "The teacher's text:o, to know its own voice.", lossless=True),
        Port("intents:o", "Bottle", "intent name new_name text, for each command.", lossless=True),
        Port("heard:o", "Bottle", "text verdict, for all that was heard.", lossless=True),
    ),
    "icub_objects.speech.module:SpeechListener",
    needs=(("audio:i",),),
)
