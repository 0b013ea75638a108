"""What the demo's teacher says."""

import numpy as np

from icub_objects.speech import voice

TAUGHT, UNTAUGHT = ("mug", "ball", "bottle", "book"), "cone"
TABLE_QUESTION = "What do you see?"
QUESTION = "What is this?"

Recordings = dict[str, tuple[np.ndarray, int]]


def teaching_sentences(name: str) -> list[str]:
    """Each is tried if the one before was not understood. The last leaves the name to be typed."""
    return [f"This is a {name}.", f"It is called {name}.", "This is a toy."]


def record(names: list[str]) -> Recordings:
    """Synthesise all that the demo may say about these objects, or about the rendered ones."""
    sentences = [
        QUESTION,
        TABLE_QUESTION,
        *(text for name in names or TAUGHT for text in teaching_sentences(name)),
    ]
    sentences = list(dict.fromkeys(sentences))
    return dict(zip(sentences, voice.synthesise(sentences, voice.VOICES["en"]), strict=True))
