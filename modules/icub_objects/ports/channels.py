"""Ports that carry Python values: streams in and out, and RPC clients."""

import queue
import socket
import threading
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import closing, contextmanager, suppress
from typing import Any

import numpy as np
import yarp

from icub_objects.errors import UserError
from icub_objects.ports import registry, wire
from icub_objects.ports.commands import Unanswered

_IMAGES = "ImageRgb", "ImageMono", "ImageFloat", "ImageRgbFloat"


def _take_picture(image: yarp.Image) -> np.ndarray:
    try:
        return wire.pixels(image).copy()
    finally:
        # YARP leaves its buffer as it was when an empty picture arrives, so an old one would pass.
        image.resize(0, 0)


_READERS: dict[str, Callable[[Any], Any]] = {
    "Bottle": wire.read_bottle,
    "Sound": wire.read_sound,
    **dict.fromkeys(_IMAGES, _take_picture),
    "Vector": lambda vector: wire.numbers(vector).copy(),
}
_WRITERS: dict[str, Callable[[Any, Any], Any]] = {
    "Bottle": lambda bottle, values: (bottle.clear(), wire.fill_bottle(bottle, values)),
    **dict.fromkeys(_IMAGES, wire.fill_image),
    "Vector": wire.fill_vector,
}


def start_network() -> None:
    yarp.Network.init()
    if not yarp.Network.checkNetwork(3.0):
        raise UserError("no YARP name server answers: start yarpserver, or see `yarp conf`")


def is_there(port: str) -> bool:
    """Whether its program is alive. Unlike YARP's own test, this cannot hang on a frozen one."""
    contact = yarp.Network.queryName(port)
    with suppress(OSError):
        if contact.isValid():
            socket.create_connection((contact.getHost(), contact.getPort()), 1).close()
            return True
    return False


def open_port(port: Any, name: str) -> Any:
    if not port.open(name):
        raise UserError(f"the port {name} cannot be opened; is another program using that name?")
    if name:
        registry.open_ports()[port.getName()] = port.where()
    return port


def close_port(port: Any) -> None:
    registry.open_ports().pop(port.getName(), None)
    # The port's own wrappers keep the GIL, which a callback in progress needs to finish.
    yarp.Contactable.interrupt(port)
    yarp.Contactable.close(port)


class Stream:
    """A buffered port. The name "..." lets the name server choose one."""

    def __init__(self, name: str, kind: str, lossless: bool = False) -> None:
        self.port = getattr(yarp, f"BufferedPort{kind}")()
        self.port.setStrict(lossless)
        open_port(self.port, name)
        self._kind, self._lossless = kind, lossless
        self._write_lock = threading.Lock()

    def listen(self, handle: Callable[[Callable[[], Any], yarp.Stamp], None]) -> None:
        """Call `handle` on the port's thread, with each message's reader and stamp.

        `handle` must not raise: that would abort the process.
        """

        # Not a blocking read: the bindings keep the GIL through one on a port of bottles or sound.
        def on_read(_: object, message: Any, *__: object) -> None:
            stamp = yarp.Stamp()
            if not self.port.getEnvelope(stamp):
                stamp.update()
            handle(lambda: _READERS[self._kind](message), stamp)

        base = getattr(yarp, f"{self._kind}Callback")
        self._callback = type("Callback", (base,), {"onRead": on_read})()
        self.port.useCallback(self._callback)

    def write(self, value: Any, stamp: yarp.Stamp | None = None) -> None:
        with self._write_lock:
            _WRITERS[self._kind](self.port.prepare(), value)
            if stamp is not None:
                self.port.setEnvelope(stamp)
            self.port.write(self._lossless)

    def close(self) -> None:
        close_port(self.port)


