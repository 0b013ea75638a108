"""Objects, their lessons and the lessons' pictures. Each change is one transaction."""

import os
import sqlite3
import threading
import time
import uuid
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import datetime
from itertools import batched
from pathlib import Path
from typing import Literal, NamedTuple, Self

import cv2
import filelock
import numpy as np

from icub_objects.errors import UserError, suggest
from icub_objects.files import replacing
from icub_objects.geometry.boxes import Box
from icub_objects.geometry.views import View
from icub_objects.memory import file, visit
from icub_objects.memory.names import clean_name, name_key

Describe = Callable[[View], np.ndarray]
Mode = Literal["write", "read", "scratch", "visitor"]

_RELEARN_BATCH = 32  # pictures a transaction: what an interruption can cost
_EXPORT_PAGES = 1000  # a step, between which frames and lessons go on
_FIRST_PICTURE = "SELECT features_id FROM pictures WHERE lesson_id = ? ORDER BY id LIMIT 1"

MAX_IMPORT_BYTES = 20 * 10**9  # twice 1,000 objects of 200 pictures

GIVEN = "given-"
"""Starts the features id of vectors that another program sent, with no picture."""


class _Gone(UserError):
    pass


class Entry(NamedTuple):
    """What the memory holds of one object."""

    id: int
    name: str
    lessons: int
    pictures: int
    cover: int
    """The id of its newest picture."""


class StoredLesson(NamedTuple):
    id: str
    taught_at: str
    pictures: list[int]


class StoredPicture(NamedTuple):
    mask: bytes
    jpeg: bytes

    def view(self) -> View:
        crop = cv2.imdecode(np.frombuffer(self.jpeg, np.uint8), cv2.IMREAD_COLOR_RGB)
        assert crop is not None
        flat = np.frombuffer(self.mask, np.uint8)
        mask = cv2.imdecode(flat, cv2.IMREAD_GRAYSCALE) if self.mask else None
        return View(0, Box(0, 0, *crop.shape[1::-1]), crop, mask)


