"""featureExtractor's settings and ports."""

from dataclasses import dataclass
from pathlib import Path

from icub_objects.ports.options import Settings, option
from icub_objects.ports.spec import ModuleSpec, Port


@dataclass(frozen=True)
class ExtractorSettings(Settings):
    model: str = option(
        "mobilenetv3_large_100.ra_in1k",
        "A timm model's name, or a folder with its config.json and model.safetensors.",
    )
    side_px: int = option(160, "Side of the picture that the network sees.", within=(32, 1024))
    device: str = option(
        "auto",
        "Where it runs: cpu, cuda, or auto for a GPU if any.",
        choices=("auto", "cpu", "cuda"),
    )

    def fetch(self) -> Path:
        """The network's ONNX file, which is downloaded and exported on first use."""
        from icub_objects.networks.cache import cached_export  # slow enough to delay `--help`

        folder = cached_export("icub_objects.features.backbone", self.model, str(self.side_px))
        return folder / "backbone.onnx"


MODULE = ModuleSpec(
    "featureExtractor",
    "Turns crops into vectors with a pretrained network.",
    ExtractorSettings,
    (
        Port("views:i", "Bottle", "The segmenter's views."),
        Port("views:o", "Bottle", "The same views, each with its vector."),
        Port("table:i", "Bottle", "The discoverer's views."),
        Port("table:o", "Bottle", "The same views, each with its vector."),
        Port("img:i", "ImageRgb", "Crops from another program, as caffeCoder takes them."),
        Port("img:o", "ImageRgb", "Each crop that was described."),
        Port("code:o", "Vector", "Each crop's vector, as caffeCoder gives it."),
    ),
    "icub_objects.features.module:FeatureExtractor",
    needs=(("views:i", "img:i"),),
)
