"""speechListener."""

import queue
import time

import numpy as np
import yarp

from icub_objects.errors import UserError
from icub_objects.ports.commands import command
from icub_objects.ports.module import Module, yield_to_frames
from icub_objects.speech.attention import Attention
from icub_objects.speech.recogniser import Heard, Recogniser, read
from icub_objects.speech.settings import ListenerSettings
from icub_objects.speech.utterances import RATE_HZ, Cutter

_BACKLOG = 8  # utterances; obeying one that is older than these would surprise people


class SpeechListener(Module[ListenerSettings]):
    def start(self) -> None:
        self._recogniser = Recogniser(self.settings)
        self._cutter, self._attention = Cutter(), Attention()
        self.resources.callback(delattr, self, "_cutter")  # or soxr reports a leak at the exit
        self._utterances: queue.Queue[tuple[np.ndarray, float]] = queue.Queue()
        self._known: list[str] = []
        self._level_db = -100.0
        self.listen("audio:i", self._on_sound)
        self.listen("text:i", self._on_text)
        self.listen("names:i", self._on_names)
        self.listen("said:i", self._on_said)
        self.repeat(self._transcribe, period_s=0)

    def _on_sound(self, sound: tuple[np.ndarray, int], _: yarp.Stamp) -> None:
        samples, rate_hz = sound
        peak_db = 20 * np.log10(np.abs(samples).max(initial=1e-5))
        self._level_db = max(float(peak_db), self._level_db - 10 * len(samples) / max(rate_hz, 1))
        for utterance in self._cutter.feed(samples, rate_hz, self.settings.pause_s):
            began_s = time.monotonic() - len(utterance) / RATE_HZ
            if self._attention.listens(self.settings, began_s):
                if self._utterances.qsize() >= _BACKLOG:
                    raise UserError("speech comes faster than it is understood; some was dropped")
                self._utterances.put((utterance, began_s))

    def _transcribe(self) -> None:
        try:
            utterance, began_s = self._utterances.get(timeout=0.3)
        except queue.Empty:
            return
        yield_to_frames(5)
        self._consider(self._recogniser.hear(utterance, self._known), began_s)

    def _on_text(self, message: list, _: yarp.Stamp) -> None:
        # A transcription server adds its score; `yarp write` sends each word by itself.
        words = message[:1] if len(message) == 2 and isinstance(message[1], float) else message
        text = " ".join(map(str, words))
        self._consider(read(text, self._recogniser.language, self._known), time.monotonic())

    def _consider(self, heard: Heard, began_s: float) -> None:
        verdict = self._attention.verdict(heard, self.settings, began_s)
        self.send("heard:o", None, lambda: [heard.text, verdict])
        if verdict == "command":
            self.send("intents:o", None, lambda: [*heard.intent, heard.text])

    def _on_names(self, message: list, _: yarp.Stamp) -> None:
        self._known = list(map(str, message))

    def _on_said(self, message: list, _: yarp.Stamp) -> None:
        self._attention.robot_said(" ".join(map(str, message)), time.monotonic())

    def details(self) -> dict[str, object]:
        return {"level_db": self._level_db, "muted": self.settings.muted, "names": len(self._known)}

    @command
    def mute(self) -> list:
        """Ignore the microphone."""
        return self.set("muted", "true")

    @command
    def unmute(self) -> list:
        """Listen again."""
        return self.set("muted", "false")

    @command
    def talk(self) -> list:
        """Push to talk: obey the next command within 10 s, muted or not, named or not."""
        self._attention.push_to_talk(time.monotonic())
        return []
