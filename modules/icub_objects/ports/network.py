"""A YARP network of our own, for when the user has none or theirs must be left alone."""

import fcntl
import json
import os
import socket
import struct
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Self

import psutil
from platformdirs import user_state_path

from icub_objects.errors import UserError
from icub_objects.files import replacing
from icub_objects.ports.tether import tethered_group

_SIOCSIFFLAGS, _IFF_UP = 0x8914, 1


def isolate() -> bool:
    """Move this process into a network namespace with loopback only, if the system allows it.

    YARP listens on every interface and asks for no password, so nothing else keeps a camera
    private. For a user who is not root this works only before the first thread starts.
    """
    user, group = os.geteuid(), os.getegid()
    # Some systems grant the namespace and then refuse its use, and there is no way back out of it.
    if subprocess.run(_probe(user), capture_output=True, check=False).returncode:
        return False
    os.unshare(os.CLONE_NEWNET | (os.CLONE_NEWUSER if user else 0))
    if user:
        Path("/proc/self/setgroups").write_text("deny")
        Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
        Path("/proc/self/gid_map").write_text(f"{group} {group} 1")
    with socket.socket() as handle:
        fcntl.ioctl(handle, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP))
    return True


def _probe(user: int) -> list[str]:
    return ["unshare", "--net", *(["--map-root-user"] if user else []), "true"]


class NameServer:
    """Runs on loopback during a block, and points this process and its children at itself."""

    def __init__(self, folder: Path) -> None:
        # It numbers ports upwards from its own, and from 32768 outgoing connections take them.
        self._port = next(port for port in range(20_000, 32_000, 1000) if not _listens(port))
        (config := folder / "yarp-config").mkdir()
        (config / "yarp.conf").write_text(f"127.0.0.1 {self._port} yarp\n")
        self.variables = {
            "YARP_CONFIG_HOME": str(config),
            "YARP_IP": "127.0.0.1",
            "YARP_NAMESPACE": "/root",
        }
        self.process: subprocess.Popen | None = None

    def __enter__(self) -> Self:
        os.environ.update(self.variables)
        with ExitStack() as stack:
            stack.callback(lambda: self.process and self.process.wait())
            self._group = stack.enter_context(tethered_group())
            self.revive()
            self._stack = stack.pop_all()
        return self

    def revive(self) -> None:
        """Start it, unless it is running."""
        if self.process and self.process.poll() is None:
            return
        command = ["yarpserver", "--read", "--ip", "127.0.0.1", "--socket", str(self._port)]
        quiet = subprocess.DEVNULL
        self.process = server = subprocess.Popen(
            command, stdin=quiet, stdout=quiet, stderr=quiet, process_group=self._group
        )
        while not _listens(self._port):
            if server.poll() is not None:
                raise UserError(f"yarpserver ended at once, with status {server.returncode}")
            time.sleep(0.02)

    def __exit__(self, *_: object) -> None:
        self._stack.close()


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _note_path() -> Path:
    return user_state_path("icub-objects") / "running.json"


@contextmanager
def announced(platform: str, variables: dict[str, str]) -> Iterator[None]:
    """Leave a note by which `say` and `doctor` find the running application."""
    note = {"pid": os.getpid(), "started": psutil.Process().create_time()}
    with replacing(_note_path()) as scratch:
        scratch.write_text(json.dumps(note | {"platform": platform, "variables": variables}))
    try:
        yield
    finally:
        _note_path().unlink(missing_ok=True)


def join_announced() -> str | None:
    """Enter the network of the application that `run` started, and return its platform."""
    with suppress(FileNotFoundError, psutil.NoSuchProcess):
        note = json.loads(_note_path().read_text())
        owner = psutil.Process(note["pid"])
        if abs(owner.create_time() - note["started"]) < 2 and owner.status() != "zombie":
            for kind in ("user", "net"):
                namespace = Path(f"/proc/{note['pid']}/ns/{kind}")
                if not namespace.samefile(f"/proc/self/ns/{kind}"):
                    with namespace.open() as handle:
                        os.setns(handle)
            os.environ.update(note["variables"])
            return note["platform"]
    return None


def name_server_answers() -> bool:
    """Whether the user's own name server is up. A child asks, so that no thread starts here."""
    with suppress(subprocess.TimeoutExpired):
        return not subprocess.run(["yarp", "where"], capture_output=True, timeout=10).returncode
    return False
