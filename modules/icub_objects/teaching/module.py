"""objectTeacher."""

import builtins
from collections.abc import Callable
from functools import partial

from icub_objects.errors import UserError
from icub_objects.ports.module import Module, command
from icub_objects.teaching.language import Language
from icub_objects.teaching.settings import TeacherSettings
from icub_objects.teaching.teacher import Reply, Teacher


class ObjectTeacher(Module[TeacherSettings]):
    def start(self) -> None:
        self._language = Language()
        calls = partial(self.call, "segmenter:rpc"), partial(self.call, "classifier:rpc")
        self._teacher = Teacher(*calls, self._language, self._speak)

    def _speak(self, sentence: str) -> None:
        self.send("speech:o", None, lambda: [sentence])

    def _act(self, action: Callable[..., Reply], *arguments: object) -> list:
        try:
            reply = action(*arguments)
        except UserError as error:
            self._speak(str(error))
            raise
        self._speak(reply.sentence)
        return [*reply.values, reply.sentence]

    def details(self) -> dict[str, object]:
        return {"lesson": self._teacher.lesson_name}

    @command
    def teach(self, *name: str) -> list:
        """Run a lesson. Reply with the name and the number of views, once they are stored."""
        return self._act(self._teacher.teach, " ".join(name), self.settings)

    @command
    def what(self) -> list:
        """Reply with the shown object's name ("" if unknown) and the confidence."""
        return self._act(self._teacher.what)

    @command
    def correct(self, *name: str) -> list:
        """Learn the object of the last answer under this name."""
        return self._act(self._teacher.correct, " ".join(name))

    @command
    def undo(self) -> list:
        """Take back the last lesson, correction or renaming."""
        return self._act(self._teacher.undo)

    @command
    def rename(self, old: str, new: str) -> list:
        """Give an object another name. Put a name of several words in double quotes."""
        return self._act(self._teacher.rename, old, new)

    @command
    def forget(self, *name: str) -> list:
        """Remove an object and its pictures, for good."""
        return self._act(self._teacher.forget, " ".join(name))

    @command
    def cancel(self) -> list:
        """End the running lesson and store nothing."""
        return [self._teacher.cancel().sentence]

    @command
    def say(self, *sentence: str) -> list:
        """Take a sentence in plain words, such as "this is a red mug"."""
        readings = self._language.readings(" ".join(sentence))
        if not readings:
            raise UserError(self._language.reply("not_understood"))
        kind, *names = readings[0]
        return getattr(self, "cancel" if kind == "stop" else kind)(*filter(None, names))

    @command
    def list(self) -> builtins.list:
        """Reply with the list of known names."""
        return self._act(self._teacher.names)
