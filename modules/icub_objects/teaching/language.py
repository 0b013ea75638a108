"""A language's phrase file: the sentences that the robot understands, and those it says."""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import yaml
from hassil import Intents, recognize_all

from icub_objects.errors import UserError, suggest
from icub_objects.ports.options import convert

_SHIPPED = Path(__file__).with_name("phrases")
_MAX_SENTENCE_CHARACTERS = 300
_MAX_NAME_WORDS, _MAX_BARE_NAME_WORDS = 4, 2
_SPELLED = re.compile(r"[^\W\d](?:[\s,.-]+[^\W\d])+")


class Intent(NamedTuple):
    kind: str = "none"
    name: str = ""
    new_name: str = ""


class Language:
    """`source` is a shipped language's code, or the path of a phrase file."""

    def __init__(self, source: str = "en") -> None:
        shipped = {path.stem: path for path in _SHIPPED.glob("*.yaml")}
        path = shipped.get(source) or convert("language", source, Path)
        if not path.is_file():
            codes = ", ".join(sorted(shipped))
            raise UserError(f"language must be {codes} or a phrase file, not {source!r}")
        try:
            phrases, keys = _read(path) or {}, {*_read(shipped["en"]), "settings", "skip_words"}
            for key in phrases.keys() - keys:
                raise UserError(f"there is no key {key!r}{suggest(key, keys)}")
            code = phrases["language"] = phrases["language"].strip().lower()
            if code in shipped and path != shipped[code]:
                phrases = _extended(_read(shipped[code]), phrases)
            self._load(phrases)
        except Exception as error:  # YAML, hassil and a missing key each fail in their own way
            cause = " ".join(str(error).split())
            if isinstance(error, KeyError):
                cause = f"{cause} is missing; only a file for {' or '.join(shipped)} may be partial"
            raise UserError(f"the phrase file {path} cannot be used: {cause}") from error

    def _load(self, phrases: dict) -> None:
        self.code: str = phrases["language"]
        self.robot_name: str = phrases["robot_names"][0]
        self.things = set(phrases["things"].split())
        self.short_commands: list[str] = phrases["short_commands"]
        self.command_openings: list[str] = phrases["command_openings"]
        self._quantities = set(phrases["quantities"])
        self._not_in_names = set(phrases["not_in_names"])
        self.replies = _read(_SHIPPED / "en.yaml")["replies"] | phrases["replies"]
        intents = {kind: {"data": [{"sentences": s}]} for kind, s in phrases["intents"].items()}
        lists = {slot: {"wildcard": True} for slot in ("name", "new_name")}
        self._grammar = Intents.from_dict(phrases | {"intents": intents, "lists": lists})
        robot, opener, closer = (
            _any_of(phrases[key]) for key in ("robot_names", "openers", "closers")
        )
        gap = r"[\s,.!?:-]"
        self._opening = re.compile(rf"\s*(?:(?:(?P<robot>{robot})|{opener})(?:{gap}+|$))*", re.I)
        self._closing = re.compile(rf"(?:\s*,\s*{robot}|[\s,]+{closer})*[\s.!?]*$", re.I)
        self.readings("a trial, because hassil reads its templates only when it needs them")

    def split(self, sentence: str) -> tuple[str, bool]:
        """The sentence without greetings, and whether it began with the robot's name.

        The name at the end does not count: "this is our robot, iCub" is said to visitors.
        """
        opening = self._opening.match(sentence := sentence[: _MAX_SENTENCE_CHARACTERS + 1])
        assert opening is not None
        closing = self._closing.search(sentence, opening.end())
        assert closing is not None
        return sentence[opening.end() : closing.start()], bool(opening["robot"])

    def readings(self, sentence: str) -> list[Intent]:
        """What the grammar allows. The reading that leaves least to the names comes first."""
        found = [
            Intent(r.intent.name, **{slot: e.value.strip() for slot, e in r.entities.items()})
            for r in recognize_all(sentence, self._grammar)
        ]
        return sorted(found, key=lambda intent: len(intent.name + intent.new_name))

    def understand(self, sentence: str, known: Collection[str] = ()) -> Intent:
        """What a sentence asks for. A known name comes back as it is spelled in `known`."""
        if len(sentence) > _MAX_SENTENCE_CHARACTERS:
            return Intent()
        core, _ = self.split(unicodedata.normalize("NFC", sentence))
        spellings = {sound_key(name): name for name in known}
        readings = self.readings(core)
        if not readings:
            readings = [
                Intent("spell" if _SPELLED.fullmatch(core) and len(core) > 4 else "name", core)
            ]
        # "Rename the map to Rome to atlas" splits where the first name is a known one.
        readings.sort(key=lambda r: bool(r.name) and sound_key(r.name) not in spellings)
        for kind, name, new_name in readings:
            if kind == "spell":
                return Intent("correct", sound_key(name)) if sound_key(name) else Intent()
            most_words = _MAX_BARE_NAME_WORDS if kind == "name" else _MAX_NAME_WORDS
            plain_word = kind == "teach_bare" and name.islower() and name not in self.things
            counted = kind == "name" and name.lower().partition(" ")[0] in self._quantities
            if sound_key(name) in spellings:
                name = spellings[sound_key(name)]
            elif (
                plain_word
                or counted
                or ((name or kind == "name") and not self._is_name(name, most_words))
            ):
                continue
            if not new_name or self._is_name(new_name, _MAX_NAME_WORDS):
                return Intent(kind.removesuffix("_bare"), name, new_name)
        return Intent()

    def _is_name(self, text: str, most_words: int) -> bool:
        words = [word.strip(",.!?") for word in text.lower().replace("\u2019", "'").split()]
        return (
            len(words) <= most_words
            and self._not_in_names.isdisjoint(words)
            and bool(sound_key(text))
        )

    def reply(self, key: str, **values: object) -> str:
        return self.replies[key].format(**values)


@lru_cache(2**14)  # each candidate transcript is held against every known name
def sound_key(text: str) -> str:
    """What is left of a text when it is spoken: "Tea-pot" and "teapot" have the same."""
    return "".join(c for c in text.casefold() if unicodedata.category(c)[0] in "LNMS")


def speakable(sentence: str) -> str:
    """Only letters, digits and plain punctuation, because iSpeak pastes its input into a shell."""
    kept = (c if unicodedata.category(c)[0] in "LNM" or c in ",.?'" else " " for c in sentence)
    return " ".join("".join(kept).split())


def _read(path: Path) -> dict:
    # Every value as text, or YAML would read the words yes and no as booleans.
    return yaml.load(path.read_bytes(), yaml.CBaseLoader)


def _extended(base: dict, extra: dict) -> dict:
    """Lists and `things` grow; other texts are replaced."""
    merged = dict(base)
    for key, value in extra.items():
        if isinstance(base.get(key), dict):
            value = _extended(base[key], value)
        elif isinstance(base.get(key), list):
            value = base[key] + value
        merged[key] = f"{base[key]} {value}" if key == "things" else value
    return merged


def _any_of(phrases: list[str]) -> str:
    patterns = (r"[\s,.-]+".join(map(re.escape, p.split())) for p in sorted(phrases, key=len)[::-1])
    return f"(?:{'|'.join(patterns)})"
