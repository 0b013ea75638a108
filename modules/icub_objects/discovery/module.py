"""objectDiscoverer."""

import threading
import time
from collections.abc import Callable
from functools import cached_property

import cv2
import numpy as np
import yarp

from icub_objects.discovery.methods import load_method, warm_up
from icub_objects.discovery.objects import describe, views_of
from icub_objects.discovery.results import overlay
from icub_objects.discovery.settings import DiscovererSettings
from icub_objects.errors import UserError
from icub_objects.geometry.change import Change
from icub_objects.geometry.clouds import BACKGROUND, FIRST_OBJECT, Cloud, Intrinsics
from icub_objects.geometry.history import History
from icub_objects.geometry.views import Sight
from icub_objects.ports.commands import Vocab, command
from icub_objects.ports.messages import pack_sight, unpack_intrinsics
from icub_objects.ports.module import Module, yield_to_frames

_PAIRING_S = 0.1
_REPEAT_S = 0.5  # of a still scene's result, since silence would mean a fault
_REFRESH_S = 10.0  # catches a change that was too slight to notice
_NO_DEPTH_IN_METRES = 50


def _readings(depth: np.ndarray) -> np.ndarray:
    sample = depth[::4, ::4]
    return sample[np.isfinite(sample) & (sample > 0)]


class Result:
    def __init__(self, cloud: Cloud, labels: np.ndarray, frame: str, most: int) -> None:
        self.cloud, self.frame = cloud, frame
        self.labels = np.where(labels < FIRST_OBJECT + most, labels, BACKGROUND).astype(np.uint8)
        self.found = describe(cloud, self.labels)
        self.made_at = time.monotonic()

    @cached_property
    def views(self) -> list:
        views = views_of(self.cloud, self.labels, self.found)
        return pack_sight(Sight(views, frame=self.frame))

    def objects(self) -> list:
        entries = [
            [
                ["label", f.label],
                ["box_px", f.box and f.box.xyxy],
                ["points", len(f.indices)],
                *f.shape.numbers(),
            ]
            for f in self.found
        ]
        return [["frame", self.frame], ["objects", entries]]

    def blobs(self) -> list:
        return [[float(at) for at in each.box.xyxy] for each in self.found if each.box]


class ObjectDiscoverer(Module[DiscovererSettings]):
    def start(self) -> None:
        self._label = load_method(self.settings.method, self.settings.weights)
        self._colours = History[np.ndarray](20)
        self._change = Change()
        self._asked: Intrinsics | None = None
        self._result: Result | None = None
        self._looked_at = self._sent_at = 0.0
        self._is_warm = False
        threading.Thread(target=self._warm_up, daemon=True).start()
        self.listen("img:i", lambda colour, stamp: self._colours.add(stamp.getTime(), colour))
        self.listen("depth:i", self._on_depth)
        self.listen("world:i", self._on_world)
        self.repeat(self._ask_camera, lambda: 2.0 if self._asked else 0.2)

    def _warm_up(self) -> None:
        yield_to_frames(15)
        with self.surviving():
            warm_up(self._label)
        self._is_warm = True

    def _ask_camera(self) -> None:
        # Again and again, because a camera may come back with another resolution.
        if self.connected("camera:rpc") and not self.settings.fx and self.silent_s("depth:i") < 2:
            request = map(Vocab, ("visd", "get", "intp"))
            self._asked = unpack_intrinsics(
                self.client("camera:rpc").exchange(*request, timeout_s=2)
            )

    def _intrinsics(self, height: int, width: int) -> Intrinsics | None:
        given = self.settings
        centre = given.cx or (width - 1) / 2, given.cy or (height - 1) / 2
        camera = Intrinsics(given.fx, given.fy or given.fx, *centre) if given.fx else self._asked
        if camera and not (0.28 < camera.cx / width < 0.97 and 0.28 < camera.cy / height < 0.97):
            raise UserError(f"{camera} is not for pictures of {width}x{height}")
        return camera

    def _is_due(self) -> bool:
        yield_to_frames(10)
        now = time.monotonic()
        due = self._is_warm and now - self._looked_at >= 1 / self.settings.max_rate_hz
        self._looked_at = now if due else self._looked_at
        return due

    def _on_depth(self, depth: np.ndarray, stamp: yarp.Stamp) -> None:
        if not self._is_due():
            return
        # YARP hands 16-bit millimetres over as floats, and says nothing.
        if len(read := _readings(depth)) and np.median(read) > _NO_DEPTH_IN_METRES:
            depth = depth / 1000
        if (camera := self._intrinsics(*depth.shape)) is None:
            self.complain("the camera's intrinsics are unknown: connect camera:rpc, or set fx")
            return
        self._look(depth, stamp, "camera", lambda colour: camera.cloud(depth, colour))

    def _on_world(self, points_m: np.ndarray, stamp: yarp.Stamp) -> None:
        if self._is_due():
            range_m = np.sqrt(np.einsum("yxi,yxi->yx", points_m, points_m))
            points_m[range_m == 0] = np.nan
            self._look(range_m, stamp, "root", lambda colour: Cloud(points_m, colour))

    def _look(
        self, depth_m: np.ndarray, stamp: yarp.Stamp, frame: str, cloud_of: Callable[..., Cloud]
    ) -> None:
        colour = None
        if (
            self.silent_s("img:i") < 2
            and (colour := self._colour_for(stamp, depth_m.shape)) is None
        ):
            self.complain(f"no colour picture is stamped within {_PAIRING_S} s of the depth")
            return
        with self.surviving("depth:i"):  # an empty list is still sent, so that no object lingers
            self.complain(None if len(_readings(depth_m)) else "the depth has no valid point")
        now, result = time.monotonic(), self._result
        if self._change.is_new(colour, depth_m) or not result or now - result.made_at > _REFRESH_S:
            cloud = cloud_of(colour)
            result = self._result = Result(
                cloud, self._label(cloud), frame, self.settings.max_objects
            )
        elif now - self._sent_at < _REPEAT_S:
            return
        self._sent_at = now
        self.send("views:o", stamp, lambda: result.views)
        self.send("objects:o", stamp, result.objects)
        self.send("blobs:o", stamp, result.blobs)
        self.send("labels:o", stamp, lambda: result.labels)
        self.send(
            "img:o", stamp, lambda: overlay(result.cloud.colours, result.labels, result.found)
        )

    def _colour_for(self, stamp: yarp.Stamp, shape: tuple[int, ...]) -> np.ndarray | None:
        colour = self._colours.at(stamp.getTime(), _PAIRING_S, _PAIRING_S)
        if colour is None:
            return None
        if abs(colour.shape[1] / len(colour) - shape[1] / shape[0]) > 0.02:
            raise UserError("colour and depth differ in shape; have the camera align them")
        return cv2.resize(colour, shape[::-1], interpolation=cv2.INTER_AREA)

    def details(self) -> dict[str, object]:
        result = self._result
        return {"ready": self._is_warm, "objects": len(result.found) if result else 0}

    @command
    def points(self, label: int) -> list:
        """Reply with x y z, one point after another, of an object in the latest frame."""
        result = self._result
        for each in result.found if result else []:
            if result and each.label == label:
                return result.cloud.flat_m[each.indices].ravel().tolist()
        raise UserError(f"the latest frame has no object {label}")
