"""Bringing an application up for a command, and typing to it."""

import io
import os
import tempfile
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from icub_objects.errors import UserError
from icub_objects.features.settings import ExtractorSettings
from icub_objects.ports import network
from icub_objects.ports.spec import require_yarp
from icub_objects.teaching.settings import LONGEST_LESSON_S

if TYPE_CHECKING:
    from icub_objects.ports.launcher import Launch

TEACHER = "/objectTeacher/rpc"
TEACHER_SPEECH = "/objectTeacher/speech:o"


def has_display() -> bool:
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def quiet_yarp() -> None:
    """Import YARP without its line for each port that opens."""
    os.environ.setdefault("YARP_QUIET", "1")
    require_yarp()


@contextmanager
def application(
    platform: str,
    options: dict[str, dict[str, object]],
    *,
    private: bool,
    window: bool = False,
    announce: bool = False,
) -> Iterator["Launch"]:
    """Run a platform's application: on the user's name server, or a `private` one."""
    extractor = options.get("featureExtractor", {})
    ExtractorSettings(str(extractor.get("model", ExtractorSettings.model))).fetch()
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="icub-objects-")))
        variables = {}
        if private:
            if not network.isolate():
                print("No network namespace is allowed here, so the ports are open to the network.")
            variables = stack.enter_context(network.private_name_server(scratch))
        quiet_yarp()
        from icub_objects.ports.channels import start_network
        from icub_objects.ports.launcher import Launch

        start_network()
        launch = stack.enter_context(Launch(platform, scratch, options, window))
        if announce:
            stack.enter_context(network.announced(platform, variables))
        yield launch


def model_option(model: str | None) -> Path | str | None:
    return Path(model) if model and Path(model).is_dir() else model


@contextmanager
def printing_speech(prefix: str = "") -> Iterator[Callable[[str], bool]]:
    """Print what the teacher says. Gives a function that tells if a sentence has been printed."""
    from icub_objects.ports.channels import overhearing

    said: deque[str] = deque(maxlen=8)
    arrived = threading.Condition()

    def show(message: list, _: object) -> None:
        print(f"{prefix}{message[0]}", flush=True)
        with arrived:
            said.append(message[0])
            arrived.notify_all()

    def was_printed(sentence: str) -> bool:
        with arrived:  # speech travels apart from the RPC reply, and can be the later one
            found = arrived.wait_for(lambda: sentence in said, 0.5)
            said.clear()
            return found

    with overhearing(TEACHER_SPEECH, "Bottle", show):
        yield was_printed


def exchange(request: tuple[str, ...], was_printed: Callable[[str], bool]) -> list | None:
    """Send the teacher a request and see its reply printed. None means that it declined."""
    from icub_objects.ports.channels import ask

    try:
        reply = ask(TEACHER, *request, timeout_s=LONGEST_LESSON_S + 20)
        last = reply[-1]
    except UserError as error:
        reply, last = None, str(error)
    if not was_printed(last):
        print(last, flush=True)
    return reply


def converse(launch: "Launch") -> None:
    """Pass typed lines to the teacher and print what it says, until Ctrl-C or `quit`."""
    from icub_objects.ports.channels import ask

    done = threading.Event()

    def handle(line: str) -> None:
        if not line.startswith("stage "):
            exchange(("say", line), was_printed)
            return
        try:
            ask("/stageCamera/rpc", *line.split()[1:])
        except UserError as error:
            print(error, flush=True)

    def read() -> None:
        # Unbuffered, because Python cannot exit while a thread holds the lock of sys.stdin.
        for raw in io.FileIO(0, closefd=False):
            line = raw.decode(errors="replace").strip()
            if line in ("quit", "exit"):
                done.set()
            elif line:
                # A person can cancel a lesson while it runs; a script's lines wait their turn.
                worker = threading.Thread(target=handle, args=[line], daemon=True)
                worker.start()
                worker.join(0 if os.isatty(0) else None)

    with printing_speech("iCub: ") as was_printed, suppress(KeyboardInterrupt):
        print('Ready. Type "this is a mug", "what is this" or "list". Ctrl-C stops.', flush=True)
        threading.Thread(target=read, daemon=True).start()
        while not done.wait(0.3):
            print(launch.new_faults(), end="", flush=True)
