"""Data sets of named pictures, in the layouts that they come in."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np
from natsort import natsorted

from icub_objects.errors import UserError
from icub_objects.formats.boxes import read_boxes, read_voc
from icub_objects.formats.pictures import by_name, find_pictures, read_picture
from icub_objects.geometry.boxes import Box
from icub_objects.geometry.crops import cut_view, whole_view
from icub_objects.geometry.views import View
from icub_objects.memory.file import FILE_NAME
from icub_objects.memory.store import Memory

ROLES = "train", "test"

_SEQUENCES = {"ROT2D", "ROT3D", "SCALE", "TRANSL", "MIX"}


class Frame(NamedTuple):
    key: str
    """Changes when the picture does."""
    view: Callable[[], View]
    """As the robot would cut it out."""
    file: Path | None = None
    box: Box | None = None


class Take(NamedTuple):
    """One object's frames from one showing, in the order of time."""

    name: str
    session: str
    role: str
    """One of ROLES, or "" if the data does not say."""
    frames: list[Frame]

    def half(self, role: str) -> "Take":
        middle = (len(self.frames) + 1) // 2
        return self._replace(
            role=role, frames=self.frames[:middle] if role == "train" else self.frames[middle:]
        )


@dataclass(frozen=True)
class Dataset:
    name: str
    takes: list[Take]
    notes: tuple[str, ...] = ()
    is_icubworld28: bool = False

    @property
    def sessions(self) -> list[str]:
        return natsorted({take.session for take in self.takes})

    @property
    def has_roles(self) -> bool:
        return {take.role for take in self.takes} == set(ROLES)

    def part(self, session: str, role: str) -> list[Take]:
        """Where the data has no roles, the first half of each take trains and the second tests."""
        takes = [take for take in self.takes if take.session == session]
        takes = (
            [t for t in takes if t.role == role]
            if self.has_roles
            else [t.half(role) for t in takes]
        )
        return [take for take in takes if take.frames]


def read_dataset(path: Path) -> Dataset:
    if not path.is_dir():
        raise UserError(f"{path} is not a folder" if path.exists() else f"{path} does not exist")
    name = path.resolve().name
    if (path / FILE_NAME).exists():
        return Dataset(name, list(_from_memory(path)))
    folders = {
        folder.relative_to(path).parts: list(files)
        for folder, files in groupby(
            natsorted(find_pictures(path), lambda p: (p.parent.parts, p.name)), lambda p: p.parent
        )
        if folder.name != "masks"
    }
    if all(len(parts) >= 4 and parts[-3].upper() in _SEQUENCES for parts in folders):
        return _transformations(name, folders)
    if all(parts[-1:] == ("frames",) for parts in folders):
        # Clips called NAME-a and NAME-b show one object twice.
        names = {parts: re.sub(r"-[a-z]$", "", (name, *parts)[-2]) for parts in folders}
        return Dataset(
            name, [Take(names[p], "clips", "", _frames(files)) for p, files in folders.items()]
        )
    return _by_session(name, folders)


def _by_session(name: str, folders: dict[tuple[str, ...], list[Path]]) -> Dataset:
    if () in folders:
        raise UserError(f"{folders[()][0]} is in no object's folder: use SESSION/CATEGORY/OBJECT/")
    depths = {len(parts): files[0].parent for parts, files in folders.items()}
    if len(depths) > 1:
        raise UserError("{} and {} are not equally deep in the data set".format(*depths.values()))
    while len(next(iter(folders))) > 3 and len({parts[0] for parts in folders}) == 1:
        if next(iter(folders))[0].lower() in ROLES:
            break
        folders = {parts[1:]: files for parts, files in folders.items()}  # an archive's top folder
    categories = defaultdict(set)
    for parts in folders:
        categories[parts[-1]].add(parts[-2] if len(parts) > 2 else "")
    takes, notes = [], set()
    for parts, files in folders.items():
        above = list(parts[: -2 if len(parts) > 2 else -1])
        role = above.pop(0).lower() if above and above[0].lower() in ROLES else ""
        session = "/".join(above) or "all"
        if session.endswith("_manual_crop"):
            notes.add(f"{session} is left out: it repeats another day's pictures.")
            continue
        label = parts[-1] if len(categories[parts[-1]]) == 1 else "/".join(parts[-2:])
        takes.append(Take(unquote(label), session, role, _frames(files)))
    dataset = Dataset(name, takes, tuple(sorted(notes)))
    days = dataset.sessions == [f"day{number}" for number in (1, 2, 3, 4)]
    return replace(
        dataset, is_icubworld28=days and dataset.has_roles and len({t.name for t in takes}) == 28
    )


def _transformations(name: str, folders: dict[tuple[str, ...], list[Path]]) -> Dataset:
    """.../OBJECT/SEQUENCE/DAY/EYE. Each object was filmed on two days of its own."""
    eye = "left" if any(parts[-1] == "left" for parts in folders) else "right"
    folders = {parts[-4:-1]: files for parts, files in folders.items() if parts[-1] == eye}
    takes = []
    for (label, sequence, day), files in folders.items():
        days = natsorted({other for name, _, other in folders if name == label})
        role = "test" if sequence.upper() == "MIX" else "train"
        takes.append(Take(label, f"day{days.index(day) + 1}", role, _frames(files)))
    note = (
        f"The {eye} eye is used. MIX sequences test, the others train; days count for each object."
    )
    return Dataset(name, takes, (note,))


def _frames(files: list[Path]) -> list[Frame]:
    folder = files[0].parent
    table = by_name(folder.parent if folder.name == "frames" else folder).get("boxes.csv")
    boxes, beside, frames = read_boxes(table) if table else {}, by_name(folder), []
    for file in files:
        box = boxes.get(int(file.stem)) if file.stem.isdecimal() else None
        if voc := beside.get(f"{file.stem}.xml".lower()):
            box = read_voc(voc)
        if box or not boxes:
            key = f"{file.resolve()} {file.stat().st_size} {file.stat().st_mtime_ns} {box}"
            frames.append(Frame(key, partial(_view, file, box), file, box))
    return frames


def _view(file: Path, box: Box | None) -> View:
    picture = read_picture(file)
    if box and not box.intersection(Box(0, 0, *picture.shape[1::-1])).area:
        raise UserError(f"the box of {file} lies outside the picture")
    return cut_view(picture, 0, box) if box else whole_view(picture)


def _from_memory(folder: Path) -> Iterator[Take]:
    """Each day's lessons on an object make one take."""
    takes: dict[tuple[str, str], list[Frame]] = defaultdict(list)
    with Memory(folder, "read") as memory:
        for entry in memory.entries():
            for lesson in memory.lessons(entry.name):
                for picture_id in lesson.pictures:
                    frame = Frame(f"{lesson.id} {picture_id}", memory.picture(picture_id).view)
                    takes[entry.name, lesson.taught_at[:10]].append(frame)
    return (Take(name, day, "", frames) for (name, day), frames in takes.items())


def evenly[T](items: list[T], most: int) -> list[T]:
    return [items[i] for i in np.linspace(0, len(items) - 1, min(most, len(items))).astype(int)]
