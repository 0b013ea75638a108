"""Checking a set-up, from the bindings to each connection."""

import shutil
import subprocess
import sys
from collections.abc import Iterator

from icub_objects.errors import UserError
from icub_objects.features.settings import ExtractorSettings
from icub_objects.ports.spec import quiet_yarp
from icub_objects.speech.settings import ListenerSettings

_YARP_VERSION = "3.12"
_PROGRAMS = ("yarpserver", "yarpmanager-console", "fc-match")

type Finding = tuple[bool, str]


def doctor(platform: str | None = None, /, *, fetch: bool = False) -> None:
    """Check bindings, name server, modules, connections and microphone, and say how to mend each.

    Args:
        platform: The application to check. Default: the one that is running.
        fetch: Download and prepare the models now, so that everything works offline afterwards.
    """
    from icub_objects.ports import applications

    if platform:
        applications.platform_file(platform)
    if fetch:
        from icub_objects.discovery.methods import load_method, warm_up
        from icub_objects.speech import voice

        warm_up(load_method())
        ListenerSettings().fetch()
        if voice.installed():
            voice.fetch(voice.VOICES["en"])
        print(f"ok       the models are ready in {ExtractorSettings().fetch().parents[1]}")
    all_fine = True
    for fine, text in _examine(platform):
        print(f"{'ok' if fine else 'PROBLEM':9}{text}", flush=True)
        all_fine &= fine
    if not all_fine:
        sys.exit(1)


def _examine(platform: str | None) -> Iterator[Finding]:
    from icub_objects.ports import network

    running = network.join_announced()
    try:
        quiet_yarp()
    except UserError as error:
        yield False, str(error)
        return
    missing = [program for program in _PROGRAMS if not shutil.which(program)]
    for program in missing:
        yield False, f"{program} is not on the PATH: run this through pixi"
    if missing:
        return
    yield _version()
    if network.name_server_answers():
        yield True, "a name server answers"
        from icub_objects.ports.channels import start_network
        from icub_objects.ports.health import examine

        start_network()
        yield from examine(platform or running, {})
    elif platform:
        yield False, "no name server answers: start yarpserver, or see `yarp conf`"
    else:
        yield True, "no name server is running; demo and run start their own"


def _version() -> Finding:
    version = subprocess.check_output(["yarp", "version"], text=True).split()[-1]
    if version.startswith(f"{_YARP_VERSION}."):
        return True, f"YARP {version}, with its Python bindings"
    return False, f"YARP is {version}: install {_YARP_VERSION}, as `pixi install` does"
