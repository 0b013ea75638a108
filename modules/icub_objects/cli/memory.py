"""Managing a memory from the command line."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import App, Parameter

from icub_objects.errors import UserError

if TYPE_CHECKING:
    from icub_objects.memory.store import Memory

Folder = Annotated[Path, Parameter(help="The memory's folder.")]

app = App(name="memory", help="List, rename, forget, export and import what was learned.")


def _open(folder: Path, mode: Literal["read", "write"], must_exist: bool = True) -> "Memory":
    from icub_objects.memory.store import Memory, locate

    locate(folder, must_exist)
    return Memory(folder, mode)


@app.command(name="list")
def list_(*, memory: Folder) -> None:
    """Print each object's name, lessons and pictures, separated by tabs."""
    with _open(memory, "read") as store:
        print("name\tlessons\tpictures")
        for _, *cells, _ in store.entries():
            print(*cells, sep="\t")


@app.command
def rename(old: str, new: str, /, *, memory: Folder) -> None:
    """Give an object another name."""
    with _open(memory, "write") as store:
        store.rename(old, new)
    print(f"Renamed {old} to {new}")


@app.command
def forget(*names: str, memory: Folder, all: bool = False) -> None:
    """Remove objects, and their pictures from the disk.

    Args:
        names: The objects to forget.
        all: Forget every object.
    """
    if bool(names) == all:
        raise UserError("give either the names to forget, or --all")
    from icub_objects.learning.learner import Learner

    with _open(memory, "write") as store:
        learner = Learner(store)
        if names:
            learner.resume()
            learner.forget(*names)
        else:
            names = tuple(store.names().values())
            learner.forget_all()
    print(f"Forgot {', '.join(names) or 'nothing'}")


@app.command
def export(file: Path, /, *, memory: Folder) -> None:
    """Copy the memory into one new file, even while an application is using it."""
    with _open(memory, "read") as store:
        store.export(file)
    print(f"Wrote {file}")


@app.command(name="import")
def import_(file: Path, /, *, memory: Folder) -> None:
    """Add the lessons of an exported file. Objects with the same name become one."""
    if not file.is_file():
        raise UserError(f"{file} is not a file; import takes what `memory export` wrote")
    from icub_objects.learning.learner import Learner

    with _open(memory, "write", must_exist=False) as store:
        count = store.merge(file)
        (learner := Learner(store)).resume()
        learner.tidy()
    print(f"Imported {count} new lesson{'s' * (count != 1)}")
