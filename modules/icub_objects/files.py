"""Writing files so that none is ever seen half-written."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from icub_objects.errors import UserError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a scratch path that becomes `path` only if the block succeeds."""
    if path.is_dir():
        raise UserError(f"{path} is a folder; give the name of a file")
    if path.exists() and not path.is_file():  # such as /dev/stdout, which must not be replaced
        yield path
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)
