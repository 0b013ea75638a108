"""A way from this machine's loopback into a private network namespace, for the browser."""

import socket
import threading
from contextlib import suppress


class Doorway:
    """Make it before the process leaves its namespace, and `open` it after.

    A socket stays in the namespace where it was made, so this one still hears the browser.
    """

    def __init__(self, port: int) -> None:
        try:
            self._outside = socket.create_server(("127.0.0.1", port))
        except OSError:
            self._outside = socket.create_server(("127.0.0.1", 0))
        self.port: int = self._outside.getsockname()[1]

    def open(self) -> None:
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self) -> None:
        self._outside.close()

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                threading.Thread(
                    target=self._join, args=self._outside.accept()[:1], daemon=True
                ).start()

    def _join(self, browser: socket.socket) -> None:
        with (
            browser,
            suppress(OSError),
            socket.create_connection(("127.0.0.1", self.port)) as server,
        ):
            browser.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            threading.Thread(target=_pump, args=(browser, server), daemon=True).start()
            _pump(server, browser)


def _pump(source: socket.socket, target: socket.socket) -> None:
    with suppress(OSError):
        while data := source.recv(2**16):
            target.sendall(data)
        target.shutdown(socket.SHUT_WR)
