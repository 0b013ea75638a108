"""The settings and ports of modules that need to know where the eyes are."""

from dataclasses import dataclass

from icub_objects.ports.options import Settings, option
from icub_objects.ports.spec import Port


@dataclass(frozen=True)
class BodySettings(Settings):
    head: str = option("v2", "The robot's kinematics.", choices=("v1", "v2", "icub-sim"))


BODY_PORTS = (
    Port("head:i", "Bottle", "The head's state:o."),
    Port("torso:i", "Bottle", "The torso's state:o."),
)
