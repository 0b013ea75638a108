"""The paper's chain: the real motionCUT, and a network of CaffeNet's shape."""

import queue
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import cv2
import numpy as np

from icub_objects.geometry.boxes import Box
from icub_objects.ports import network


@contextmanager
def own_network() -> Iterator[None]:
    network.isolate()
    with tempfile.TemporaryDirectory() as folder, network.NameServer(Path(folder)):
        from icub_objects.ports.channels import start_network

        start_network()
        yield


def motion_cut(frames: list[np.ndarray]) -> tuple[dict[int, Box], list[float]]:
    """Its crop's box in each frame, the last one held while it reports none, and its times."""
    import yarp

    from icub_objects.ports.channels import Stream, overhearing

    blobs, done = {}, queue.SimpleQueue()
    with ExitStack() as stack:
        process = subprocess.Popen(["motionCUT"], stdout=-3, stderr=-3)
        stack.callback(process.wait)
        stack.callback(process.terminate)
        while not yarp.Network.exists("/motionCUT/rpc"):
            time.sleep(0.05)
        camera = Stream("...", "ImageRgb", lossless=True)
        stack.callback(camera.close)
        yarp.Network.connect(camera.port.getName(), "/motionCUT/img:i", "fast_tcp")
        for port, kind, handle in (
            ("blobs:o", "Bottle", lambda value, stamp: blobs.update({stamp.getCount(): value[0]})),
            ("opt:o", "ImageMono", lambda *_: done.put(time.perf_counter())),
        ):
            stack.enter_context(overhearing(f"/motionCUT/{port}", kind, handle))
        times = []
        for index, frame in enumerate(frames):
            start = time.perf_counter()
            camera.write(frame, yarp.Stamp(index, 1.0 + index))
            if index:
                times.append(done.get(timeout=10) - start)
            else:
                time.sleep(0.3)  # its first frame only primes it
        time.sleep(0.1)
    boxes, box = {}, None
    for index, frame in enumerate(frames):
        if index in blobs:
            x, y, nodes = blobs[index]
            box = Box.square(x, y, int(6 * nodes**0.5)).intersection(Box(0, 0, *frame.shape[1::-1]))
        if box:
            boxes[index] = box
    return boxes, times


def caffenet() -> Callable[[np.ndarray], np.ndarray]:
    """AlexNet without its last layer, at 227 px. Its weights are random; only its time counts."""
    import torch
    import torchvision

    torch.set_num_threads(1)
    net = torchvision.models.alexnet().eval()
    net.classifier = net.classifier[:-1]

    @torch.inference_mode()
    def describe(crop: np.ndarray) -> np.ndarray:
        picture = torch.from_numpy(cv2.resize(crop, (227, 227))).permute(2, 0, 1)[None]
        return net(picture.contiguous() / 255)[0].numpy()

    return describe


def resnet18() -> Callable[[np.ndarray], np.ndarray]:
    """ResNet-18 at 224 px, which stands in for the accuracy of CaffeNet."""
    import timm
    import torch
    from PIL import Image

    net = timm.create_model("resnet18.a1_in1k", pretrained=True, num_classes=0).eval()
    prepare = timm.data.create_transform(
        **timm.data.resolve_model_data_config(net) | {"crop_pct": 1}
    )

    @torch.inference_mode()
    def describe(picture: np.ndarray) -> np.ndarray:
        return net(prepare(Image.fromarray(picture))[None])[0].numpy()

    return describe
