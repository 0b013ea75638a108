"""Deciding which of the things that were heard are meant for the robot."""

import math
import re
from collections import deque

from rapidfuzz import fuzz, utils

from icub_objects.speech.recogniser import Heard
from icub_objects.speech.settings import ListenerSettings

_CHARACTERS_A_SECOND = 13  # of a synthesiser; iSpeak does not say when it has finished
_ECHO_S = 60.0  # iSpeak queues sentences, and players buffer for seconds
_TALK_S = 10.0


class Attention:
    """Times are in seconds on any one clock."""

    def __init__(self) -> None:
        self._said: deque[tuple[float, str]] = deque(maxlen=30)
        self._quiet_at = self._called_at = self._talk_at = -math.inf

    def robot_said(self, sentence: str, now_s: float) -> None:
        self._said.append((now_s, utils.default_process(sentence)))
        self._quiet_at = max(self._quiet_at, now_s) + len(sentence) / _CHARACTERS_A_SECOND

    def push_to_talk(self, now_s: float) -> None:
        self._talk_at = now_s

    def listens(self, settings: ListenerSettings, began_s: float) -> bool:
        return not settings.muted or self._is_invited(began_s)

    def verdict(self, heard: Heard, settings: ListenerSettings, began_s: float) -> str:
        """Whether to obey: "command", or the reason why not."""
        if self._is_echo(heard, began_s):
            return "own voice"
        invited = self._is_invited(began_s)
        if heard.intent.kind == "none":
            if heard.addressed and len(re.findall(r"\w+", heard.text)) <= 3:  # "Hey iCub", a pause
                self._called_at = began_s + 1
            return "no command"
        attending = began_s - max(self._quiet_at, self._called_at) < settings.attention_s
        if settings.wake_word and not (heard.addressed or invited or attending):
            return "not addressed"
        self._talk_at = -math.inf
        return "command"

    def _is_invited(self, began_s: float) -> bool:
        return began_s - self._talk_at < _TALK_S

    def _is_echo(self, heard: Heard, began_s: float) -> bool:
        text = utils.default_process(heard.text)
        recent = [said for at_s, said in list(self._said) if began_s - at_s < _ECHO_S]
        if heard.addressed:  # the robot never says its own name
            return False
        # No reply reads as a command, so a command that only resembles one is a person's, as when
        # "rename the mug" follows "I recognise the mug". A bare name is another matter.
        least = 80 if heard.intent.kind in ("none", "name") else 92
        one_word = len(text.split()) == 1
        return any(
            began_s < self._quiet_at and heard.intent.kind == "name" and text in said.split()
            if one_word
            else fuzz.partial_ratio(text, said) >= least
            for said in recent
        )
