"""The base of every module: settings, ports, threads, RPC, signals and faults."""

import math
import os
import queue
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import yarp

from icub_objects.errors import UserError
from icub_objects.ports.channels import Client, Server, Stream, is_there, open_port, start_network
from icub_objects.ports.commands import Commands, Vocab, command
from icub_objects.ports.options import Settings, read_ini
from icub_objects.ports.paths import data_folder
from icub_objects.ports.spec import CONTEXT, ENDING_SIGNALS, ModuleSpec, report_end
from icub_objects.ports.vitals import Faults, Meter
from icub_objects.ports.wire import fill_bottle, read_bottle

_PATIENCE_S = 1.5
_CLOSING_S = 5.0
_OUTBOX_MESSAGES = 100


def yield_to_frames(niceness: int) -> None:
    """Lower this thread's priority, so that the camera's frames are served first."""
    thread = threading.get_native_id()
    os.setpriority(os.PRIO_PROCESS, thread, max(niceness, os.getpriority(os.PRIO_PROCESS, thread)))


class Module[S: Settings](yarp.RFModule):
    """Subclasses build their state in `start`, and from there `listen` or `repeat`."""

    def __init__(self, spec: ModuleSpec, settings: S, prefix: str, home_context: Path) -> None:
        super().__init__()
        self.settings = settings
        self.home_context = home_context
        self.stopping = threading.Event()
        self.resources = ExitStack()
        self._spec, self.prefix = spec, prefix
        self._streams: dict[str, Stream] = {}
        self._clients: dict[str, Client] = {}
        self._outboxes: dict[str, Callable[[Any, yarp.Stamp | None], None]] = {}
        self._rpc, self._servers, self._started = yarp.Port(), list[Server](), False
        self._threads: list[threading.Thread] = []
        self._meters: dict[str, Meter] = {}
        self._faults, self._wrong_since = Faults(spec.name), math.inf
        self._commands = Commands(self)
        self._told_to_end: queue.SimpleQueue = queue.SimpleQueue()  # safe in a signal handler
        # RFModule's own handlers would run Python code from inside a C signal handler.
        for number in ENDING_SIGNALS:
            signal.signal(number, lambda *_: self.quit() if self._started else sys.exit(0))

    @classmethod
    def launch(cls, spec: ModuleSpec, texts: dict[str, str]) -> None:
        """Run until told to stop. `texts` are the command line's options."""
        context, ini = texts.pop("context", CONTEXT), texts.pop("from", None)
        finder = yarp.ResourceFinder()
        finder.setDefaultContext(context)
        finder.configure([spec.name])
        found = finder.findFileByName(ini or f"{spec.name}.ini")
        shipped = data_folder() / "contexts" / context / (ini or f"{spec.name}.ini")
        if found or shipped.exists():
            texts = read_ini(Path(found or shipped)) | texts
        elif ini:
            raise UserError(f"{ini} is neither here nor in the context {context}")
        prefix = "/" + texts.pop("name", spec.name).strip("/")
        settings: Any = spec.settings().with_texts(texts)
        start_network()
        module = cls(spec, settings, prefix, Path(finder.getHomeContextPath()))
        try:
            module._open()
            module.runModule()
            report_end(spec.name)
        finally:
            module._close()

    def _open(self) -> None:
        if is_there(f"{self.prefix}/rpc"):
            raise UserError(f"{self.prefix} is already running; stop it, or give another --name")
        for port in self._spec.ports:
            name = f"{self.prefix}/{port.name}"
            if port.is_client:
                self._clients[port.name] = Client(name, f"the {port.name.removesuffix(':rpc')}")
            elif not port.name.endswith(":io"):
                self._streams[port.name] = Stream(name, port.type, port.lossless)
                if port.lossless and port.name.endswith(":o"):
                    self._outboxes[port.name] = self._outbox(port.name)
        self.start()
        self._started = True
        self.attach(self._rpc)
        open_port(self._rpc, f"{self.prefix}/rpc")  # last, so that an answer means it is ready

    def _close(self) -> None:
        self.stopping.set()
        # A peer that has frozen can block a port for ever, and all that matters is on the disk.
        watchdog = threading.Timer(_CLOSING_S, os._exit, [isinstance(sys.exception(), Exception)])
        watchdog.daemon = True
        watchdog.start()
        self._rpc.close()
        for thread in self._threads:
            thread.join()
        if self._started:
            self.finish()
        for server in self._servers:
            server.port.close()
        inputs_first = sorted(self._streams, key=lambda name: not name.endswith(":i"))
        for name in inputs_first:
            self._streams[name].close()
        for client in self._clients.values():
            client.close()
        self.resources.close()

    def getPeriod(self) -> float:
        return 0.0

    def updateModule(self) -> bool:
        # The work is on threads that block on their ports; this one only waits for the end.
        self._told_to_end.get()
        return False

    def start(self) -> None:
        raise NotImplementedError

    def finish(self) -> None:
        """Last words to other programs, after the threads have ended and before the ports close."""

    def serve(self, port: str, respond: Callable[[list], list]) -> None:
        """Answer requests on a further port, in another program's protocol."""

        def guarded(request: list) -> list:
            with self.surviving(port):
                return respond(request)
            return ["The request failed; the log says why."]

        self._servers.append(Server(f"{self.prefix}/{port}", guarded))

    def details(self) -> dict[str, object]:
        """What `status` says beyond the ports."""
        return {}

    def listen(self, port: str, handle: Callable[[Any, yarp.Stamp], None]) -> None:
        """Call `handle` with each message and its envelope, on a thread of its own."""
        meter = self._meters[port] = Meter()

        def guarded(read: Callable[[], Any], stamp: yarp.Stamp) -> None:
            with meter.timing(), self.surviving(port):
                handle(read(), stamp)

        self._streams[port].listen(guarded)

    def repeat(self, step: Callable[[], None], period_s: float | Callable[[], float]) -> None:
        """Call `step` at a steady rate, on a thread of its own."""

        def run() -> None:
            due = time.monotonic()
            while not self.stopping.wait(due - time.monotonic()):
                with self.surviving():
                    step()
                due = max(due + (period_s() if callable(period_s) else period_s), time.monotonic())

        self._threads.append(threading.Thread(target=run, daemon=True))
        self._threads[-1].start()

    @contextmanager
    def surviving(self, port: str = "") -> Iterator[None]:
        """One bad message must not end a module."""
        try:
            yield
        except Exception as error:
            if not self.stopping.is_set():
                self._faults.note(error, port)

    def complain(self, message: str | None) -> None:
        """Raise if this has been wrong for a while, and not just as ports connect. None clears."""
        self._wrong_since = min(self._wrong_since, time.monotonic()) if message else math.inf
        if time.monotonic() - self._wrong_since > _PATIENCE_S:
            raise UserError(message)

    def connected(self, port: str) -> bool:
        ends = self._clients if port in self._clients else self._streams
        return ends[port].port.getOutputCount() > 0

    def send(self, port: str, stamp: yarp.Stamp | None, make: Callable[[], Any]) -> None:
        """Write what `make` returns; it is not called while nobody listens."""
        if self.connected(port):
            self._outboxes.get(port, self._streams[port].write)(make(), stamp)

    def _outbox(self, port: str) -> Callable[[Any, yarp.Stamp | None], None]:
        """A lossless write waits for its reader, so a thread of its own does the waiting."""
        waiting: queue.Queue = queue.Queue(_OUTBOX_MESSAGES)

        def post(value: Any, stamp: yarp.Stamp | None) -> None:
            with self.surviving(port):
                if waiting.full():
                    raise UserError("a reader is stuck, so messages are being dropped")
                waiting.put((value, stamp))

        def deliver() -> None:
            while True:
                with self.surviving(port):
                    self._streams[port].write(*waiting.get())

        threading.Thread(target=deliver, daemon=True).start()
        return post

    def client(self, port: str) -> Client:
        if self.stopping.is_set():
            raise UserError(f"{self._spec.name} is shutting down")
        return self._clients[port]

    def call(self, port: str, *request: Any, timeout_s: float = 10.0) -> list:
        return self.client(port).call(*request, timeout_s=timeout_s)

    def silent_s(self, port: str) -> float:
        return self._meters[port].silent_s

    def respond(self, request: yarp.Bottle, reply: yarp.Bottle) -> bool:
        # An exception that left this method would abort the process.
        try:
            verb, *arguments = read_bottle(request) or ["help"]
            fill_bottle(reply, self.reply_to(str(verb), arguments))
        except Exception as error:
            if not isinstance(error, UserError | OSError):
                self._faults.note(error, "rpc")
            reply.clear()
            fill_bottle(reply, ["nack", str(error)])
        return True

    def reply_to(self, verb: str, arguments: list) -> list:
        many = [Vocab("many")] if verb == "help" else []  # makes `yarp rpc` print one item a line
        return [*many, "ack", *self._commands.run(verb, arguments)]

    @command
    def help(self) -> list:
        """List the commands."""
        return self._commands.help()

    @command
    def status(self) -> list:
        """Reply with (key value) pairs: inputs' rates and delays, those starved, a fault, more."""
        meters = self._meters
        starved = [
            ports[0] for ports in self._spec.needs if all(meters[p].is_starved for p in ports)
        ]
        return [
            ["rates_hz", [[port, meter.rate_hz] for port, meter in meters.items()]],
            ["delays_ms", [[port, meter.delay_ms] for port, meter in meters.items()]],
            ["starved", starved],
            ["fault", self._faults.recent],
            *self.details().items(),
        ]

    @command
    def get(self, option: str) -> list:
        """Reply with an option's value."""
        value = getattr(self.settings, self.settings.field(option).name)
        return [value if type(value) in (int, float) else self.settings.text(option)]

    @command
    def set(self, option: str, value: str) -> list:
        """Change an option until the module ends."""
        if not self.settings.field(option).metadata["live"]:
            raise UserError(f"{option} is read at the start only; restart with --{option}")
        self.settings = self.settings.with_texts({option: value})
        return []

    @command
    def quit(self) -> list:
        """End the module."""
        self._told_to_end.put(None)
        return []
