"""Checking a set-up, from the bindings to each connection."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from typing import NamedTuple

from icub_objects.cli import session
from icub_objects.errors import UserError
from icub_objects.features.settings import ExtractorSettings
from icub_objects.ports import applications, network
from icub_objects.ports.spec import all_specs
from icub_objects.speech.settings import ListenerSettings

_YARP_VERSION = "3.12"
_MICROPHONE = "/microphone/audio:o"
_SILENT_DB, _CLIPPING_DB = -70, -0.1
_PROGRAMS = ("yarpserver", "yarpmanager-console", "fc-match")
_CHAIN = (
    ("motionSegmenter", "img:i"),
    ("featureExtractor", "views:i"),
    ("rlsClassifier", "views:i"),
)


class Finding(NamedTuple):
    fine: bool
    text: str


def doctor(platform: str | None = None, /, *, fetch: bool = False) -> None:
    """Check bindings, name server, modules, connections and microphone, and say how to mend each.

    Args:
        platform: The application to check. Default: the one that is running.
        fetch: Download and prepare the models now, so that everything works offline afterwards.
    """
    if platform:
        applications.platform_file(platform)
    if fetch:
        from icub_objects.speech import voice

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
    running = network.join_announced()
    try:
        session.quiet_yarp()
    except UserError as error:
        yield Finding(False, str(error))
        return
    missing = [program for program in _PROGRAMS if not shutil.which(program)]
    for program in missing:
        yield Finding(False, f"{program} is not on the PATH: run this through pixi")
    if missing:
        return
    yield _version()
    if network.name_server_answers():
        yield Finding(True, "a name server answers")
        yield from _examine_application(platform or running)
    elif platform:
        yield Finding(False, "no name server answers: start yarpserver, or see `yarp conf`")
    else:
        yield Finding(True, "no name server is running; demo and run start their own")


def _version() -> Finding:
    version = subprocess.check_output(["yarp", "version"], text=True).split()[-1]
    if version.startswith(f"{_YARP_VERSION}."):
        return Finding(True, f"YARP {version}, with its Python bindings")
    return Finding(False, f"YARP is {version}: install {_YARP_VERSION}, as `pixi install` does")


def _microphone(status: dict) -> Finding:
    level = f"the microphone peaks at {status['level_db']:.0f} dB"
    if not dict(status["rates_hz"])["audio:i"]:
        return Finding(False, "no sound arrives: send startRecording_RPC to /microphone/rpc")
    if status["level_db"] < _SILENT_DB:
        return Finding(False, f"{level}, which is silence: unmute it, or choose another input")
    if status["level_db"] > _CLIPPING_DB:
        return Finding(False, f"{level} and clips: turn its gain down")
    return Finding(True, level + (", but the listener is muted" if status["muted"] else ""))


def _linked(source: str, target: str) -> bool:
    import yarp

    # YARP counts a connection only if it has the carrier that is asked about.
    style = yarp.ContactStyle()
    style.quiet = True
    for style.carrier in ("tcp", "fast_tcp", "udp", "mcast"):
        if yarp.Network.isConnected(source, target, style):
            return True
    return False


def _examine_application(platform: str | None) -> Iterator[Finding]:
    import yarp

    from icub_objects.ports.channels import ask, start_network

    start_network()
    candidates = {
        name: applications.read(applications.platform_file(name))
        for name in ([platform] if platform else applications.platforms())
    }
    ports = {port for app in candidates.values() for link in app.connections for port in link}
    present = set(filter(yarp.Network.exists, ports))
    if not platform and not yarp.Network.exists(session.TEACHER) and len(present) < 2:
        yield Finding(True, "no application is running")
        return
    platform = max(
        candidates, key=lambda name: sum(a in present for a, _ in candidates[name].connections)
    )
    application = candidates[platform]
    statuses = {}
    for module in (spec.name for spec in all_specs() if spec.name in application.executables):
        try:
            status = statuses[module] = dict(ask(f"/{module}/rpc", "status", timeout_s=3))
            yield Finding(not status["fault"], f"{module}: {status['fault'] or 'running'}")
        except UserError as error:
            yield Finding(False, f"{error}: start {module} in yarpmanager, or `run {platform}`")
    for source, target in application.connections:
        if source == _MICROPHONE and "yarpdev" not in application.executables:
            continue  # this platform brings no microphone
        if target == "/iSpeak" and target not in present:
            yield Finding(False, "/iSpeak is missing, so the robot is silent: start iSpeak")
        elif source not in present and source.split("/")[1] not in application.executables:
            yield Finding(False, f"{source} is missing: start the program that owns it")
        elif {source, target} <= present and not _linked(source, target):
            yield Finding(False, f"a connection is missing: yarp connect {source} {target}")
    if "speechListener" in statuses and _MICROPHONE in present:
        yield _microphone(statuses["speechListener"])
    for module, port in (link for link in _CHAIN if link[0] in statuses):
        rate_hz = dict(statuses[module]["rates_hz"])[port]
        if not rate_hz:
            yield Finding(False, f"nothing reaches /{module}/{port}: mend what feeds it")
            break
        yield Finding(True, f"/{module}/{port} gets {rate_hz:.0f} frames a second")
