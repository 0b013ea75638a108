"""From an utterance to an intent, with names matched by sound."""

import re
from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz

from icub_objects.speech.settings import ListenerSettings
from icub_objects.speech.utterances import RATE_HZ, whole_utterance
from icub_objects.speech.whisper import Whisper
from icub_objects.teaching.language import Intent, Language, sound_key

# Log odds, in nats, that are added to Whisper's own. A known name leads an ordinary thing by
# little, so that "cap" can be taught beside "cup", and any other word by much.
_COMMAND, _THING, _KNOWN, _MUST_BE_KNOWN = 4.0, 3.5, 6.5, 3.0
_REACH = 10.0
_RESEMBLANCE = 33  # percent of shared letters; the sound decides the rest
_ONE_WORD_S, _BARE_NAME_S = 1.5, 1.85  # the longest, with the silence around them
_LEAST_LIKELIHOOD = -14.0  # below it, the words are Whisper's invention
_ABOUT_KNOWN = ("forget", "rename", "where")


class Heard(NamedTuple):
    text: str
    intent: Intent
    addressed: bool
    """Whether the robot's name was in it."""


def read(text: str, language: Language, known: Collection[str]) -> Heard:
    return Heard(text, language.understand(text, known), language.split(text)[1])


def _with_opening(text: str, start: int, openings: list[str]) -> list[str]:
    """The text with each opening in place of words at `start` that resemble it."""
    words = text[start:].split()
    return [
        text[:start] + " ".join([opening, *words[count:]])
        for opening in openings
        for count in range(1, min(len(words), len(opening.split()) + 2) + 1)
        if fuzz.ratio(sound_key("".join(words[:count])), sound_key(opening)) >= _RESEMBLANCE
    ]


class Recogniser:
    def __init__(self, settings: ListenerSettings) -> None:
        self.language = Language(settings.language)
        self._whisper = Whisper(settings.fetch(), self.language.code)

    def hear_recording(self, samples: np.ndarray, rate_hz: int, known: Collection[str]) -> Heard:
        """Take a whole recording of one sentence, as (frames, channels)."""
        utterance = whole_utterance(samples, rate_hz)
        return Heard("", Intent(), False) if utterance is None else self.hear(utterance, known)

    def hear(self, samples: np.ndarray, known: Collection[str] = ()) -> Heard:
        """Weigh Whisper's transcripts against the same with other names in them."""
        # The robot's name needs a hint to be spelled right, but any hint harms single words.
        context = f"{self.language.robot_name}." if len(samples) > _ONE_WORD_S * RATE_HZ else ""
        hearing = self._whisper.listen(samples, context)
        scored: dict[str, tuple[Heard, float]] = {}

        def add(texts: list[str]) -> list[Heard]:
            """Score new texts, and return all so far, the best first."""
            least = max((score for _, score in scored.values()), default=-np.inf) - _REACH
            # "No." is a likely start of "No. It's a mug", but it cannot be all of it.
            whole = [t for t in texts if " " in t or len(samples) <= _BARE_NAME_S * RATE_HZ]
            texts = [
                t for t in dict.fromkeys(whole if whole or scored else texts) if t not in scored
            ]
            for text, score in zip(texts, hearing.likelihoods(texts, least), strict=True):
                if score > least:
                    scored[text] = read(text, self.language, known), score
            ranked = sorted(scored.values(), key=lambda e: -e[1] - self._prior(e[0], known))
            return [heard for heard, _ in ranked]

        ranked = add([text.rstrip(".!?, ") for text in hearing.transcripts()])
        if not ranked[0].addressed:
            ranked = add(_with_opening(ranked[0].text, 0, [f"{self.language.robot_name},"]))
        core_at = ranked[0].text.find(self.language.split(ranked[0].text)[0])
        ranked = add(_with_opening(ranked[0].text, core_at, self.language.command_openings))
        by_meaning = defaultdict(list)
        for heard in add(self._variants(ranked, known)):
            kind, *names = heard.intent
            # Talk that is no command has many wordings, which must not add up to outvote one.
            meaning = (kind, *map(sound_key, names)) if kind != "none" else heard.text
            by_meaning[meaning].append(heard)

        def odds(same: list[Heard]) -> float:
            evidence = np.logaddexp.reduce([scored[heard.text][1] for heard in same])
            return evidence + self._prior(same[0], known)

        text, (kind, *names), addressed = max(by_meaning.values(), key=odds)[0]
        too_long = (
            kind == "name" and names[0] not in known and len(samples) > _BARE_NAME_S * RATE_HZ
        )
        if too_long or scored[text][1] < _LEAST_LIKELIHOOD:
            return Heard(text, Intent(), False)
        names = [n.lower() if n not in known and self._is_thing(n) else n for n in names]
        return Heard(text, Intent(kind, *names), addressed)

    def _variants(self, ranked: list[Heard], known: Collection[str]) -> list[str]:
        """The likeliest sentence with a name in it, with every name that could stand there."""
        variants = []
        for text, intent, _ in [heard for heard in ranked if heard.intent.name][:1]:
            for slot, name in enumerate(filter(None, intent[1:])):
                letters = r"\W*".join(re.escape(c) for c in name if c.isalnum())
                if not (places := list(re.finditer(letters, text, re.I))):
                    continue
                before, after = text[: places[-1].start()], text[places[-1].end() :]
                adjectives = name.split()[:-1]
                names = [" ".join([*adjectives, thing]) for thing in sorted(self.language.things)]
                for other in known if slot == 0 else ():
                    names += [other, other.lower(), other.capitalize()]
                variants += [f"{before}{other}{after}" for other in names]
        if any(len(heard.text.split()) <= 3 for heard in ranked):
            for words in [*known, *self.language.short_commands]:
                variants += [words, words.capitalize()]
        return list(dict.fromkeys(variants))

    def _is_thing(self, name: str) -> bool:
        return bool(name) and name.lower().split()[-1] in self.language.things

    def _prior(self, heard: Heard, known: Collection[str]) -> float:
        kind, name, new_name = heard.intent
        if kind == "none":
            return 0.0
        if not name:
            return _COMMAND
        odds = _COMMAND * (kind != "name") + _THING * self._is_thing(new_name)
        if name in known:
            return odds + _KNOWN + _MUST_BE_KNOWN * (kind in _ABOUT_KNOWN)
        return odds + _THING * (self._is_thing(name) and kind not in _ABOUT_KNOWN)
