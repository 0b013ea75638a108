"""Speech synthesis by Piper, which is under the GPL and so only ever runs as its own process."""

import importlib.util
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np

from icub_objects.errors import UserError
from icub_objects.formats.sound import read_sound
from icub_objects.networks.cache import cached_export, exporter_main
from icub_objects.teaching.language import speakable

VOICES = {"en": "en_US-ljspeech-medium", "it": "it_IT-paola-medium"}


def installed() -> bool:
    return importlib.util.find_spec("piper") is not None


def fetch(voice: str) -> Path:
    """The file of one of rhasspy/piper-voices, which is downloaded on first use."""
    return cached_export("icub_objects.speech.voice", voice) / "voice.onnx"


def synthesise(sentences: Sequence[str], voice: str) -> list[tuple[np.ndarray, int]]:
    """Each sentence's samples and their rate. The same sentence always sounds the same."""
    if not installed():
        raise UserError("speech synthesis needs Piper: install this package with its voice extra")
    with tempfile.TemporaryDirectory() as folder:
        steady = ["--noise-scale", "0", "--noise-w-scale", "0"]
        command = [*_piper(voice), *steady, "--output-dir", folder]
        text = "\n".join(map(speakable, sentences)).encode()
        subprocess.run(command, input=text, capture_output=True, check=True)
        return [read_sound(p) for p in sorted(Path(folder).iterdir(), key=lambda p: int(p.stem))]


def can_play() -> bool:
    return installed() and shutil.which("ffplay") is not None


@contextmanager
def loudspeaker(voice: str) -> Iterator[Callable[[str], None]]:
    """Gives a function that speaks a sentence aloud, without waiting for it."""
    quiet = subprocess.DEVNULL
    command = ["nice", *_piper(voice)]
    piper = subprocess.Popen(command, 0, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet)

    def speak(sentence: str) -> None:
        assert piper.stdin is not None
        # Piper makes a line's sound all at once: for a list of forty, in 3 s and 1 GB.
        clauses = speakable(sentence).replace(", ", ",\n")
        with suppress(BrokenPipeError):  # no sound card; the sentence is printed all the same
            piper.stdin.write(f"{clauses}\n".encode())

    try:
        yield speak
    finally:
        piper.kill()
        piper.wait()


def _piper(voice: str) -> list[str]:
    return [sys.executable, "-X", "utf8", "-m", "piper", "--model", str(fetch(voice))]


def _download(folder: Path, voice: str) -> None:
    from huggingface_hub import hf_hub_download

    locale, speaker, quality = voice.split("-")
    for suffix in (".onnx", ".onnx.json"):
        remote = f"{locale[:2]}/{locale}/{speaker}/{quality}/{voice}{suffix}"
        shutil.copyfile(hf_hub_download("rhasspy/piper-voices", remote), folder / f"voice{suffix}")


if __name__ == "__main__":
    exporter_main(_download)
