import ctypes

import numpy as np
import pytest
import yarp

from icub_objects.ports.channels import ask
from icub_objects.stage.meshes import rotation
from tests.builders import table_cloud
from tests.rig import until

RPC = "/objectDiscoverer/rpc"


def keep_sending(send, heard, wanted):
    def arrived():
        send()
        return heard and len(dict(heard[-1][0])["objects"]) == wanted

    until(arrived, 70)  # the first frame may have to wait for the compiler
    return dict(heard[-1][0])


def test_it_starts_before_its_camera_and_recovers_from_empty_frames(rig):
    rig.start("objectDiscoverer")
    heard = rig.record("/objectDiscoverer/objects:o", "Bottle")
    blobs = rig.record("/objectDiscoverer/blobs:o", "Bottle")
    labels = rig.record("/objectDiscoverer/labels:o", "ImageMono")
    rig.start("stageCamera")
    rig.connect("objectDiscoverer", "stage")
    ask("/stageCamera/rpc", "table", "mug", "can", "book")
    first = dict(keep_sending(lambda: None, heard, 3)["objects"][0])
    until(lambda: blobs and labels)
    y, x = np.nonzero(labels[-1][0] == first["label"])
    assert blobs[-1][0][0] == [x.min(), y.min(), x.max() + 1, y.max() + 1]
    assert isinstance(blobs[-1][0][0][0], float)
    assert len(ask(RPC, "points", first["label"])) == 3 * first["points"] == 3 * len(x)

    ask("/stageCamera/rpc", "table")
    depth = rig.writer("/objectDiscoverer/depth:i", "ImageFloat")
    for empty in (np.zeros((0, 0)), np.full((240, 320), np.nan), np.zeros((240, 320))):
        depth.port.prepare().resize(0, 0)
        depth.write(empty) if empty.size else depth.port.write()
    keep_sending(lambda: depth.write(np.zeros((240, 320))), heard, 0)
    ask("/stageCamera/rpc", "table", "ball", "can")
    keep_sending(lambda: None, heard, 2)


def test_millimetres_with_intrinsics_from_the_ini_file(rig, tmp_path):
    (tmp_path / "depth.ini").write_text("fx 257.28\n")
    rig.start("objectDiscoverer", "--from", tmp_path / "depth.ini")
    heard = rig.record("/objectDiscoverer/objects:o", "Bottle")
    port = yarp.BufferedPortImageMono16()
    assert port.open("...") and yarp.Network.connect(port.getName(), "/objectDiscoverer/depth:i")
    rig.callback(port.close)
    millimetres = (1000 * np.nan_to_num(table_cloud().points_m[..., 2])).round().astype(np.uint16)

    def send():
        image = port.prepare()
        image.resize(320, 240)
        ctypes.memmove(int(image.getRawImage()), millimetres.tobytes(), millimetres.nbytes)
        port.write()

    found = keep_sending(send, heard, 4)
    assert found["frame"] == "camera"
    assert dict(found["objects"][0])["support"][3] == pytest.approx(0.4, abs=0.005)


def test_a_world_image_gives_objects_in_the_root_frame(rig):
    rig.start("objectDiscoverer")
    heard = rig.record("/objectDiscoverer/objects:o", "Bottle")
    world = rig.writer("/objectDiscoverer/world:i", "ImageRgbFloat")
    level = table_cloud().points_m @ rotation(x=np.radians(38))
    points = np.nan_to_num(level @ np.array([[0, 1, 0], [0, 0, -1], [-1, 0, 0]]) + (-0.06, 0, 0.34))
    found = keep_sending(lambda: world.write(points), heard, 4)
    assert found["frame"] == "root"
    for entry in found["objects"]:
        assert dict(entry)["support"] == pytest.approx([0, 0, 1, 0.06], abs=0.01)


def test_intrinsics_and_depth_from_the_real_rgbd_server(rig):
    rig.start("objectDiscoverer")
    labels = rig.record("/objectDiscoverer/labels:o", "ImageMono")
    device = "--device deviceBundler --wrapper_device rgbdSensor_nws_yarp"
    device += " --attached_device fakeDepthCamera"
    rig.spawn("yarpdev", *device.split(), "--name", "/depthCamera", port="/depthCamera/rpc:i")
    until(lambda: yarp.Network.connect("/depthCamera/rgbImage:o", "/objectDiscoverer/img:i"))
    until(lambda: yarp.Network.connect("/depthCamera/depthImage:o", "/objectDiscoverer/depth:i"))
    until(lambda: "intrinsics are unknown" in dict(ask(RPC, "status"))["fault"])
    assert yarp.Network.connect("/objectDiscoverer/camera:rpc", "/depthCamera/rpc:i")
    until(lambda: labels and labels[-1][0].any(), 70)
