"""Choosing a method and its weights."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from icub_objects.discovery import context, paper
from icub_objects.errors import UserError
from icub_objects.geometry.clouds import Cloud, Intrinsics

SHIPPED = Path(__file__).with_name("weights")

type Method = Callable[[Cloud], np.ndarray]
"""Gives a label for each point, in the cloud's shape."""


def load_method(name: str = "context", weights: Path | None = None) -> Method:
    folder = weights or SHIPPED
    for file in [paper.NETWORK] if name == "paper" else context.NETWORKS:
        if not (folder / file).is_file():
            raise UserError(f"{folder} has no {file}, which `train --method {name}` writes")
    return paper.PaperMethod(folder) if name == "paper" else context.ContextMethod(folder)


def warm_up(method: Method) -> None:
    """Load the kernels, or compile them if this is their first use, which takes half a minute."""
    depth_m = np.full((48, 64), 0.8, np.float32)
    depth_m[10:30, 10:25], depth_m[20:40, 35:55] = 0.7, 0.6
    method(Intrinsics(60, 60, 31.5, 23.5).cloud(depth_m))
