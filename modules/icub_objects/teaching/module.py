"""objectTeacher."""

import builtins
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import yarp

from icub_objects.errors import UserError
from icub_objects.ports.commands import command
from icub_objects.ports.module import Module
from icub_objects.teaching.conversation import Conversation
from icub_objects.teaching.language import Intent, Language, speakable
from icub_objects.teaching.onthefly import OnTheFly
from icub_objects.teaching.robot_hand import RobotHand
from icub_objects.teaching.settings import TeacherSettings
from icub_objects.teaching.table import Table
from icub_objects.teaching.teacher import Reply, Teacher


class NotUnderstood(UserError):
    pass


class ObjectTeacher(Module[TeacherSettings]):
    def start(self) -> None:
        self._language = Language(self.settings.language)
        calls = partial(self.call, "segmenter:rpc"), partial(self.call, "classifier:rpc")
        engine = [self.client(f"are/{name}:io") for name in ("cmd", "get", "hand")]
        point = lambda place: self.send("box:o", None, lambda: place)  # noqa: E731
        self._hand = RobotHand(engine[0].call, engine[1].call, engine[2].exchange, calls[0], point)
        self._teacher = Teacher(*calls, self._hand, self._language, self._speak)
        table = Table(
            partial(self.call, "scene:rpc"), partial(self.call, "gaze:rpc"), self._language
        )
        self._conversation = Conversation(self._teacher, table, self._language)
        self.serve("human:io", OnTheFly(self))
        self.listen("intents:i", self._on_intent)
        self.listen("sentences:i", self._on_sentence)
        self.repeat(self._send_names, period_s=2.0)  # a listener may start at any time
        self.repeat(self._own_up, period_s=1.0)

    def _own_up(self) -> None:
        if not self.stopping.wait(1.0):  # until those who listen have connected
            with suppress(UserError):  # the classifier is not up yet
                self._teacher.own_up()

    def _speak(self, sentence: str) -> None:
        self.send("text:o", None, lambda: [sentence])
        self.send("speech:o", None, lambda: [speakable(sentence)])

    def _send_names(self) -> None:
        with suppress(UserError):  # the classifier is not up yet
            self.send("names:o", None, self._teacher.known_names)

    def _on_intent(self, message: builtins.list, _: yarp.Stamp) -> None:
        intent = Intent(*map(str, message[:3]))
        self.in_background(lambda: self._act(self._conversation.act, intent, self.settings))

    def _on_sentence(self, message: builtins.list, _: yarp.Stamp) -> None:
        def act() -> None:
            try:
                self.say(*map(str, message))
            except NotUnderstood as error:  # whoever types expects a reply, unlike a passer-by
                self._speak(str(error))

        self.in_background(act)

    def in_background(self, action: Callable[[], object]) -> None:
        """A lesson takes seconds, and "stop" must get through meanwhile."""

        def act() -> None:
            with self.surviving(), suppress(UserError):  # the reason has been spoken
                action()

        threading.Thread(target=act, daemon=True).start()

    def order_engine(self, words: str) -> None:
        self._hand.order(words)

    def forget_everything(self) -> builtins.list:
        return self._act(self._teacher.forget_all)

    def _act(self, action: Callable[..., Reply | None], *arguments: object) -> builtins.list:
        try:
            reply = action(*arguments)
        except UserError as error:
            self._speak(str(error))
            raise
        if reply is None:
            raise NotUnderstood(self._language.reply("not_understood"))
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
        return self._act(self._teacher.what, self.settings)

    @command
    def correct(self, *name: str) -> builtins.list:
        """Give the right name to the last answer or lesson, or to the running lesson."""
        return self._act(self._teacher.correct, " ".join(name))

    @command
    def record(self, name: str, role: str, category: str = "") -> builtins.list:
        """Record a train or test take for `datasheet`. Reply with its folder and its frames."""
        return self._act(self._teacher.record, name, role, category, self.settings)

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
