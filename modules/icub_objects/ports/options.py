"""Settings dataclasses, and reading them from ini files, command lines and RPC."""

import dataclasses
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self, get_args

from icub_objects.errors import UserError, suggest

_BOOLEANS = {"true": True, "on": True, "yes": True, "1": True}
_BOOLEANS |= {"false": False, "off": False, "no": False, "0": False}


def option(
    default: Any,
    help: str,
    *,
    within: tuple[float, float] | None = None,
    choices: tuple[str, ...] = (),
    live: bool = False,
) -> Any:
    """A field of a Settings class. `live` ones can be changed while the module runs."""
    metadata = {"help": help, "within": within, "choices": choices, "live": live}
    return dataclasses.field(default=default, metadata=metadata)


@dataclasses.dataclass(frozen=True)
class Settings:
    """Base of each module's settings, from which its options, help, ini and manifest are made."""

    def __post_init__(self) -> None:
        for name, field in self.fields().items():
            value = getattr(self, name)
            within, choices = field.metadata["within"], field.metadata["choices"]
            if within and not within[0] <= value <= within[1]:
                raise UserError(f"{name} must be from {within[0]} to {within[1]}, not {value}")
            if choices and value not in choices:
                raise UserError(f"{name} must be one of {', '.join(choices)}, not {value!r}")

    @classmethod
    def fields(cls) -> dict[str, dataclasses.Field]:
        return {field.name: field for field in dataclasses.fields(cls)}

    @classmethod
    def field(cls, name: str) -> dataclasses.Field:
        if name not in cls.fields():
            raise UserError(f"there is no option {name!r}{suggest(name, cls.fields())}")
        return cls.fields()[name]

    def with_texts(self, texts: Mapping[str, str]) -> Self:
        """A copy with some values replaced by what a user typed."""
        values = {name: convert(name, text, self.field(name).type) for name, text in texts.items()}
        return dataclasses.replace(self, **values)

    def text(self, name: str) -> str:
        """A value as a user would type it."""
        value = getattr(self, self.field(name).name)
        return (
            str(value).lower() if isinstance(value, bool) else "" if value is None else str(value)
        )


def convert(name: str, text: str, kind: Any) -> Any:
    """Read `text` as a bool, int, float, str or `Path | None`."""
    try:
        if Path in (kind, *get_args(kind)):
            # yarpmanager splits parameters at spaces and expands `$`; a file URI survives both.
            path = Path.from_uri(text) if text.startswith("file:") else Path(text).expanduser()
            if "\0" in str(path):
                raise ValueError
            return path
        if kind is int and abs(int(text)) >= 2**63:  # beyond both YARP and SQLite
            raise ValueError
        return _BOOLEANS[text.lower()] if kind is bool else kind(text)
    except (KeyError, ValueError, RuntimeError):
        wanted = {bool: "true or false", int: "a whole number", float: "a number"}.get(kind)
        raise UserError(f"{name} must be {wanted or 'a path'}, not {text!r}") from None


def read_ini(path: Path) -> dict[str, str]:
    """Read YARP's `key value` lines. A key alone means true."""
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text; save it as UTF-8") from None
    texts = {}
    for line in lines:
        entry = re.match(
            r'\s*([^\s=#/]+)\s*=?\s*(?:"([^"]*)"|(.*?))\s*(?:(?<=\s)(?:#|//).*)?$', line
        )
        if entry:
            key, quoted, bare = entry.groups()
            texts[key] = quoted if quoted is not None else bare or "true"
    return texts
