"""Where the installed applications, context and manifests are."""

from functools import cache
from importlib.metadata import files
from pathlib import Path


@cache
def data_folder() -> Path:
    """`share/icub-objects`, under whichever prefix the package was installed."""
    listed = next(f for f in files("icub-objects") or [] if f.parent.name == "applications")
    return Path(listed.locate()).resolve().parent.parent
