"""objectDiscoverer's settings and ports."""

from dataclasses import dataclass
from pathlib import Path

from icub_objects.errors import UserError
from icub_objects.ports.options import Settings, option
from icub_objects.ports.spec import ModuleSpec, Port


@dataclass(frozen=True)
class DiscovererSettings(Settings):
    method: str = option("context", "Ours, or the paper's.", choices=("context", "paper"))
    weights: Path | None = option(None, "A folder that `icub-objects train` wrote.")
    fx: float = option(
        0.0, "Focal length in pixels; 0 asks the camera.", within=(0, 1e5), live=True
    )
    fy: float = option(0.0, "The vertical one; 0 means fx.", within=(0, 1e5), live=True)
    cx: float = option(
        0.0, "Principal point's column; 0 means the middle.", within=(0, 1e5), live=True
    )
    cy: float = option(0.0, "Its row; 0 means the middle.", within=(0, 1e5), live=True)
    max_rate_hz: float = option(
        10.0, "Most frames to work on a second.", within=(0.1, 100), live=True
    )
    max_objects: int = option(40, "How many to report, largest first.", within=(1, 250), live=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.fx and (self.fy or self.cx or self.cy):
            raise UserError("fy, cx and cy are used only together with fx")


MODULE = ModuleSpec(
    "objectDiscoverer",
    "Finds unknown objects in depth pictures.",
    DiscovererSettings,
    (
        Port("depth:i", "ImageFloat", "Depth in metres, or as ImageMono16 in millimetres."),
        Port("world:i", "ImageRgbFloat", "Instead of depth: SFM's points, in the root frame."),
        Port("img:i", "ImageRgb", "Colour on the same pixels, paired by time stamp. Optional."),
        Port("camera:rpc", "Bottle", "To the depth camera's rpc, for its intrinsics."),
        Port("objects:o", "Bottle", "(frame F) (objects (((label N) (centre_m ...) ...) ...))"),
        Port("blobs:o", "Bottle", "((tlx tly brx bry) ...) as float64, like lbpExtract's."),
        Port("labels:o", "ImageMono", "0 no reading, 1 background, and from 2 each object's mask."),
        Port("img:o", "ImageRgb", "The objects in colours, for yarpview."),
        Port("views:o", "Bottle", "The objects' views, for featureExtractor."),
    ),
    "icub_objects.discovery.module:ObjectDiscoverer",
    needs=(("depth:i", "world:i"),),
)
