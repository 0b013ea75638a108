"""Downloading a timm model and exporting its feature maps; run by `networks.cache`."""

import hashlib
import logging
from pathlib import Path

import timm
import torch

from icub_objects.networks.cache import exporter_main
from icub_objects.networks.export import export

_MAPS = 4  # the last ones; earlier maps are large and add nothing to a colour histogram


class Backbone(torch.nn.Module):
    """Maps a (1, side, side, 3) uint8 RGB picture to (1, channels, rows, columns) maps."""

    def __init__(self, model: str, side_px: int) -> None:
        super().__init__()
        if Path(model).is_dir():
            model = f"local-dir:{model}"
        elif "/" in model:
            model = f"hf-hub:{model}"
        config = timm.create_model(model).pretrained_cfg
        size = {"img_size": side_px} if config.get("fixed_input_size") else {}  # type: ignore[union-attr, operator]
        self.body = timm.create_model(model, pretrained=True, features_only=True, **size)  # type: ignore[arg-type]
        self.channels_last = getattr(self.body, "output_fmt", None) == "NHWC"
        self.mean = 255 * torch.tensor(config["mean"]).view(3, 1, 1)  # type: ignore[index]
        self.scale = 1 / (255 * torch.tensor(config["std"]).view(3, 1, 1))  # type: ignore[index]

    def forward(self, picture: torch.Tensor) -> list[torch.Tensor]:
        maps = self.body((picture.permute(0, 3, 1, 2).float() - self.mean) * self.scale)[-_MAPS:]
        return [m.permute(0, 3, 1, 2) for m in maps] if self.channels_last else maps


def main(folder: Path, model: str, side: str) -> None:
    logging.getLogger("timm").setLevel(logging.ERROR)  # it warns of the head that we leave out
    backbone = Backbone(model, int(side))
    digest = hashlib.sha256()
    for tensor in (backbone.mean, backbone.scale, *backbone.state_dict().values()):
        digest.update(tensor.numpy().tobytes())
    picture = torch.zeros((1, int(side), int(side), 3), dtype=torch.uint8)
    export(backbone, (picture,), folder / "backbone.onnx", {"weights": digest.hexdigest()})


if __name__ == "__main__":
    exporter_main(main)
