"""The model cache, export to ONNX, and the inference runtime."""
