"""objectTeacher."""

import builtins
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import yarp

from icub_objects.errors import UserError
from icub_objects.ports.module import Module, command
from icub_objects.teaching.conversation import Conversation
from icub_objects.teaching.language import Intent, Language, speakable
from icub_objects.teaching.settings import TeacherSettings
from icub_objects.teaching.teacher import Reply, Teacher


class ObjectTeacher(Module[TeacherSettings]):
    def start(self) -> None:
        self._language = Language(self.settings.language)
        calls = partial(self.call, "segmenter:rpc"), partial(self.call, "classifier:rpc")
        self._teacher = Teacher(*calls, self._language, self._speak)
        self._conversation = Conversation(self._teacher, self._language)
        self.listen("intents:i", self._on_intent)
        self.repeat(self._send_names, period_s=2.0)  # a listener may start at any time

    def _speak(self, sentence: str) -> None:
        self.send("text:o", None, lambda: [sentence])
        self.send("speech:o", None, lambda: [speakable(sentence)])

    def _send_names(self) -> None:
        with suppress(UserError):  # the classifier is not up yet
            self.send("names:o", None, self._teacher.known_names)

    def _on_intent(self, message: builtins.list, _: yarp.Stamp) -> None:
        def act() -> None:
            with self.surviving(), suppress(UserError):  # the reason has been spoken
                self._act(self._conversation.act, Intent(*map(str, message[:3])), self.settings)

        # A lesson takes seconds, and "stop" must get through meanwhile.
        threading.Thread(target=act, daemon=True).start()

    def _act(self, action: Callable[..., Reply | None], *arguments: object) -> builtins.list:
        try:
            reply = action(*arguments)
        except UserError as error:
            self._speak(str(error))
            raise
        if reply is None:
            raise UserError(self._language.reply("not_understood"))
        if not reply.said_elsewhere:
            self._speak(reply.sentence)
        self._send_names()
        return [*reply.values, reply.sentence]

    def details(self) -> dict[str, object]:
        return {"lesson": self._teacher.lesson_name}

    @command
    def teach(self, *name: str) -> builtins.list:
        """Run a lesson. Reply with the name and the number of views, once they are stored."""
        return self._act(self._teacher.teach, " ".join(name), self.settings)

    @command
    def what(self) -> builtins.list:
        """Reply with the shown object's name ("" if unknown) and the confidence."""
        return self._act(self._teacher.what)

    @command
    def correct(self, *name: str) -> builtins.list:
        """Give the right name to the last answer or lesson, or to the running lesson."""
        return self._act(self._teacher.correct, " ".join(name))

    @command
    def undo(self) -> builtins.list:
        """Take back the last lesson, correction or renaming."""
        return self._act(self._teacher.undo)

    @command
    def rename(self, old: str, new: str) -> builtins.list:
        """Give an object another name. Put a name of several words in double quotes."""
        return self._act(self._teacher.rename, old, new)

    @command
    def forget(self, *name: str) -> builtins.list:
        """Remove an object and its pictures, at once and for good."""
        return self._act(self._teacher.forget, " ".join(name))

    @command
    def cancel(self) -> builtins.list:
        """End the running lesson and store nothing."""
        return self._act(self._teacher.cancel)

    @command
    def say(self, *sentence: str) -> builtins.list:
        """Take a sentence in plain words, such as "this is a red mug"."""
        intent = self._language.understand(" ".join(sentence), self._teacher.known_names())
        return self._act(self._conversation.act, intent, self.settings)

    @command
    def list(self) -> builtins.list:
        """Reply with the list of known names."""
        return self._act(self._teacher.names)
