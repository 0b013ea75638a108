"""YARP modules with which an iCub learns the objects that it is shown."""

import os

# Read when the library loads; without it, ONNX Runtime reports its use to its makers.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
