"""Lessons, questions and changes to the memory, as the robot carries them out."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from datetime import date
from typing import Any, Literal, NamedTuple
from urllib.parse import quote

from icub_objects.errors import UserError
from icub_objects.learning.lesson import FEWEST_VIEWS
from icub_objects.memory.names import clean_name
from icub_objects.ports.commands import Unanswered
from icub_objects.teaching.language import Language
from icub_objects.teaching.robot_hand import RobotHand
from icub_objects.teaching.settings import TeacherSettings

Call = Callable[..., list]

_POLL_S = 0.02
_STALLED_S = 2.5  # without a new view, before the robot asks for one
_GONE_S = 1.5  # without the object, before the lesson counts as over
_ANSWER_FRAMES = 8
_ANSWER_LIMIT_S = 2.0
_CORRECTABLE_S = 120.0  # after that, "no" is about something else
_NAMES_SPOKEN = 8


class _Fruitless(UserError):
    """A lesson has ended with nothing to store, though nothing failed. Holds the reply's key."""


class Reply(NamedTuple):
    sentence: str
    values: tuple = ()
    """What a program wants to know, which RPC replies put before the sentence."""
    said_elsewhere: bool = False


class Lesson(NamedTuple):
    id: str
    name: str


class Undo(NamedTuple):
    request: tuple[str, ...]
    sentence: str


