"""Errors that users are meant to read."""

import difflib
from collections.abc import Iterable


class UserError(ValueError):
    """Something that the user can mend. Its text is one line that names the cause."""


def suggest(word: str, known: Iterable[str]) -> str:
    """The end of a message about a word that is not among the known ones."""
    close = difflib.get_close_matches(word, list(known), 1)
    return f"; did you mean {close[0]!r}?" if close else ""
