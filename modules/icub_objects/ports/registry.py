"""Keeping this process's ports known to a name server that is restarted."""

import socket
import threading
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import cache

import yarp

_RETRY_S = 0.2
_NEAR = 1000  # port numbers; a lab takes months to use up that many


def _server_address() -> tuple[str, int]:
    server = yarp.Network.getNameServerContact()
    return server.getHost(), server.getPort()


def after_each_restart(act: Callable[[], None], ending: threading.Event) -> None:
    """Call `act`, on a thread of its own, whenever the name server has been away and is back."""
    address = _server_address()

    def watch() -> None:
        # An idle connection costs nothing, whereas queries would fill the server's log.
        was_away = False
        while not ending.is_set():
            with suppress(OSError), socket.create_connection(address, 2) as line:
                line.settimeout(None)
                line.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
                for option in (socket.TCP_KEEPIDLE, socket.TCP_KEEPINTVL):
                    line.setsockopt(socket.IPPROTO_TCP, option, 2)
                if was_away:
                    act()
                line.recv(1)
            was_away = True
            ending.wait(_RETRY_S)

    threading.Thread(target=watch, daemon=True).start()


@cache
def open_ports() -> dict[str, yarp.Contact]:
    """By name. What is put here is registered again; its connections outlive the server anyway."""
    contacts: dict[str, yarp.Contact] = {}
    after_each_restart(lambda: _register(list(contacts.values())), threading.Event())
    return contacts


def _register(contacts: list[yarp.Contact]) -> None:
    missing = [c for c in contacts if not yarp.Network.queryName(c.getName()).isValid()]
    highest = max((contact.getPort() for contact in missing), default=0)
    # The server counts upwards and ignores the numbers that it is told of, so ours are used up.
    while missing:
        number = yarp.Network.registerName(spare := f"/{uuid.uuid4().hex}").getPort()
        yarp.Network.unregisterName(spare)
        if not highest - _NEAR < number < highest:
            break
    for contact in missing:
        yarp.Network.registerContact(contact)
        # Without this, which the bindings cannot send, it gets no persistent connection.
        with suppress(OSError), socket.create_connection(_server_address(), 2) as line:
            line.sendall(f"NAME_SERVER announce {contact.getName()}\n".encode())
            line.recv(1024)
