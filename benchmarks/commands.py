"""Synthesised commands with their intents, in real noise."""

import hashlib
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soxr
from platformdirs import user_cache_path

from icub_objects.formats.sound import read_sound
from icub_objects.speech import voice
from icub_objects.speech.utterances import RATE_HZ
from icub_objects.teaching.language import Intent

TUNING_VOICES = ("en_US-ljspeech-medium", "en_US-john-medium")
HELD_BACK_VOICE = "en_GB-cori-high"
TUNING_NAMES = (
    "mug,red mug,phone,sponge,ball,bottle,book,cap,cup,banana,hammer,green box,toy car,wallet,"
    "stapler,rubber duck,coaster,multimeter,Bob,water bottle,lemon,pen,sock,harmonica"
)
HELD_BACK_NAMES = (
    "teapot,blue cube,screwdriver,candle,glove,plate,yellow sponge,remote,pear,comb,tennis ball,"
    "notebook,fork,teddy bear,spatula,paper cup,compass,thermos,joystick,Alice,corkscrew,trophy,"
    "sandal,light bulb"
)

_TEMPLATES = {
    "teach": ("This is {a} {0}.", "That's my {0}.", "It's called {0}.", "Look, here is the {0}."),
    "correct": ("No, it's {a} {0}.", "No, this is the {0}."),
    "forget": ("Forget the {0}.", "Please forget about the {0}."),
    "rename": ("Rename the {0} to {1}.",),
    "where": ("Where is the {0}?",),
    "what": ("What is this?", "What am I holding?", "Do you know what this is?"),
    "list": ("What do you know?",),
    "see": ("What do you see?",),
    "forget_all": ("Forget everything.",),
    "undo": ("Undo that.",),
    "stop": ("Stop.",),
    "yes": ("Yes.",),
}


class Command(NamedTuple):
    sentence: str
    intent: Intent
    known: list[str]
    voice: str
    samples: np.ndarray | None = None


def commands(
    count: int, voices: tuple[str, ...], names: str, noise: Path, seed: int
) -> list[Command]:
    """Ten names are known each time. Three lessons in four are on a name that is not."""
    rng = np.random.default_rng(seed)
    templates = [(kind, text) for kind, texts in _TEMPLATES.items() for text in texts]
    chances = np.array([2 if "{0}" in text else 1 for _, text in templates])
    made = []
    for index in range(count):
        kind, text = templates[rng.choice(len(templates), p=chances / chances.sum())]
        *known, new = rng.choice(names.split(","), 11, replace=False).tolist()
        name = new if kind in ("teach", "correct") and rng.random() < 0.75 else known[0]
        sentence = text.format(name, new, a="an" if name[0] in "aeiouA" else "a")
        sentence = f"Eye cub, {sentence}" if rng.random() < 0.3 else sentence
        intent = Intent(kind, name * ("{0}" in text), new * ("{1}" in text))
        made.append(Command(sentence, intent, sorted(known), voices[index % len(voices)]))
    noises = [read_sound(path)[0][:, 0] for path in sorted(noise.glob("*.wav"))]
    mixed = []
    for speaker in voices:
        own = [command for command in made if command.voice == speaker]
        for command, speech in zip(own, _spoken([c.sentence for c in own], speaker), strict=True):
            padded = np.pad(speech, RATE_HZ // 2)
            din = noises[rng.integers(len(noises))]
            din = din[rng.integers(len(din) - len(padded)) :][: len(padded)]
            ten_db_down = speech.std() / din.std() / 10**0.5
            mixed.append(command._replace(samples=0.4 * (padded + ten_db_down * din)[:, None]))
    return mixed


def _spoken(sentences: list[str], speaker: str) -> list[np.ndarray]:
    digest = hashlib.sha256(repr((sentences, speaker)).encode()).hexdigest()[:16]
    cache = user_cache_path("icub-objects") / f"benchmark-{digest}.npz"
    if not cache.exists():
        sounds = voice.synthesise(sentences, speaker)
        np.savez(cache, *(soxr.resample(samples[:, 0], rate, RATE_HZ) for samples, rate in sounds))
    return list(np.load(cache).values())