class Memory:
    """The memory in `folder`.

    Modes: `write` owns it, and makes it if need be; `read` looks on while another process owns it;
    `scratch` does too, and can make changes that are thrown away; `visitor` is `scratch` that keeps
    writers out. In `visit_file`, such changes outlast a kill, though not `close`.
    """

    def __init__(self, folder: Path, mode: Mode = "write", visit_file: Path | None = None) -> None:
        self.path = locate(folder, must_exist=mode == "read")
        self.snapshot_path, self.is_owner = folder / "snapshot.npz", mode == "write"
        self._lock, self._is_visit = threading.RLock(), mode in ("scratch", "visitor")
        with ExitStack() as resources:
            if mode == "write":
                folder.mkdir(parents=True, exist_ok=True)
                resources.enter_context(_ownership(folder))
                for left_by_a_kill in folder.glob(".[0-9]*.snapshot.npz"):
                    left_by_a_kill.unlink()
                if not self.path.exists():
                    file.create(self.path)
            elif mode == "visitor" and self.path.exists() and os.access(folder, os.W_OK):
                resources.enter_context(_ownership(folder))
            if self._is_visit:
                self._database = visit.connect(self.path, visit_file)
                if visit_file:
                    resources.callback(visit_file.unlink, missing_ok=True)
            else:
                self._database = file.connect(self.path)
            resources.callback(self._database.close)
            self._database.execute(f"PRAGMA query_only={mode == 'read'}")
            self._resources = resources.pop_all()

    def close(self) -> None:
        with self._lock:
            self._resources.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Everything inside is stored together, or not at all. Transactions nest."""
        with self._lock, file.explained(self.path):
            if self._database.in_transaction:
                yield self._database
                return
            with self._database:
                self._database.execute("BEGIN")
                yield self._database

    def entries(self) -> list[Entry]:
        with self.transaction() as database:
            rows = database.execute(
                "SELECT o.id, name, count(DISTINCT l.id), count(*), max(p.id) FROM objects o"
                " JOIN lessons l ON object_id = o.id JOIN pictures p ON lesson_id = l.id"
                " GROUP BY o.id ORDER BY key"
            )
            return [Entry(*row) for row in rows]

    def names(self) -> dict[int, str]:
        with self.transaction() as database:
            return dict(database.execute("SELECT id, name FROM objects ORDER BY key"))

    def find(self, name: str) -> int:
        """The id of the object with this name."""
        if (object_id := self._lookup(name)) is None:
            hint = suggest(name, self.names().values())
            raise UserError(f"no object is called {clean_name(name)!r}{hint}")
        return object_id

    def add_lesson(self, name: str, views: Sequence[View], features_id: str) -> str:
        """Store described views under a new or known name, and return the lesson's id."""
        if not views:
            raise UserError(f"a lesson on {name!r} needs at least one picture")
        lesson_id, now = uuid.uuid4().hex, datetime.now().astimezone().isoformat()
        blobs = map(_encode, views)
        self._insert(name, lesson_id, now, [(features_id, file.checksum(*b), *b) for b in blobs])
        return lesson_id

    def rename(self, old: str, new: str) -> None:
        with self.transaction() as database:
            object_id = self.find(old)
            if self._lookup(new) not in (None, object_id):
                raise UserError(f"another object is already called {clean_name(new)!r}")
            database.execute(
                "UPDATE objects SET name = ?, key = ? WHERE id = ?",
                (clean_name(new), name_key(new), object_id),
            )

    def forget(self, name: str) -> None:
        with self.transaction() as database:
            database.execute("DELETE FROM objects WHERE id = ?", (self.find(name),))

    def forget_all(self) -> None:
        with self.transaction() as database:
            database.execute("DELETE FROM objects")

    def drop_lesson(self, lesson_id: str) -> None:
        self._change_lesson("DELETE FROM lessons WHERE id = ?", lesson_id)

    def move_lesson(self, lesson_id: str, name: str) -> None:
        with self.transaction():
            query = "UPDATE lessons SET object_id = ? WHERE id = ?"
            self._change_lesson(query, self._ensure(name), lesson_id)

    def _change_lesson(self, query: str, *values: object) -> None:
        """An object that is left with no lesson goes too."""
        with self.transaction() as database:
            if not database.execute(query, values).rowcount:
                raise UserError("that lesson is no longer in the memory")
            database.execute("DELETE FROM objects WHERE id NOT IN (SELECT object_id FROM lessons)")

    def drop_picture(self, lesson_id: str, picture_id: int) -> None:
        with self.transaction() as database:
            query = "DELETE FROM main.pictures WHERE lesson_id = ? AND id = ?"
            self._change_lesson(query, lesson_id, picture_id)
            if not database.execute(_FIRST_PICTURE, (lesson_id,)).fetchone():
                self.drop_lesson(lesson_id)

    def discard_snapshot(self) -> None:
        if self.is_owner:
            self.snapshot_path.unlink(missing_ok=True)

    def lesson_owners(self) -> dict[str, int]:
        """Each lesson's object."""
        with self.transaction() as database:
            return dict(database.execute("SELECT id, object_id FROM lessons"))

    def lessons(self, name: str) -> list[StoredLesson]:
        """An object's, oldest first."""
        with self.transaction() as database:
            query = "SELECT id, taught_at FROM lessons WHERE object_id = ? ORDER BY rowid"
            rows = database.execute(query, (self.find(name),)).fetchall()
            return [StoredLesson(key, when, self._picture_ids(key)) for key, when in rows]

    def _picture_ids(self, of: int | str) -> list[int]:
        with self.transaction() as database:
            column = "l.id" if isinstance(of, str) else "object_id"
            query = "SELECT p.id FROM lessons l JOIN pictures p ON lesson_id = l.id"
            return sorted(row[0] for row in database.execute(f"{query} WHERE {column} = ?", (of,)))

    def _read(self, picture_id: int) -> tuple[bytes, StoredPicture]:
        with self.transaction() as database:
            query = "SELECT checksum, vector, mask, crop FROM pictures WHERE id = ?"
            row = database.execute(query, (picture_id,)).fetchone()
            if row is None or None in row:  # the latter if it was borrowed
                raise _Gone("that picture is no longer in the memory")
            file.verify(*row)
            return row[1], StoredPicture(*row[2:])

    def picture(self, picture_id: int) -> StoredPicture:
        return self._read(picture_id)[1]

    def vectors(self, size: int, of: int | str, most_pictures: int | None = None) -> np.ndarray:
        """(n, size): all versions of an object's or a lesson's pictures, or of a spread of them."""
        with self.transaction():
            chosen = self._picture_ids(of)
            chosen = (
                chosen[:: (len(chosen) - 1) // most_pictures + 1]
                if most_pictures and chosen
                else chosen
            )
            return np.frombuffer(b"".join(self._read(one)[0] for one in chosen), "<f4").reshape(
                -1, size
            )

    def still_has(self, lessons: dict[str, int], features_id: str) -> bool:
        """Whether these lessons are there with these owners, and are not being re-learned."""
        with self.transaction() as database:
            firsts = (database.execute(_FIRST_PICTURE, (key,)).fetchone() for key in lessons)
            same = lessons.items() <= self.lesson_owners().items()
            return same and all(first == (features_id,) for first in firsts)

    def has_other_features(self, features_id: str) -> bool:
        """Quick in a large memory, since a lesson's pictures are re-learned in order."""
        with self.transaction() as database:
            query = (
                "SELECT 1 FROM lessons l JOIN pictures p ON p.id IN ("
                " (SELECT min(id) FROM pictures WHERE lesson_id = l.id),"
                " (SELECT max(id) FROM pictures WHERE lesson_id = l.id)) WHERE features_id != ?"
            )
            return database.execute(query, (features_id,)).fetchone() is not None

    def stale_pictures(self, features_id: str, skipping: Collection[str] = ()) -> list[int]:
        """The pictures whose vectors were made with other features, but for some lessons'."""
        with self.transaction() as database:
            query = "SELECT id FROM pictures WHERE lesson_id = ? AND features_id != ?"
            lessons = (key for key in self.lesson_owners() if key not in skipping)
            return sorted(
                row[0] for key in lessons for row in database.execute(query, (key, features_id))
            )

    def relearn(self, features_id: str, describe: Describe, skipping: Collection[str] = ()) -> None:
        """Describe the stale pictures again. After an interruption it goes on where it was."""
        for batch in batched(
            self.stale_pictures(features_id, skipping), _RELEARN_BATCH, strict=False
        ):
            updates = []
            for picture_id in batch:
                with suppress(_Gone):
                    picture = self.picture(picture_id)
                    view = picture.view()
                    if self._features_of(picture_id).startswith(GIVEN):
                        raise UserError(
                            f"{self.path} holds bare vectors, which cannot be re-learned"
                        )
                    vectors = describe(view).astype("<f4").tobytes()
                    updates.append(
                        (features_id, file.checksum(vectors, *picture), vectors, picture_id)
                    )
            with self.transaction() as database:
                database.executemany(
                    "UPDATE main.pictures SET features_id = ?, checksum = ?, vector = ?"
                    " WHERE id = ?",
                    updates,
                )

    def _features_of(self, picture_id: int) -> str:
        with self.transaction() as database:
            query = "SELECT features_id FROM pictures WHERE id = ?"
            return database.execute(query, (picture_id,)).fetchone()[0]

    def export(self, path: Path) -> None:
        """Write a copy, which is itself a memory file."""
        if path.exists():
            raise UserError(f"{path} already exists; export to a new file")

        def let_others_in(*_: int) -> None:
            self._lock.release()
            time.sleep(0.001)
            self._lock.acquire()

        with (
            file.explained(path),
            replacing(path) as scratch,
            closing(sqlite3.connect(scratch.as_uri(), uri=True)) as copy,
        ):
            copy.execute("PRAGMA synchronous=OFF")  # or the last step would wait for the disk
            with self._lock:
                self._database.backup(copy, pages=_EXPORT_PAGES, progress=let_others_in)
            if self._is_visit:
                visit.fill_in(copy, self.path)
            with scratch.open("rb") as written:
                os.fsync(written)

    def merge(self, path: Path) -> int:
        """Add the lessons of another memory file that this one lacks, and count them."""
        if (size := path.stat().st_size) > MAX_IMPORT_BYTES:
            raise UserError(
                f"{path} has {size / 1e9:.0f} GB; the limit is {MAX_IMPORT_BYTES / 1e9:.0f} GB"
            )
        with closing(file.connect(path, thorough=True)) as other, self.transaction() as database:
            present = {lesson_id for (lesson_id,) in database.execute("SELECT id FROM lessons")}
            lessons = other.execute(
                "SELECT name, l.id, taught_at FROM lessons l JOIN objects o ON o.id = object_id"
            )
            missing = [lesson for lesson in lessons if lesson[1] not in present]
            for name, lesson_id, taught_at in missing:
                pictures = other.execute(
                    "SELECT features_id, checksum, vector, mask, crop FROM pictures"
                    " WHERE lesson_id = ? ORDER BY id",
                    (lesson_id,),
                )
                self._insert(name, lesson_id, taught_at, pictures.fetchall())
        return len(missing)

    def _lookup(self, name: str) -> int | None:
        with self.transaction() as database:
            row = database.execute("SELECT id FROM objects WHERE key = ?", (name_key(name),))
            return next((object_id for (object_id,) in row), None)

    def _ensure(self, name: str) -> int:
        with self.transaction() as database:
            row = clean_name(name), name_key(name)
            database.execute("INSERT OR IGNORE INTO objects (name, key) VALUES (?, ?)", row)
            return self.find(name)

    def _insert(self, name: str, lesson_id: str, taught_at: str, pictures: list[tuple]) -> None:
        with self.transaction() as database:
            lesson = (lesson_id, self._ensure(name), taught_at)
            database.execute("INSERT INTO lessons VALUES (?, ?, ?)", lesson)
            database.executemany(
                "INSERT INTO main.pictures VALUES (NULL, ?, ?, ?, ?, ?, ?)",
                [(lesson_id, *picture) for picture in pictures],
            )


def locate(folder: Path, must_exist: bool) -> Path:
    """The memory file of a folder."""
    if folder.is_file():
        raise UserError(f"{folder} is a file; a memory is named by the folder that holds it")
    if must_exist and not (folder / file.FILE_NAME).exists():
        raise UserError(f"there is no memory in {folder}")
    return folder / file.FILE_NAME


def _ownership(folder: Path) -> filelock.AcquireReturnProxy:
    try:
        return filelock.FileLock(folder / ".lock", thread_local=False).acquire(timeout=0)
    except filelock.Timeout:
        raise UserError(
            f"the memory in {folder} is in use by another program: stop it, or ask its teacher"
        ) from None


def _encode(view: View) -> tuple[bytes, bytes, bytes]:
    crop = cv2.cvtColor(view.crop, cv2.COLOR_RGB2BGR)
    quality = [cv2.IMWRITE_JPEG_QUALITY, 95]
    quality += [cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444]
    mask = b"" if view.mask is None else cv2.imencode(".png", view.mask)[1].tobytes()
    jpeg = cv2.imencode(".jpg", crop, quality)[1].tobytes()
    return view.rows.astype("<f4").tobytes(), mask, jpeg
