"""Bringing an application up for a command, and typing to it."""

import io
import os
import tempfile
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from icub_objects.errors import UserError
from icub_objects.features.settings import ExtractorSettings
from icub_objects.ports import network
from icub_objects.ports.doorway import Doorway
from icub_objects.ports.spec import quiet_yarp
from icub_objects.speech.settings import ListenerSettings
from icub_objects.teaching.settings import LONGEST_LESSON_S
from icub_objects.viewer.settings import ViewerSettings

if TYPE_CHECKING:
    from icub_objects.ports.launcher import Launch

TEACHER = "/objectTeacher/rpc"
TEACHER_TEXT = "/objectTeacher/text:o"
LISTENER = "/speechListener/rpc"
LISTENER_HEARD = "/speechListener/heard:o"


def has_display() -> bool:
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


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
    ListenerSettings().fetch()
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="icub-objects-")))
        server = None
        if private:
            doorway = stack.enter_context(closing(Doorway(ViewerSettings.http_port)))
            options = options | {"objectViewer": {"http_port": doorway.port, "host": "127.0.0.1"}}
            if network.isolate():
                doorway.open()
            else:
                doorway.close()
                print("No network namespace is allowed here, so the ports are open to the network.")
            server = stack.enter_context(network.NameServer(scratch))
        quiet_yarp()
        from icub_objects.ports.channels import start_network
        from icub_objects.ports.launcher import Launch

        start_network()
        launch = stack.enter_context(Launch(platform, scratch, options, window, server))
        if announce:
            stack.enter_context(network.announced(platform, server.variables if server else {}))
        yield launch


def name_or_path(text: str | None) -> Path | str | None:
    """Modules run in another folder, so what names a file must reach them as a path."""
    return Path(text) if text and Path(text).exists() else text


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

    with overhearing(TEACHER_TEXT, "Bottle", show):
        yield was_printed


@contextmanager
def printing_heard() -> Iterator[list[list[str]]]:
    """Print what the listener hears, and give a list that fills with its (text, verdict) pairs."""
    from icub_objects.ports.channels import overhearing

    heard: list[list[str]] = []

    def show(message: list, _: object) -> None:
        text, verdict = message
        if verdict != "own voice":
            print(f"  (heard {text!r}: {verdict})", flush=True)
        heard[:] = [*heard[-9:], message]

    with overhearing(LISTENER_HEARD, "Bottle", show):
        yield heard


@contextmanager
def speaking_aloud() -> Iterator[None]:
    """Give the teacher a voice on this computer, where Piper and a player are installed."""
    from icub_objects.ports.channels import ask, overhearing
    from icub_objects.speech import voice
    from icub_objects.teaching.language import Language

    with ExitStack() as stack:
        speaker = voice.VOICES.get(Language(ask(TEACHER, "get", "language")[0]).code)
        if speaker and voice.can_play():
            try:
                speak = stack.enter_context(voice.loudspeaker(speaker))
                stack.enter_context(overhearing(TEACHER_TEXT, "Bottle", lambda m, _: speak(m[0])))
            except UserError as error:
                print(f"Replies are printed only, because {error}")
        yield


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
        try:
            if line in ("mute", "unmute", "talk"):
                ask(LISTENER, line)
            elif line.startswith("stage "):
                ask("/stageCamera/rpc", *line.split()[1:])
            else:
                exchange(("say", line), was_printed)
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

    with printing_speech("iCub: ") as was_printed, printing_heard(), suppress(KeyboardInterrupt):
        print(f"The page is at {dict(ask('/objectViewer/rpc', 'status'))['page']}")
        print(
            'Ready. Say or type "this is a mug", "what is this" or "list". Ctrl-C stops.',
            flush=True,
        )
        threading.Thread(target=read, daemon=True).start()
        while not done.wait(0.3):
            for line in launch.tend():
                print(line, flush=True)
