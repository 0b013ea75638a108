"""What it takes to offer and send commands, without needing YARP."""

from collections.abc import Callable


class Vocab(str):
    """Up to four letters that travel as a YARP vocab, as older programs want their commands."""


def command[F: Callable[..., list]](method: F) -> F:
    """Offer a method on the rpc port. Its signature checks requests; its docstring is the help."""
    method.is_command = True  # type: ignore[attr-defined]
    return method
