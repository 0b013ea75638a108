"""The base of every module: settings, ports, threads, RPC, signals and faults."""

import inspect
import math
import os
import queue
import signal
import sys
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import yarp

from icub_objects.errors import UserError, suggest
from icub_objects.ports.channels import Client, Server, Stream, open_port, start_network
from icub_objects.ports.commands import Vocab, command
from icub_objects.ports.options import Settings, convert, read_ini
from icub_objects.ports.paths import data_folder
from icub_objects.ports.spec import CONTEXT, ModuleSpec, report
from icub_objects.ports.wire import fill_bottle, read_bottle

_RATE_WINDOW_S = 2.0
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
        self._arrivals: dict[str, deque[float]] = {}
        self._wrong_since = math.inf
        self._delays_ms: dict[str, float] = {}
        self._fault, self._fault_at = "", 0.0
        self._commands = {
            name: getattr(self, name)
            for name, member in inspect.getmembers(type(self))
            if getattr(member, "is_command", False)
        }
        # RFModule's own handlers would run Python code from inside a C signal handler.
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, lambda *_: self.stopModule())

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
        finally:
            module._close()

    def _open(self) -> None:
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
        watchdog = threading.Timer(_CLOSING_S, os._exit, [int(sys.exception() is not None)])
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
        return not self.stopping.wait(0.2)

    def start(self) -> None:
        raise NotImplementedError

    def finish(self) -> None:
        """Last words to other programs, after the threads have ended and before the ports close."""

    def serve(self, port: str, respond: Callable[[list], list]) -> None:
        """Answer requests on a further port, in another program's protocol."""

        def guarded(request: list) -> list:
            with self.surviving():
                return respond(request)
            return ["The request failed; the log says why."]

        self._servers.append(Server(f"{self.prefix}/{port}", guarded))

    def details(self) -> dict[str, object]:
        """What `status` says beyond the ports."""
        return {}

    def listen(self, port: str, handle: Callable[[Any, yarp.Stamp], None]) -> None:
        """Call `handle` with each message and its envelope, on a thread of its own."""
        arrivals = self._arrivals[port] = deque(maxlen=512)
        self._delays_ms[port] = 0.0

        def guarded(read: Callable[[], Any], stamp: yarp.Stamp) -> None:
            arrivals.append(arrived := time.monotonic())
            with self.surviving():
                handle(read(), stamp)
            self._delays_ms[port] += 0.1 * (
                1e3 * (time.monotonic() - arrived) - self._delays_ms[port]
            )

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
    def surviving(self) -> Iterator[None]:
        """One bad message must not end a module, nor flood the log."""
        try:
            yield
        except Exception as error:
            if str(error) != self._fault and not self.stopping.is_set():
                known = isinstance(error, UserError)
                report(self._spec.name, str(error) if known else traceback.format_exc())
            self._fault, self._fault_at = str(error), time.monotonic()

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
            with self.surviving():
                if waiting.full():
                    raise UserError(f"a reader of {port} is stuck, so messages are being dropped")
                waiting.put((value, stamp))

        def deliver() -> None:
            while True:
                self._streams[port].write(*waiting.get())

        threading.Thread(target=deliver, daemon=True).start()
        return post

    def client(self, port: str) -> Client:
        if self.stopping.is_set():
            raise UserError(f"{self._spec.name} is shutting down")
        return self._clients[port]

    def call(self, port: str, *request: Any) -> list:
        return self.client(port).call(*request)

    def silent_s(self, port: str) -> float:
        arrivals = self._arrivals[port]
        return time.monotonic() - arrivals[-1] if arrivals else float("inf")

    def respond(self, request: yarp.Bottle, reply: yarp.Bottle) -> bool:
        # An exception that left this method would abort the process.
        try:
            verb, *arguments = read_bottle(request) or ["help"]
            fill_bottle(reply, self.reply_to(str(verb), arguments))
        except Exception as error:
            if not isinstance(error, UserError | OSError):
                report(self._spec.name, traceback.format_exc())
            reply.clear()
            fill_bottle(reply, ["nack", str(error)])
        return True

    def reply_to(self, verb: str, arguments: list) -> list:
        many = [Vocab("many")] if verb == "help" else []  # makes `yarp rpc` print one item a line
        return [*many, "ack", *self._dispatch(verb, arguments)]

    def _dispatch(self, verb: str, arguments: list) -> list:
        if verb not in self._commands:
            raise UserError(f"there is no command {verb!r}{suggest(verb, self._commands)}")
        method = self._commands[verb]
        signature = inspect.signature(method)
        try:
            bound = signature.bind(*arguments).arguments
        except TypeError:
            raise UserError(f"usage: {_usage(verb, method)}") from None
        values = []
        for name, value in bound.items():
            kind = signature.parameters[name].annotation
            for item in value if isinstance(value, tuple) else [value]:
                if isinstance(item, list) != (kind is list):
                    raise UserError(f"usage: {_usage(verb, method)}")
                values.append(item if kind is list else convert(name, str(item), kind))
        return method(*values)

    @command
    def help(self) -> list:
        """List the commands."""
        return [
            f"{_usage(verb, method)}: {method.__doc__}" for verb, method in self._commands.items()
        ]

    @command
    def status(self) -> list:
        """Reply with (key value) pairs: each input's rate and delay, a recent fault, and more."""
        now = time.monotonic()
        rates = [
            [port, sum(now - at < _RATE_WINDOW_S for at in list(arrivals)) / _RATE_WINDOW_S]
            for port, arrivals in self._arrivals.items()
        ]
        fault = self._fault if now - self._fault_at < 2 * _RATE_WINDOW_S else ""
        delays = list(self._delays_ms.items())
        return [
            ["rates_hz", rates],
            ["delays_ms", delays],
            ["fault", fault],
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
        self.stopModule()
        return []


def _usage(verb: str, method: Callable) -> str:
    words = [verb]
    for name, parameter in inspect.signature(method).parameters.items():
        word = name.upper() + ("..." if parameter.kind is parameter.VAR_POSITIONAL else "")
        words.append(word if parameter.default is parameter.empty else f"[{word}]")
    return " ".join(words)
