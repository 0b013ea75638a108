"""Talking about what is on the table."""

import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress

from icub_objects.errors import UserError
from icub_objects.teaching.language import Language

type Call = Callable[..., list]


class Table:
    def __init__(self, scene: Call, gaze: Call, language: Language) -> None:
        self._scene, self._gaze, self._words = scene, gaze, language.reply

    def things(self) -> list[dict]:
        """None at all if no sceneKeeper runs."""
        with suppress(UserError):
            return [dict(entries) for entries in self._scene("objects")]
        return []

    def describe(self) -> str:
        """Such as "I see a mug, a banana and one thing I don't know", or "" if it sees nothing."""
        counts = Counter(thing["name"] for thing in self.things() if thing["seen"])
        unknown, items = counts.pop("", 0), []
        for name, count in counts.items():
            key = "several" if count > 1 else "one_vowel" if name[0].lower() in "aeiou" else "one"
            items.append(self._words(key, name=name, count=count))
        if unknown:
            items.append(
                self._words("one_unknown" if unknown == 1 else "several_unknown", count=unknown)
            )
        if len(items) > 1:
            items = [self._words("and", first=", ".join(items[:-1]), last=items[-1])]
        return self._words("see", things=items[0]) if items else ""

    def look_at(self, thing: dict) -> bool:
        """Whether the head could be turned there."""
        with suppress(UserError):
            if thing["frame"] == "root":
                self._gaze("look", *thing["centre_m"])
                return True
        return False

    def point_out(self, name: str) -> str:
        """Look at a thing and say so; "" if it is not known to be on the table."""
        things = [thing for thing in self.things() if thing["name"] == name]
        if not things:
            return ""
        thing = max(things, key=lambda thing: thing["stamp_s"])
        looking = self.look_at(thing)
        if thing["seen"]:
            return self._words("looking_at" if looking else "on_table", name=name)
        return self._words("last_seen", name=name) if looking else ""

    def next_unknown(self, passed: set[int]) -> dict | None:
        """Turn to an unknown thing whose id is not among those passed."""
        for thing in self.things():
            if not thing["name"] and thing["id"] not in passed and (thing["seen"] or passed):
                if self.look_at(thing):
                    time.sleep(1)  # so that the person sees which one is meant before the question
                return thing
        return None

    def views(self, thing_id: int) -> list:
        return self._scene("views", thing_id)[0]
