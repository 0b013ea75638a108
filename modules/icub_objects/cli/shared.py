"""What several commands have in common."""

import sys
from collections.abc import Collection, Iterable
from typing import Annotated

from cyclopts import Parameter, validators

from icub_objects.features.settings import ExtractorSettings

Model = Annotated[str, Parameter(help=ExtractorSettings.field("model").metadata["help"])]
Count = Annotated[int, Parameter(validator=validators.Number(gte=1))]
DEFAULT_MODEL = ExtractorSettings().model


def progress[T](items: Iterable[T] | Collection[T], description: str) -> Iterable[T]:
    """Iterate, with a bar if a terminal is watching."""
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    return track(
        items, description, console=console, transient=True, disable=not sys.stderr.isatty()
    )
