"""Writing CSV files."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

from icub_objects.files import replacing


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with (
        replacing(path) as scratch,
        scratch.open("w", newline="", encoding="utf-8", errors="surrogateescape") as file,
    ):
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(header)
        writer.writerows(map(_as_text, row) for row in rows)


def _as_text(cell: object) -> object:
    """Keep spreadsheets from running a name as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) else cell
