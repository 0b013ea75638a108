"""Reading the yarpmanager applications, the only place where connections are written down."""

from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from icub_objects.errors import UserError
from icub_objects.ports.paths import data_folder

_PREFIX = "icub-objects-"
_PART = "part-"


@dataclass(frozen=True)
class Application:
    executables: list[str]
    connections: dict[tuple[str, str], str]
    """Each source and target, with the carrier."""


def folder() -> Path:
    return data_folder() / "applications"


def platforms() -> list[str]:
    names = (path.stem.removeprefix(_PREFIX) for path in sorted(folder().glob("*.xml")))
    return [name for name in names if not name.startswith(_PART)]


def platform_file(platform: str) -> Path:
    if platform not in platforms():
        raise UserError(f"there is no platform {platform!r}, only {', '.join(platforms())}")
    return folder() / f"{_PREFIX}{platform}.xml"


def read(path: Path) -> Application:
    """An application with the parts that it includes, whose files are named after them."""
    root = ElementTree.parse(path)
    executables = [name.text or "" for name in root.iterfind("module/name")]
    links = root.iterfind("connection")
    connections = {
        (link.findtext("from", ""), link.findtext("to", "")): link.findtext("protocol", "tcp")
        for link in links
    }
    for name in root.iterfind("application/name"):
        part = read(path.with_name(f"{name.text}.xml"))
        executables += part.executables
        connections |= part.connections
    return Application(executables, connections)
