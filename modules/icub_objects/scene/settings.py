"""sceneKeeper's settings and ports."""

from dataclasses import dataclass

from icub_objects.errors import UserError
from icub_objects.ports.body import BODY_PORTS, BodySettings
from icub_objects.ports.options import convert, option
from icub_objects.ports.spec import ModuleSpec, Port


@dataclass(frozen=True)
class KeeperSettings(BodySettings):
    camera: str = option(
        "left",
        "Where the depth camera is: left (the eye), unknown, or x,y,z,rx,ry,rz from between the"
        " eyes: metres right, down and ahead, and a rotation vector in degrees.",
    )
    torso_at_rest: bool = option(False, "Take the torso's joints as 0 while it sends no state.")
    reach_m: float = option(
        1.5, "Things further from the camera are left out.", within=(0.1, 20), live=True
    )
    keep_s: float = option(
        30.0, "How long a thing out of sight keeps its id.", within=(0, 3600), live=True
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.camera not in ("left", "unknown") and len(self.mounting) != 6:
            raise UserError(f"camera must be left, unknown or six numbers, not {self.camera!r}")

    @property
    def mounting(self) -> list[float]:
        return [
            convert("camera", word, float) for word in self.camera.split(",") if "," in self.camera
        ]


MODULE = ModuleSpec(
    "sceneKeeper",
    "Keeps the names and places of the things on the table.",
    KeeperSettings,
    (
        Port("views:i", "Bottle", "The classifier's table:o."),
        *BODY_PORTS,
        Port("left_hand:i", "Bottle", "The left Cartesian controller's state:o. Optional."),
        Port("right_hand:i", "Bottle", "The same for the right."),
        Port(
            "objects:o", "Bottle", "(((id N) (name S) (seen B) (frame F) (centre_m ...) ...) ...)"
        ),
        Port("collector:rpc", "Bottle", "To objectsPropertiesCollector's rpc. Optional."),
    ),
    "icub_objects.scene.module:SceneKeeper",
    needs=(("views:i",),),
)
