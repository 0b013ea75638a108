"""rlsClassifier's commands for looking through the memory and mending it."""

import base64
import tempfile
from pathlib import Path
from typing import BinaryIO

from icub_objects.errors import UserError
from icub_objects.learning.learner import Learner
from icub_objects.ports.commands import command

_PART_BYTES = 2**20


class Browsing:
    _learner: Learner
    _exported: BinaryIO | None = None

    @command
    def entries(self) -> list:
        """Reply with (name lessons pictures picture-id) for each object."""
        return [entry[1:] for entry in self._learner.memory.entries()]

    @command
    def lessons(self, name: str) -> list:
        """Reply with (id time (picture-id ...)) for each lesson on an object."""
        return list(self._learner.memory.lessons(name))

    @command
    def picture(self, picture_id: int) -> list:
        """Reply with a picture as a JPEG file in base64."""
        return [base64.b64encode(self._learner.memory.picture(picture_id).jpeg).decode()]

    @command
    def confusions(self) -> list:
        """Reply with the pairs of objects that look most alike, if any look much alike."""
        return self._learner.lookalikes()

    @command
    def merge(self, name: str, into: str) -> list:
        """Give all lessons on one object to another."""
        self._learner.merge(name, into)
        return []

    @command
    def drop_picture(self, lesson_id: str, picture_id: int) -> list:
        """Remove one picture."""
        self._learner.drop_picture(lesson_id, picture_id)
        return []

    @command
    def export(self) -> list:
        """Take a copy of the memory for `export_more` to send. Reply with its bytes, as text."""
        with tempfile.TemporaryDirectory() as folder:  # the open file outlives its name
            self._learner.memory.export(copy := Path(folder, "copy"))
            self._exported = copy.open("rb")
            return [str(copy.stat().st_size)]

    @command
    def export_more(self) -> list:
        """Reply with the copy's next part in base64."""
        if self._exported is None:
            raise UserError("send export first")
        if len(part := self._exported.read(_PART_BYTES)) < _PART_BYTES:
            self._exported = None
        return [base64.b64encode(part).decode()]
