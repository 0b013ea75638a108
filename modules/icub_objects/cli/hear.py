"""Understanding recorded commands."""

import json
from pathlib import Path

from icub_objects.speech.settings import ListenerSettings


def hear(
    *wav: Path,
    known: str = "",
    language: str = ListenerSettings.language,
    model: str = ListenerSettings.model,
) -> None:
    """Print a JSON line for each file, with its text, intent, name and new_name.

    Args:
        wav: Sound files, each with one sentence.
        known: The names that the robot knows, separated by commas.
        language: en, it, or a phrase file.
        model: A multilingual Whisper model's name, or its folder.
    """
    from icub_objects.errors import UserError
    from icub_objects.formats.sound import read_sound
    from icub_objects.networks.pool import side_by_side
    from icub_objects.speech.recogniser import Recogniser

    if not wav:
        raise UserError("give at least one sound file")
    names = [name.strip() for name in known.split(",") if name.strip()]
    recogniser = Recogniser(ListenerSettings(model, language))
    heard = side_by_side(lambda path: recogniser.hear_recording(*read_sound(path), names), wav)
    for path, (text, (intent, name, new_name), _) in zip(wav, heard, strict=True):
        line = {
            "file": str(path),
            "text": text,
            "intent": intent,
            "name": name,
            "new_name": new_name,
        }
        print(json.dumps(line), flush=True)