class Client:
    """An RPC client whose calls time out.

    YARP's own timeout drops the connection, and the name server restores a persistent one only when
    a port is opened anew. So a thread does the waiting, and a late reply is thrown away.
    """

    def __init__(self, name: str, peer: str, port: yarp.Contactable | None = None) -> None:
        self.port = open_port(port or yarp.RpcClient(), name)
        self._peer = peer
        self._requests: queue.SimpleQueue[tuple[tuple, Future] | None] = queue.SimpleQueue()
        threading.Thread(target=self._serve, daemon=True).start()

    def call(self, *request: Any, timeout_s: float = 10.0) -> list:
        """Return what follows `ack`, or raise what follows `nack`."""
        reply = self.exchange(*request, timeout_s=timeout_s)
        if reply[0] != "ack":
            raise UserError(" ".join(map(str, reply[1:])) or f"{self._peer} refused {request[0]}")
        return reply[1:]

    def exchange(self, *request: Any, timeout_s: float = 10.0) -> list:
        """Return the whole reply, for programs that have other manners."""
        future: Future[list] = Future()
        self._requests.put((request, future))
        try:
            reply = future.result(timeout_s)
        except TimeoutError:
            future.cancel()
            raise Unanswered(f"{self._peer} did not answer within {timeout_s:g} s") from None
        if not reply:
            raise Unanswered(f"{self._peer} is not running, or not connected")
        return reply

    def _serve(self) -> None:
        for request, future in iter(self._requests.get, None):
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(self._send(request))
                except Exception as error:  # or this thread would end, and every later call fail
                    future.set_exception(error)

    def _send(self, request: tuple) -> list:
        reply = yarp.Bottle()
        if self.port.getOutputCount():
            self.port.write(wire.fill_bottle(yarp.Bottle(), request), reply)
        return wire.read_bottle(reply)

    def close(self) -> None:
        self._requests.put(None)
        close_port(self.port)


class Caller(Client):
    """A client that connects by itself, and has no name to leave behind."""

    def __init__(self, peer: str, longest_s: float) -> None:
        super().__init__("", peer, yarp.Port())
        self.port.setTimeout(longest_s + 0.1)  # or a frozen peer would keep it from closing

    def _send(self, request: tuple) -> list:
        if not self.port.getOutputCount() and is_there(self._peer):
            yarp.Contactable.addOutput(self.port, self._peer)
        return super()._send(request)


class Server(yarp.PortReader):
    """A port that answers each request with what `respond` returns, which must not raise."""

    def __init__(self, name: str, respond: Callable[[list], list]) -> None:
        super().__init__()
        self._respond, self.port = respond, yarp.Port()
        self.port.setReader(self)
        open_port(self.port, name)

    def read(self, connection: yarp.ConnectionReader) -> bool:
        request = yarp.Bottle()
        if not (connection.isValid() and request.read(connection)):
            return False
        reply = wire.fill_bottle(yarp.Bottle(), self._respond(wire.read_bottle(request)))
        writer = connection.getWriter()
        return writer is None or reply.write(writer)


def connected_to(port: str, longest_s: float = 120.0) -> closing[Caller]:
    return closing(Caller(port, longest_s))


def ask(port: str, *request: Any, timeout_s: float = 10.0) -> list:
    """Make one call to a module's rpc port, on a connection of its own."""
    with connected_to(port, timeout_s) as client:
        return client.call(*request, timeout_s=timeout_s)


@contextmanager
def overhearing(port: str, kind: str, handle: Callable[[Any, yarp.Stamp], Any]) -> Iterator[None]:
    """Call `handle`, on another thread, with all that an output port sends during the block."""
    # Not "...", since a restarted name server would give that name to another port.
    stream = Stream(f"/tmp/icub-objects/{uuid.uuid4().hex}", kind, lossless=True)

    faults: list[Exception] = []

    def guarded(read: Callable[[], Any], stamp: yarp.Stamp) -> None:
        try:
            handle(read(), stamp)
        except Exception as error:
            faults.append(error)

    def connect() -> bool:
        return is_there(port) and yarp.Network.connect(port, stream.port.getName(), "tcp", True)

    def stay_connected() -> None:
        while not done.wait(0.2):  # its program may be restarted
            if not stream.port.getInputCount():
                connect()

    stream.listen(guarded)
    done, keeper = threading.Event(), threading.Thread(target=stay_connected, daemon=True)
    with closing(stream):
        if not connect():
            raise UserError(f"{port} is not there; is the application running?")
        keeper.start()
        try:
            yield
        finally:
            done.set()
            keeper.join()
    if faults:
        raise faults[0]