class Teacher:
    """Each action returns the robot's reply, or raises UserError with the reason why not."""

    def __init__(
        self,
        segmenter: Call,
        classifier: Call,
        hand: RobotHand,
        language: Language,
        prompt: Callable[[str], Any],
    ) -> None:
        self._segmenter, self._classifier, self._hand = segmenter, classifier, hand
        self._words, self._prompt = language.reply, prompt
        self._lesson_lock = threading.Lock()
        self._cancelled = threading.Event()
        self._owning_up, self._has_owned_up = threading.Lock(), False
        self._undos: list[Undo] = []
        self._subject: Lesson | Literal["answer"] | None = None  # what a correction is about
        self._subject_at = 0.0
        self.lesson_name = ""
        """The name being taught, or "" between lessons."""

    @contextmanager
    def _busy_with(self, name: str) -> Iterator[None]:
        if not self._lesson_lock.acquire(blocking=False):
            raise UserError(self._words("busy", name=self.lesson_name))
        try:
            self._cancelled.clear()
            self.lesson_name, self._subject = name, None
            yield
        finally:
            self.lesson_name = ""
            self._lesson_lock.release()

    def _held(self, settings: TeacherSettings) -> AbstractContextManager:
        return (
            self._hand.holding(settings.hand_share) if settings.holder == "robot" else nullcontext()
        )

    def teach(self, name: str, settings: TeacherSettings) -> Reply:
        """Run a whole lesson. It returns once the lesson is on the disk."""
        with self._busy_with(name := clean_name(name)), self._held(settings):
            mark, views = self._gather(settings)
            name = self.lesson_name  # it may have been corrected meanwhile
            try:
                (lesson_id,) = self._classifier("commit", mark, name)
            except UserError as error:
                key = "unsure" if isinstance(error, Unanswered) else "interrupted"
                raise UserError(self._words(key, name=name, cause=error)) from error
            self._note_lesson(lesson_id, name)
        return Reply(self._words("learned", name=name), (name, views))

    def _gather(self, settings: TeacherSettings) -> tuple[str, int]:
        """The lesson's mark, and its number of views."""
        try:
            self.own_up()
            (mark,) = self._segmenter("mark")
            self._classifier("begin", self.lesson_name, mark, settings.lesson_views)
            if settings.holder == "robot":
                return mark, self._watch_hand(mark)
            self._prompt(self._words("show", name=self.lesson_name))
            return mark, self._watch(mark, settings)
        except UserError as error:
            with suppress(UserError):  # the classifier drops it by itself if this fails
                self._classifier("abandon")
            key = error.args[0] if isinstance(error, _Fruitless) else "interrupted"
            raise UserError(self._words(key, name=self.lesson_name, cause=error)) from error

    def own_up(self) -> None:
        """Once, before the first lesson: say so if an earlier teacher died during one."""
        with self._owning_up:
            if not self._has_owned_up:
                for name in self._classifier("abandon"):
                    self._prompt(self._words("restarted", name=name))
                self._has_owned_up = True

    def _watch_hand(self, mark: str) -> int:
        """The hand finishes its movement even if the lesson is cancelled."""
        views = 0
        with ThreadPoolExecutor(1) as pool:
            exploring = pool.submit(self._hand.explore)
            while not wait([exploring], 0.1).done:
                views = self._classifier("progress", mark, self.lesson_name)[0]
            exploring.result()
        if self._cancelled.is_set() or views < FEWEST_VIEWS:
            raise _Fruitless("cancelled" if self._cancelled.is_set() else "saw_too_little")
        return views

    def learn(self, name: str, views: list) -> Reply:
        """Store views of a thing on the table."""
        self._note_lesson(self._classifier("learn", name := clean_name(name), views)[0], name)
        return Reply(self._words("learned", name=name), (name,))

    def record(self, name: str, role: str, category: str, settings: TeacherSettings) -> Reply:
        """Record a take for a data set. Nothing is learned from it."""
        if role not in ("train", "test") or settings.dataset is None:
            raise UserError("record needs train or test, and the dataset option set to a folder")
        name = clean_name(name)
        labels = (
            quote(text, " ").replace(".", "%2E") for text in (clean_name(category or name), name)
        )
        folder = settings.dataset.absolute().joinpath(role, date.today().isoformat(), *labels)
        with self._busy_with(name):
            self._segmenter("record", folder.as_uri(), settings.record_s)
            self._prompt(self._words("show", name=name))
            (frames,) = self._segmenter("recorded", not self._cancelled.wait(settings.record_s))
        if not frames:
            raise UserError(self._words("not_recorded", name=name))
        return Reply(self._words("recorded", name=name), (str(folder), frames))

    def _note_lesson(self, lesson_id: str, name: str) -> None:
        self._undos.append(Undo(("drop", lesson_id), self._words("undid_lesson", name=name)))
        self._subject, self._subject_at = Lesson(lesson_id, name), time.monotonic()

    def _watch(self, mark: str, settings: TeacherSettings) -> int:
        """Wait for the lesson to end, and return how many views it has."""
        views = 0
        started = seen_at = prompt_from = time.monotonic()
        while not self._cancelled.wait(_POLL_S):
            gathered, in_view, anything = self._classifier("progress", mark, self.lesson_name)
            now = time.monotonic()
            if gathered != views:
                views, prompt_from = gathered, now
            if in_view:
                seen_at = now
            gone = views > 0 and now - seen_at > _GONE_S
            if views >= settings.lesson_views or gone or now - started > settings.lesson_limit_s:
                if views < FEWEST_VIEWS:
                    raise _Fruitless("saw_too_little" if views else "saw_nothing")
                return views
            if now - prompt_from > _STALLED_S and (in_view or not views):
                self._prompt(
                    self._words("turn" if views else "move" if anything else "see_nothing")
                )
                prompt_from = now + _STALLED_S
        raise _Fruitless("cancelled")

    def cancel(self) -> Reply:
        if not (name := self.lesson_name):
            raise UserError(self._words("no_lesson"))
        self._cancelled.set()
        return Reply(self._words("cancelled", name=name), said_elsewhere=True)  # by the lesson

    def what(self, settings: TeacherSettings) -> Reply:
        """Name what is being shown: (name or "", confidence)."""
        if self.lesson_name:  # a new mark would cut the lesson off
            raise UserError(self._words("busy", name=self.lesson_name))
        with self._held(settings):
            if settings.holder == "robot":
                self._hand.explore()
            return self._name_shown()

    def _name_shown(self) -> Reply:
        (mark,) = self._segmenter("mark")
        deadline, seen = time.monotonic() + _ANSWER_LIMIT_S, None
        while time.monotonic() < deadline and not (seen and seen[0] >= _ANSWER_FRAMES):
            time.sleep(_POLL_S)
            answer = self._classifier("answer", mark)
            seen = answer if answer[0] else seen
        self._subject, self._subject_at = "answer" if seen else None, time.monotonic()
        if seen is None:
            raise UserError(self._words("see_nothing"))
        _, name, _, confidence = seen
        return Reply(self._words("known" if name else "unknown", name=name), (name, confidence))

    def glance(self, name: str) -> bool:
        """Whether this object is the one being shown."""
        with suppress(UserError):
            return not self.lesson_name and self._name_shown().values[0] == name
        return False

    @property
    def can_correct(self) -> bool:
        recent = time.monotonic() - self._subject_at < _CORRECTABLE_S
        return bool(self.lesson_name or (self._subject and recent))

    def correct(self, name: str) -> Reply:
        """Rename the running or last lesson, or learn the last answer's object under this name."""
        name = clean_name(name)
        if not self.can_correct:
            raise UserError(self._words("nothing_to_correct"))
        if self.lesson_name:
            self.lesson_name = name
        elif isinstance(lesson := self._subject, Lesson):
            # The lesson alone moves: if the wrong name was a known one, that object stays.
            self._classifier("relabel", lesson.id, name)
            self._undos.pop()
            self._note_lesson(lesson.id, name)
        else:
            self._note_lesson(self._classifier("correct", name)[0], name)
        return Reply(self._words("corrected", name=name), (name,))

    def undo(self) -> Reply:
        if not self._undos:
            raise UserError(self._words("nothing_to_undo"))
        undo, self._subject = self._undos.pop(), None
        self._classifier(*undo.request)
        return Reply(undo.sentence)

    def rename(self, name: str, new_name: str) -> Reply:
        new_name = clean_name(new_name)
        (name,) = self._classifier("rename", name, new_name)
        self._subject = None
        back = self._words("renamed", name=new_name, new_name=name)
        self._undos.append(Undo(("rename", new_name, name), back))
        return Reply(self._words("renamed", name=name, new_name=new_name))

    def forget(self, name: str) -> Reply:
        self._classifier("forget", name)
        return self._forgot(self._words("forgot", name=clean_name(name)))

    def forget_all(self) -> Reply:
        self._classifier("forget_all")
        return self._forgot(self._words("forgot_all"))

    def _forgot(self, sentence: str) -> Reply:
        # The pictures are gone for good, and "undo" must not hit an older lesson instead.
        self._undos, self._subject = [], None
        return Reply(sentence)

    def known_names(self) -> list[str]:
        return self._classifier("names")

    def names(self) -> Reply:
        names = self.known_names()
        key = "know_many" if len(names) > _NAMES_SPOKEN else "know" if names else "know_nothing"
        spoken = ", ".join(names[:_NAMES_SPOKEN])
        return Reply(self._words(key, names=spoken, count=len(names)), (names,))
