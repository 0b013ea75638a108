"""A language's phrase file: the sentences that the robot understands, and those it says."""

from pathlib import Path
from typing import NamedTuple

import yaml
from hassil import Intents, recognize_all

_MAX_SENTENCE_CHARACTERS = 300


class Intent(NamedTuple):
    kind: str
    name: str = ""
    new_name: str = ""


class Language:
    def __init__(self, code: str = "en") -> None:
        path = Path(__file__).with_name("phrases") / f"{code}.yaml"
        phrases = yaml.safe_load(path.read_text(encoding="utf-8-sig"))
        self._replies = phrases["replies"]
        intents = {kind: {"data": [{"sentences": s}]} for kind, s in phrases["intents"].items()}
        lists = {slot: {"wildcard": True} for slot in ("name", "new_name")}
        self._grammar = Intents.from_dict(phrases | {"intents": intents, "lists": lists})

    def readings(self, sentence: str) -> list[Intent]:
        """What the sentence can mean. The reading that leaves least to the names comes first."""
        if len(sentence) > _MAX_SENTENCE_CHARACTERS:
            return []
        found = [
            Intent(r.intent.name, **{slot: e.value.strip() for slot, e in r.entities.items()})
            for r in recognize_all(sentence, self._grammar)
        ]
        return sorted(found, key=lambda intent: len(intent.name + intent.new_name))

    def reply(self, key: str, **names: str) -> str:
        return self._replies[key].format(**names)
