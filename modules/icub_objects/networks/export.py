"""Exporting PyTorch networks to ONNX."""

import logging
import warnings
from pathlib import Path

import onnx
import torch

from icub_objects.files import replacing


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


def quantise(path: Path) -> None:
    """Rewrite a network with 8-bit weights in its matrix products."""
    from onnxruntime.quantization import quantize_dynamic

    model = onnx.load(path)
    del model.graph.value_info[:]  # the exporter's symbolic sizes trip the quantiser's inference
    logging.getLogger().setLevel(logging.ERROR)  # where the quantiser gives advice
    # Seven bits, because AVX2 without VNNI saturates on eight, and all machines must agree.
    quantize_dynamic(model, path, ["MatMul", "Gemm"], per_channel=True, reduce_range=True)
