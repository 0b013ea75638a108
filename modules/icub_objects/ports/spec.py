"""What a module is to the outside: its name, settings and ports, and its executable."""

import argparse
import importlib.util
import os
import signal
import sys
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple, NoReturn

from icub_objects.errors import UserError, suggest
from icub_objects.ports.options import Settings

CONTEXT = "icub-objects"
ENDING_SIGNALS = signal.SIGINT, signal.SIGTERM, signal.SIGHUP
LAUNCH_VARIABLE, LOG_NAME = "ICUB_OBJECTS_LAUNCH", "faults.log"
STOPPED = "stopped on request"


class Port(NamedTuple):
    """A port. Its name ends in `:i` or `:o`, in `:rpc` for a client, or in `:io` for a server."""

    name: str
    type: Literal[
        "Bottle", "ImageRgb", "ImageMono", "ImageFloat", "ImageRgbFloat", "Vector", "Sound"
    ]
    help: str
    lossless: bool = False
    """Whether messages queue up. Otherwise only the newest is kept."""
    client: bool = False
    """For a client that has an older program's name."""

    @property
    def is_client(self) -> bool:
        return self.client or self.name.endswith(":rpc")


def use_one_thread() -> None:
    """Keep numeric libraries from starting pools; they read this when they load."""
    for library in ("OMP", "MKL", "OPENBLAS"):
        os.environ[f"{library}_NUM_THREADS"] = "1"
    os.environ["OPENCV_FOR_THREADS_NUM"] = "1"
    # The voice detector asks OpenMP for four spinning threads, whatever the default.
    os.environ.update(OMP_THREAD_LIMIT="1", KMP_WARNINGS="0")


@dataclass(frozen=True)
class ModuleSpec:
    """Imports nothing heavy, so that `--help` is quick and works without YARP."""

    name: str
    help: str
    settings: type[Settings]
    ports: tuple[Port, ...]
    implementation: str
    """The RFModule, as `package.module:Class`."""
    needs: tuple[tuple[str, ...], ...] = ()
    """Groups of inputs. It is starved unless a stream reaches one port of each."""

    def main(self) -> NoReturn:
        """The executable."""
        for number in ENDING_SIGNALS:  # until there is a port to close
            signal.signal(number, lambda *_: os._exit(0))
        try:
            texts = self._parse(sys.argv[1:])
            use_one_thread()
            require_yarp()
            module, name = self.implementation.split(":")
            getattr(importlib.import_module(module), name).launch(self, texts)
        except (UserError, OSError) as error:
            report(self.name, str(error))
            sys.exit(1)
        sys.exit(0)

    def _parse(self, arguments: list[str]) -> dict[str, str]:
        parser = argparse.ArgumentParser(
            self.name,
            description=self.help,
            epilog="ports:\n" + "\n".join(f"  {p.name:16}{p.type}: {p.help}" for p in self.ports),
            formatter_class=argparse.RawDescriptionHelpFormatter,
            argument_default=argparse.SUPPRESS,
            allow_abbrev=False,
            exit_on_error=False,
        )
        parser.add_argument("--name", help=f"Prefix of the ports. Default: /{self.name}")
        parser.add_argument("--context", help=f"Context of the ini file. Default: {CONTEXT}")
        parser.add_argument("--from", help=f"The ini file. Default: {self.name}.ini")
        for name, field in self.settings.fields().items():
            default = self.settings().text(name)
            text = field.metadata["help"] + (f" Default: {default}" if default else "")
            nargs = "?" if field.type is bool else None
            parser.add_argument(f"--{name}", help=text, nargs=nargs, const=nargs and "true")
        try:
            known, unknown = parser.parse_known_args(arguments)
        except argparse.ArgumentError as error:
            raise UserError(str(error)) from None
        if unknown:
            options = (f"--{name}" for name in ("name", "context", "from", *self.settings.fields()))
            raise UserError(f"there is no option {unknown[0]!r}{suggest(unknown[0], options)}")
        return vars(known)


def require_yarp() -> None:
    # Found, not imported: the bindings read the environment and may start threads as they load.
    if importlib.util.find_spec("_yarp") is None:
        raise UserError(
            "YARP's Python bindings are missing: run this through pixi, or install conda-forge's"
            " yarp-python (the PyPI package named yarp is another project)"
        )


def quiet_yarp() -> None:
    """Call it before importing YARP, to be spared a line for each port that opens."""
    os.environ.setdefault("YARP_QUIET", "1")
    require_yarp()


def report(module: str, message: str) -> None:
    """Tell the user of a fault. A full disk or a closed terminal must not make another of it."""
    _log(module, message)
    with suppress(OSError):
        os.write(2, f"{module}: {message}\n".encode(errors="replace"))


def report_end(module: str) -> None:
    """Tell the launcher that this is no crash."""
    _log(module, STOPPED)


def launch_file(name: str) -> Path | None:
    """A file that lasts as long as the `run` on this machine that started us, if one did."""
    folder = os.environ.get(LAUNCH_VARIABLE)
    return Path(folder, name) if folder else None


def _log(module: str, message: str) -> None:
    # yarpmanager-console swallows what modules print, so the launcher asks for a copy.
    if log := launch_file(LOG_NAME):
        with suppress(OSError), log.open("a", encoding="utf-8", errors="replace") as file:
            file.write(f"{module}: {message}\n")


@cache
def all_specs() -> list[ModuleSpec]:
    """The modules, as pyproject.toml lists their executables."""
    from importlib.metadata import distribution  # slow enough to delay `--help`

    points = distribution("icub-objects").entry_points
    return [p.load().__self__ for p in points if p.attr.endswith(".main")]
