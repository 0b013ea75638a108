"""Child processes that cannot outlive this one, even if it is killed."""

import os
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress

# Its input ends when we do. Modules get a few seconds to close their ports.
_KEEPER = "trap '' TERM HUP; read _; kill -TERM 0; sleep 3; kill -KILL 0"


@contextmanager
def tethered_group() -> Iterator[int]:
    """A `process_group` for Popen, which Ctrl-C does not reach. It is killed after the block."""
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        ["sh", "-c", _KEEPER], stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, process_group=0
    ) as keeper:
        try:
            yield keeper.pid
        finally:
            with suppress(ProcessLookupError):
                os.killpg(keeper.pid, signal.SIGKILL)
