"""What is wrong with a running application, in words. `doctor` prints it, and the page shows it."""

from collections.abc import Iterator
from typing import NamedTuple

import yarp

from icub_objects.errors import UserError
from icub_objects.ports import applications
from icub_objects.ports.channels import ask, is_there
from icub_objects.ports.spec import all_specs

_MICROPHONE = "/microphone/audio:o"
_SILENT_DB, _CLIPPING_DB = -70, -0.1
_OPTIONAL = "/cartesianController/"
_PATIENCE_S = 2.0
# When a stage is starved, so are those after it, and only the first is worth naming.
_CHAINS = (
    ("motionSegmenter", "featureExtractor", "rlsClassifier", "objectViewer", "gazeFollower"),
    ("stereoDepth", "objectDiscoverer", "sceneKeeper"),
)


class Finding(NamedTuple):
    fine: bool
    text: str


def examine(platform: str | None, statuses: dict[str, dict]) -> Iterator[Finding]:
    """Without a platform, the one that fits the open ports best. Fills in each module's status."""
    candidates = {
        name: applications.read(applications.platform_file(name))
        for name in ([platform] if platform else applications.platforms())
    }
    ports = {port for app in candidates.values() for link in app.connections for port in link}
    present = set(filter(is_there, ports))
    if not platform and "/objectTeacher/rpc" not in present and len(present) < 2:
        yield Finding(True, "no application is running")
        return

    def fit(name: str) -> float:
        return sum(1 if set(link) <= present else -0.1 for link in candidates[name].connections)

    platform = max(candidates, key=fit)
    application = candidates[platform]
    for module in (spec.name for spec in all_specs() if spec.name in application.executables):
        try:
            status = statuses[module] = dict(ask(f"/{module}/rpc", "status", timeout_s=_PATIENCE_S))
            yield Finding(not status["fault"], f"{module}: {status['fault'] or 'running'}")
        except UserError as error:
            verb = "restart" if is_there(f"/{module}/rpc") else "start"
            yield Finding(False, f"{error}: {verb} {module} in yarpmanager, or `run {platform}`")
            present = {port for port in present if not port.startswith(f"/{module}/")}
    yield from dict.fromkeys(_connections(application, present))
    if "speechListener" in statuses and _MICROPHONE in present:
        yield _microphone(statuses["speechListener"])
    hand, table = _CHAINS
    yield from _flow(hand, statuses)
    if statuses.get("stageCamera", {}).get("table", True):  # without one it sends no depth
        yield from _flow(table, statuses)


def _flow(chain: tuple[str, ...], statuses: dict[str, dict]) -> Iterator[Finding]:
    needs = {spec.name: spec.needs for spec in all_specs()}
    for module in (name for name in chain if name in statuses):
        status = statuses[module]
        for port in status["starved"]:
            yield Finding(False, f"nothing reaches /{module}/{port}: mend what feeds it")
        if status["starved"]:
            return
        if not status.get("ready", True):
            yield Finding(
                False, f"{module} is still loading, which can take minutes the first time"
            )
            return
        rates_hz, (needed, *_) = dict(status["rates_hz"]), needs[module]
        port = max(needed, key=rates_hz.__getitem__)
        yield Finding(True, f"/{module}/{port} gets {rates_hz[port]:.0f} frames a second")


def _connections(application: applications.Application, present: set[str]) -> Iterator[Finding]:
    for source, target in application.connections:
        ours = source.split("/")[1] in application.executables
        optional = _OPTIONAL in source or (
            source == _MICROPHONE and "yarpdev" not in application.executables
        )
        if target == "/iSpeak" and target not in present:
            yield Finding(False, "/iSpeak is missing, so the robot is silent: start iSpeak")
        elif source not in present and not ours and not optional:
            yield Finding(False, f"{source} is missing: start the program that owns it")
        elif {source, target} <= present and not _linked(source, target):
            yield Finding(False, f"a connection is missing: yarp connect {source} {target}")


def _microphone(status: dict) -> Finding:
    level = f"the microphone peaks at {status['level_db']:.0f} dB"
    if status["starved"]:
        return Finding(False, "no sound arrives: send startRecording_RPC to /microphone/rpc")
    if status["level_db"] < _SILENT_DB:
        return Finding(False, f"{level}, which is silence: unmute it, or choose another input")
    if status["level_db"] > _CLIPPING_DB:
        return Finding(False, f"{level} and clips: turn its gain down")
    return Finding(True, level + (", but the listener is muted" if status["muted"] else ""))


def _linked(source: str, target: str) -> bool:
    # YARP counts a connection only if it has the carrier that is asked about.
    style = yarp.ContactStyle()
    style.quiet, style.timeout = True, _PATIENCE_S
    for style.carrier in ("fast_tcp", "tcp", "udp", "mcast"):
        if yarp.Network.isConnected(source, target, style):
            return True
    return False
