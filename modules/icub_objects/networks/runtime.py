"""Running ONNX networks."""

from pathlib import Path

import numpy as np
import onnxruntime

from icub_objects.errors import UserError

_GPU = "CUDAExecutionProvider"


class Network:
    """An ONNX file, ready to run on one CPU thread or on a GPU."""

    def __init__(self, path: Path, device: str = "cpu") -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 3
        providers = ["CPUExecutionProvider"]
        if device != "cpu" and _GPU in onnxruntime.get_available_providers():
            onnxruntime.preload_dlls()
            providers.insert(0, _GPU)
        self._session = onnxruntime.InferenceSession(path, options, providers)
        self.device = "cuda" if _GPU in self._session.get_providers() else "cpu"
        if device == "cuda" and self.device != "cuda":
            raise UserError("device cuda needs an NVIDIA GPU and the onnxruntime-gpu package")
        self._inputs = [node.name for node in self._session.get_inputs()]
        self.metadata: dict[str, str] = self._session.get_modelmeta().custom_metadata_map

    def __call__(self, *inputs: np.ndarray) -> list[np.ndarray]:
        return self._session.run(None, dict(zip(self._inputs, inputs, strict=True)))
