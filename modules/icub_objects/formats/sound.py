"""Reading sound files."""

from pathlib import Path

import numpy as np
import soundfile

from icub_objects.errors import UserError

LONGEST_FILE_S = 120


def read_sound(path: Path) -> tuple[np.ndarray, int]:
    """(frames, channels) float32 from -1 to 1, and the rate in Hz."""
    try:
        with path.open("rb") as raw, soundfile.SoundFile(raw) as file:
            if file.frames > LONGEST_FILE_S * file.samplerate:
                raise UserError(
                    f"{path} is longer than {LONGEST_FILE_S} s; give one command a file"
                )
            return file.read(dtype="float32", always_2d=True), file.samplerate
    except soundfile.LibsndfileError as error:
        raise UserError(f"{path} cannot be read as sound: {error.error_string}") from error
