"""Exporting PyTorch networks to ONNX."""

import logging
import sys
import warnings
from collections.abc import Callable
from pathlib import Path

import onnx
import torch

from icub_objects.formats.tables import replacing


def export(
    network: torch.nn.Module,
    inputs: tuple[torch.Tensor, ...],
    path: Path,
    metadata: dict[str, str] | None = None,
    dynamic_shapes: tuple | None = None,
) -> None:
    """Write one self-contained file. Shapes are those of `inputs`, `dynamic_shapes` aside."""
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            network.eval(), inputs, dynamic_shapes=dynamic_shapes, verbose=False
        )
    assert program is not None
    model = program.model_proto
    for node in model.graph.node:
        del node.metadata_props[:]  # stack traces, with the exporting machine's paths
    onnx.helper.set_model_props(model, metadata or {})
    with replacing(path) as scratch:
        onnx.save(model, scratch)


def exporter_main(exporter: Callable[..., None]) -> None:
    """Run an exporter as `networks.cache` expects: a failure's cause goes to standard output."""
    try:
        exporter(Path(sys.argv[1]), *sys.argv[2:])
    except Exception as error:  # the model libraries, the hub and the exporter share no base class
        print(str(error)[:300])
        sys.exit(1)
