"""The memory's SQLite file: its format, and how it is made, checked and opened."""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from icub_objects.errors import UserError
from icub_objects.files import replacing

FILE_NAME = "memory.sqlite"
FORMAT_VERSION = 1
_SMALL_BYTES = 300_000_000
_APPLICATION_ID = int.from_bytes(b"iCob")

SCHEMA = f"""
PRAGMA auto_vacuum = FULL;
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE objects (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    key TEXT NOT NULL UNIQUE
) STRICT;
CREATE TABLE lessons (
    id TEXT PRIMARY KEY,
    object_id INTEGER NOT NULL REFERENCES objects ON DELETE CASCADE,
    taught_at TEXT NOT NULL
) STRICT;
CREATE TABLE pictures (
    id INTEGER PRIMARY KEY,
    lesson_id TEXT NOT NULL REFERENCES lessons ON DELETE CASCADE,
    features_id TEXT NOT NULL,
    checksum INTEGER NOT NULL,
    vector BLOB NOT NULL,
    mask BLOB NOT NULL,
    crop BLOB NOT NULL
) STRICT;
CREATE INDEX lessons_by_object ON lessons (object_id);
CREATE INDEX pictures_by_lesson ON pictures (lesson_id);
"""


def checksum(vector: bytes, mask: bytes, crop: bytes) -> int:
    return zlib.crc32(vector + mask + crop)


def verify(stored: int, *blobs: bytes) -> None:
    if stored != checksum(*blobs):
        raise sqlite3.DatabaseError("a picture has changed since it was stored")


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn SQLite's errors, such as a full disk, into ones that name the file."""
    try:
        yield
    except sqlite3.OperationalError as error:
        raise UserError(f"the memory {path} cannot be used: {error}") from error
    except sqlite3.DatabaseError as error:
        raise UserError(f"the memory {path} is damaged ({error}); restore a copy") from error


def create(path: Path) -> None:
    # Made aside, so that a file under the real name is always a whole memory.
    with explained(path), replacing(path) as scratch, closing(sqlite3.connect(scratch)) as database:
        database.executescript(SCHEMA)


def connect(path: Path, thorough: bool = False) -> sqlite3.Connection:
    """Open an existing memory. A small one is checked whole, a large one as it is read."""
    with explained(path):
        database = open_database(f"{path.absolute().as_uri()}?mode=rw")
        try:
            _check_format(database, path)
            if thorough or path.stat().st_size < _SMALL_BYTES:
                _check_contents(database)
        except BaseException:
            database.close()
            raise
    return database


def open_database(uri: str) -> sqlite3.Connection:
    database = sqlite3.connect(uri, timeout=10, uri=True, check_same_thread=False)
    # The rollback journal stays: a write-ahead log would keep forgotten pictures on the disk.
    for pragma in (
        "foreign_keys=ON",
        "secure_delete=ON",
        "synchronous=EXTRA",
        "trusted_schema=OFF",
    ):
        database.execute(f"PRAGMA {pragma}")
    return database


def _check_format(database: sqlite3.Connection, path: Path) -> None:
    if database.execute("PRAGMA application_id").fetchone() != (_APPLICATION_ID,):
        raise UserError(f"{path} is damaged, or is not an icub-objects memory")
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version != FORMAT_VERSION:
        raise UserError(
            f"the memory {path} has format {version}, and this release reads format"
            f" {FORMAT_VERSION}; open it with a newer icub-objects"
        )


def _check_contents(database: sqlite3.Connection) -> None:
    if database.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
        raise sqlite3.DatabaseError("its tables are inconsistent")
    for row in database.execute("SELECT checksum, vector, mask, crop FROM pictures"):
        verify(*row)
