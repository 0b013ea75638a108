"""A visit: a memory as it would be after changes that never reach its file.

It copies the names and lessons, but only borrows the pictures, so that it starts at once however
large the memory is. A borrowed picture is an empty row in `main.pictures`. A view called
`pictures` hides that table, and fills such rows in from the original.
"""

import sqlite3
from pathlib import Path

from icub_objects.memory import file

_LIST_ORIGINAL = """
INSERT INTO objects SELECT * FROM original.objects;
INSERT INTO lessons SELECT * FROM original.lessons ORDER BY rowid;
INSERT INTO main.pictures SELECT id, lesson_id, '', 0, x'', x'', x''
    FROM original.pictures INDEXED BY pictures_by_lesson;
"""
# A re-learned picture has its own vector, and still borrows its mask and crop.
_VIEW = """
CREATE TEMP VIEW pictures AS SELECT own.id, own.lesson_id,
    iif(own.features_id = '', lent.features_id, own.features_id) AS features_id,
    iif(own.features_id = '', lent.checksum, own.checksum) AS checksum,
    iif(own.features_id = '', lent.vector, own.vector) AS vector,
    iif(own.crop = x'', lent.mask, own.mask) AS mask,
    iif(own.crop = x'', lent.crop, own.crop) AS crop
FROM main.pictures own
LEFT JOIN original.pictures lent ON lent.id = own.id AND lent.lesson_id = own.lesson_id
"""
_FILL_IN = """
UPDATE main.pictures AS own SET (features_id, checksum, vector, mask, crop) =
    (SELECT features_id, checksum, vector, mask, crop FROM temp.pictures WHERE id = own.id)
WHERE crop = x''
"""


def connect(original: Path, changes: Path | None) -> sqlite3.Connection:
    """Start a visit, or go on with the one in `changes`. Without that, it has a nameless file."""
    if borrows := original.exists():
        file.connect(original).close()  # which checks it
    with file.explained(original):
        database = file.open_database(changes.absolute().as_uri() if changes else "")
        if borrows:
            _attach(database, original)
        if database.execute("PRAGMA user_version").fetchone() == (0,):
            database.executescript(f"BEGIN; {file.SCHEMA} {_LIST_ORIGINAL * borrows} COMMIT;")
        if borrows:
            database.execute(_VIEW)
    return database


def fill_in(copy: sqlite3.Connection, original: Path) -> None:
    """Make a copy of a visit into a memory that stands alone."""
    if original.exists():
        _attach(copy, original)
        copy.executescript(f"{_VIEW}; {_FILL_IN}")


def _attach(database: sqlite3.Connection, original: Path) -> None:
    database.execute("ATTACH ? AS original", (f"{original.absolute().as_uri()}?mode=ro",))
