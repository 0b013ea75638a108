"""What it takes to offer and send commands, without needing YARP."""

import inspect
from collections.abc import Callable

from icub_objects.errors import UserError, suggest
from icub_objects.ports.options import convert

MAX_WORD_CHARACTERS = 4096  # the longest path


class Vocab(str):
    """Up to four letters that travel as a YARP vocab, as older programs want their commands."""


class Unanswered(UserError):
    """A request got no reply, so it may or may not have been carried out."""


def command[F: Callable[..., list]](method: F) -> F:
    """Offer a method on the rpc port. Its signature checks requests; its docstring is the help."""
    method.is_command = True  # type: ignore[attr-defined]
    return method


class Commands:
    """The methods that an object offers."""

    def __init__(self, owner: object) -> None:
        self._methods = {
            name: getattr(owner, name)
            for name, member in inspect.getmembers(type(owner))
            if getattr(member, "is_command", False)
        }

    def help(self) -> list[str]:
        return [f"{self._usage(verb)}: {method.__doc__}" for verb, method in self._methods.items()]

    def run(self, verb: str, arguments: list) -> list:
        longest = max(len(word) for word in (verb, *arguments) if isinstance(word, str))
        if longest > MAX_WORD_CHARACTERS:
            raise UserError(f"a word has at most {MAX_WORD_CHARACTERS} characters, not {longest}")
        if verb not in self._methods:
            raise UserError(f"there is no command {verb!r}{suggest(verb, self._methods)}")
        signature = inspect.signature(self._methods[verb])
        try:
            bound = signature.bind(*arguments).arguments
        except TypeError:
            raise UserError(f"usage: {self._usage(verb)}") from None
        values = []
        for name, value in bound.items():
            kind = signature.parameters[name].annotation
            for item in value if isinstance(value, tuple) else [value]:
                if isinstance(item, list) != (kind is list):
                    raise UserError(f"usage: {self._usage(verb)}")
                values.append(item if kind is list else convert(name, str(item), kind))
        return self._methods[verb](*values)

    def _usage(self, verb: str) -> str:
        words = [verb]
        for name, parameter in inspect.signature(self._methods[verb]).parameters.items():
            word = name.upper() + ("..." if parameter.kind is parameter.VAR_POSITIONAL else "")
            words.append(word if parameter.default is parameter.empty else f"[{word}]")
        return " ".join(words)
