"""Starting and stopping an application through yarpmanager."""

import os
import shutil
import subprocess
import sysconfig
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Self
from xml.etree import ElementTree

import psutil
import yarp

from icub_objects.errors import UserError
from icub_objects.ports import applications
from icub_objects.ports.channels import ask
from icub_objects.ports.spec import all_specs

_VIEW_PART = "icub-objects-part-view.xml"
_STARTING_S = 120
_STOPPING_S = 10

Options = Mapping[str, Mapping[str, object]]


class Launch:
    """A running application, as a context manager. `options` are by module, then by name."""

    def __init__(self, platform: str, scratch: Path, options: Options, window: bool) -> None:
        # A copy, so that options reach modules on any node and the window can be left out.
        folder = shutil.copytree(applications.folder(), scratch / "applications")
        for path in folder.glob("*.xml"):
            _adapt(path, options, empty=path.name == _VIEW_PART and not window)
        self._file = folder / applications.platform_file(platform).name
        self.application = applications.read(self._file)
        self._modules = [s.name for s in all_specs() if s.name in self.application.executables]
        self._log = scratch / "faults.log"
        self._log.touch()
        self._log_position = 0
        self._processes: set[psutil.Process] = set()

    def __enter__(self) -> Self:
        path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
        self._manager = subprocess.Popen(
            ["yarpmanager-console", "--application", self._file.name, "--silent"],
            cwd=self._file.parent,
            env=os.environ | {"ICUB_OBJECTS_LOG": str(self._log), "PATH": path},
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            text=True,
            start_new_session=True,  # Ctrl-C is ours to handle, in order
        )
        try:
            self._order(f"connect {self._connection_ids()}", "run")
        except BaseException:
            self.__exit__()
            raise
        return self

    def _connection_ids(self) -> str:
        return " ".join(map(str, range(len(self.application.connections))))

    def _order(self, *lines: str) -> None:
        print(*lines, sep="\n", file=self._manager.stdin, flush=True)

    def processes(self) -> list[psutil.Process]:
        """The modules that run on this machine."""
        children = psutil.Process(self._manager.pid).children(recursive=True)
        self._processes.update(children)
        return children

    def new_faults(self) -> str:
        """What the modules have reported since the last call."""
        faults = self._log.read_bytes()[self._log_position :]
        self._log_position += len(faults)
        return faults.decode(errors="replace")

    def wait_until(self, condition: Callable[[], object], what: str, limit_s: float) -> None:
        """Raise as soon as a module has died, or once the time is up."""
        deadline = time.monotonic() + limit_s
        while not condition():
            self.processes()
            fault = self._log.read_text(errors="replace").strip().rpartition("\n")[2]
            died = fault.partition(":")[0] in self._modules and not any(
                fault.partition(":")[0] == Path(word).name
                for process in self.processes()
                for word in _command_line(process)[:2]
            )
            if died:
                raise UserError(fault)
            if time.monotonic() > deadline:
                raise UserError(f"{what} within {limit_s:g} s" + (f"; {fault}" if fault else ""))
            time.sleep(0.05)

    def wait_for_modules(self) -> None:
        for name in self._modules:
            answers = lambda: yarp.Network.exists(f"/{name}/rpc")  # noqa: B023, E731
            self.wait_until(answers, f"{name} did not start", _STARTING_S)

    def wait_for_answers(self, limit_s: float = _STARTING_S) -> None:
        """Wait until camera frames come out of the classifier."""
        self.wait_for_modules()
        self.wait_until(
            lambda: dict(ask("/rlsClassifier/rpc", "status"))["ready"],
            "no picture reached the classifier",
            limit_s,
        )

    def __exit__(self, *_: object) -> None:
        with suppress(psutil.NoSuchProcess):
            self.processes()
        # Persistent connections would outlive us on the user's name server.
        with suppress(BrokenPipeError):
            self._order("stop", f"disconnect {self._connection_ids()}", "exit", "yes")
        with suppress(subprocess.TimeoutExpired):
            self._manager.communicate(timeout=_STOPPING_S)
        with suppress(ProcessLookupError):
            os.killpg(self._manager.pid, 9)
        self._manager.wait()
        psutil.wait_procs(list(self._processes), timeout=1)


def _command_line(process: psutil.Process) -> list[str]:
    with suppress(psutil.Error):
        return process.cmdline()
    return []


def _adapt(path: Path, options: Options, empty: bool) -> None:
    tree = ElementTree.parse(path)
    root = tree.getroot()
    for element in list(root):
        if empty and element.tag in ("module", "connection"):
            root.remove(element)
        elif element.tag == "module" and (given := options.get(element.findtext("name", ""))):
            parameters = element.find("parameters")
            if parameters is None:
                parameters = ElementTree.SubElement(element, "parameters")
            words = (f"--{name} {_word(value)}" for name, value in given.items())
            parameters.text = " ".join([parameters.text or "", *words])
    tree.write(path)


def _word(value: object) -> str:
    return value.absolute().as_uri() if isinstance(value, Path) else str(value)
