"""Acting on intents, with the robot's open question as their context."""

import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from icub_objects.errors import UserError
from icub_objects.teaching.language import Intent, Language, sound_key
from icub_objects.teaching.settings import TeacherSettings
from icub_objects.teaching.table import Table
from icub_objects.teaching.teacher import Reply, Teacher

_QUESTION_S = 20.0


class Question(NamedTuple):
    """What the robot waits for: a yes that runs `on_yes`, or a name in one of these intents."""

    on_yes: Callable[[], Reply] | None = None
    name_in: tuple[str, ...] = ()
    asked_at: float = -_QUESTION_S
    thing_id: int = 0
    """The thing on the table that was asked about."""


class Conversation:
    def __init__(self, teacher: Teacher, table: Table, language: Language) -> None:
        self._teacher, self._table, self._words = teacher, table, language.reply
        self._explored: set[int] = set()
        self._question = Question()

    def act(self, intent: Intent, settings: TeacherSettings) -> Reply | None:
        """Carry an intent out. None means that it makes no sense just now, and needs no reply."""
        teacher, (kind, name, new_name) = self._teacher, intent
        question = self._question
        if time.monotonic() - question.asked_at > _QUESTION_S:
            question = Question()
        if kind == "none" or (kind == "name" and not question.name_in):
            return None
        self._question = Question()  # anything else that is said closes the question
        if question.thing_id and kind in question.name_in:
            learned = teacher.learn(name, self._table.views(question.thing_id))
            return learned._replace(sentence=f"{learned.sentence} {self._explore().sentence}")
        if question.thing_id and kind == "no":
            return self._explore()
        if kind in question.name_in or kind == "correct":
            return teacher.correct(name)
        match kind:
            case "teach":
                return teacher.teach(name, settings)
            case "explore":
                self._explored = set()
                return self._explore()
            case "see" if sentence := self._table.describe():
                return Reply(sentence)
            case "where" if sentence := self._table.point_out(self._known(name)):
                return Reply(sentence)
            case "what" | "see":
                reply = teacher.what(settings)
                if reply.values[0]:
                    return reply
                ask = self._ask("ask_name", name_in=("name",))
                return reply._replace(sentence=f"{reply.sentence} {ask.sentence}")
            case "where":
                shown = teacher.glance(name := self._known(name))
                return Reply(self._words("in_view" if shown else "not_in_view", name=name))
            case "forget":
                name = self._known(name)
                return self._ask("confirm_forget", name, on_yes=partial(teacher.forget, name))
            case "forget_all":
                return self._ask("confirm_forget_all", on_yes=teacher.forget_all)
            case "rename":
                return teacher.rename(self._known(name), new_name)
            case "undo":
                return teacher.cancel() if teacher.lesson_name else teacher.undo()
            case "list":
                return teacher.names()
            case "yes" if question.on_yes:
                return question.on_yes()
            case "no" | "stop" if question.on_yes or question.name_in:
                return Reply(self._words("kept"))
            case "stop":
                return teacher.cancel()
            case "no" if teacher.can_correct:
                # "No, it's a sponge" arrives in two parts when the speaker pauses.
                return self._ask("ask_name", name_in=("name", "teach"))
            case "yes" if teacher.can_correct:
                return Reply(self._words("pleased"))
        return None

    def _explore(self) -> Reply:
        if (thing := self._table.next_unknown(self._explored)) is None:
            return Reply(self._words("explored" if self._table.things() else "no_table"))
        self._explored.add(thing["id"])
        self._question = Question(None, ("name", "teach", "correct"), time.monotonic(), thing["id"])
        return Reply(self._words("ask_table"))

    def _ask(
        self,
        key: str,
        name: str = "",
        on_yes: Callable[[], Reply] | None = None,
        name_in: tuple[str, ...] = (),
    ) -> Reply:
        self._question = Question(on_yes, name_in, time.monotonic())
        return Reply(self._words(key, name=name))

    def _known(self, name: str) -> str:
        known = self._teacher.known_names()
        matches = [name] if name in known else [k for k in known if sound_key(k) == sound_key(name)]
        if not matches:
            raise UserError(self._words("never_heard", name=name))
        return matches[0]
