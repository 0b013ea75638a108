"""Starting an application through yarpmanager, keeping it running, and stopping it."""

import os
import shutil
import subprocess
import sysconfig
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Self
from xml.etree import ElementTree

import psutil
import yarp

from icub_objects.errors import UserError
from icub_objects.ports import applications, registry
from icub_objects.ports.channels import ask, is_there
from icub_objects.ports.network import NameServer, name_server_answers
from icub_objects.ports.spec import LAUNCH_VARIABLE, LOG_NAME, STOPPED, all_specs
from icub_objects.ports.tether import tethered_group

_VIEW_PART = "icub-objects-part-view.xml"
_STARTING_S = 120
_STOPPING_S = 10
_REGISTERING_S = 1.5  # for the modules to tell a new name server of their ports
_RESTARTS_A_MINUTE = 3

Options = Mapping[str, Mapping[str, object]]


@dataclass
class Running:
    process: psutil.Process
    command: list[str]
    restarts: list[float] = field(default_factory=list)

    @property
    def is_alive(self) -> bool:
        with suppress(psutil.NoSuchProcess):
            return self.process.is_running() and self.process.status() != psutil.STATUS_ZOMBIE
        return False


class Launch:
    """A running application, as a context manager. `options` are by module, then by name."""

    def __init__(
        self,
        platform: str,
        scratch: Path,
        options: Options,
        window: bool,
        own_server: NameServer | None = None,
    ) -> None:
        # A copy, so that options reach modules on any node and the window can be left out.
        folder = shutil.copytree(applications.folder(), scratch / "applications")
        for path in folder.glob("*.xml"):
            _adapt(path, options, empty=path.name == _VIEW_PART and not window)
        self._file = folder / applications.platform_file(platform).name
        self.application = applications.read(self._file)
        self._modules = [s.name for s in all_specs() if s.name in self.application.executables]
        self._log = scratch / LOG_NAME
        self._log.touch()
        self._log_position, self._own_server = 0, own_server
        self._environment = os.environ | {
            LAUNCH_VARIABLE: str(scratch),
            "PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]]),
        }
        self._children: list[subprocess.Popen] = []
        self._running: dict[str, Running] = {}
        self._stopped: set[str] = set()
        self._server_is_new, self._ending = threading.Event(), threading.Event()

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            stack.callback(lambda: [child.wait() for child in self._children])
            self._group = stack.enter_context(tethered_group())
            command = ["yarpmanager-console", "--application", self._file.name, "--silent"]
            self._manager = self._spawn(command)
            stack.callback(self._stop)
            registry.after_each_restart(self._server_is_new.set, self._ending)
            self._wire(yarp.Network.connect)
            self._order("run")
            self._stack = stack.pop_all()
        return self

    def _spawn(self, command: list[str]) -> subprocess.Popen:
        self._children.append(
            subprocess.Popen(
                command,
                cwd=self._file.parent,
                env=self._environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                text=True,
                process_group=self._group,
            )
        )
        return self._children[-1]

    def _wire(self, verb: Callable) -> None:
        """Make or remove the persistent connections.

        The manager's `disconnect` would leave them on the user's name server.
        """
        style = yarp.ContactStyle()
        style.persistent, style.quiet, style.timeout = True, True, 2
        for link, style.carrier in self.application.connections.items():
            verb(*link, style)

    def _order(self, *lines: str) -> None:
        with suppress(BrokenPipeError):
            os.write(self._manager.stdin.fileno(), "".join(f"{line}\n" for line in lines).encode())  # type: ignore[union-attr]

    def processes(self) -> dict[str, psutil.Process]:
        """Our modules that run on this machine."""
        if len(self._running) < len(self._modules) and self._manager.poll() is None:
            for process in psutil.Process(self._manager.pid).children():
                with suppress(psutil.Error):
                    command = process.cmdline()
                    for name in {Path(word).name for word in command[:2]} & {*self._modules}:
                        self._running.setdefault(name, Running(process, command))
        return {name: each.process for name, each in self._running.items() if each.is_alive}

    def tend(self) -> Iterator[str]:
        """Restart whatever has crashed. Gives what the modules have reported, and what was done."""
        if self._own_server:
            self._own_server.revive()
        if self._server_is_new.is_set():
            self._server_is_new.clear()
            time.sleep(_REGISTERING_S)
            self._wire(yarp.Network.connect)
            yield "The name server was restarted, and has been given the connections again."
        alive = self.processes()  # before the log, where a module that is gone has had its say
        with self._log.open("rb") as log:
            log.seek(self._log_position)
            lines, self._log_position = log.read().decode(errors="replace").splitlines(), log.tell()
        yield from lines
        self._stopped |= {name for name in self._modules if f"{name}: {STOPPED}" in lines}
        for name in self._running.keys() - alive.keys() - self._stopped:
            yield from self._restart(name)

    def _restart(self, name: str) -> Iterator[str]:
        running, now = self._running[name], time.monotonic()
        running.restarts = [at for at in running.restarts if now - at < 60]
        if len(running.restarts) >= _RESTARTS_A_MINUTE:
            self._stopped.add(name)
            yield f"{name} keeps failing, so it is left stopped."
        elif name_server_answers() and not self._server_is_new.is_set():
            running.restarts.append(now)
            running.process = psutil.Process(self._spawn(running.command).pid)
            yield f"{name} has died, and is being started again."

    def wait_until(self, condition: Callable[[], object], what: str, limit_s: float) -> None:
        """Raise as soon as a module has died, or once the time is up."""
        deadline = time.monotonic() + limit_s
        while not condition():
            alive = self.processes()
            fault = self._log.read_text(errors="replace").strip().rpartition("\n")[2]
            if fault.partition(":")[0] in {*self._modules} - alive.keys():
                raise UserError(fault)
            if time.monotonic() > deadline:
                raise UserError(f"{what} within {limit_s:g} s" + (f"; {fault}" if fault else ""))
            time.sleep(0.05)

    def wait_for_modules(self) -> None:
        for name in self._modules:
            self.wait_until(partial(is_there, f"/{name}/rpc"), f"{name} did not start", _STARTING_S)

    def wait_for_answers(self, limit_s: float = _STARTING_S) -> None:
        """Wait until camera frames come out of the classifier."""
        self.wait_for_modules()
        self.wait_until(
            lambda: dict(ask("/rlsClassifier/rpc", "status"))["ready"],
            "no picture reached the classifier",
            limit_s,
        )

    def _stop(self) -> None:
        self._ending.set()
        # All at once: the manager takes its time, and knows nothing of those that were restarted.
        for process in self.processes().values():
            with suppress(psutil.NoSuchProcess):
                process.terminate()
        self._order("stop", "exit", "yes")
        with suppress(subprocess.TimeoutExpired):
            self._manager.wait(_STOPPING_S)
        deadline = time.monotonic() + _STOPPING_S
        while any(each.is_alive for each in self._running.values()) and time.monotonic() < deadline:
            time.sleep(0.02)
        self._wire(yarp.Network.disconnect)

    def __exit__(self, *_: object) -> None:
        self._stack.close()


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
