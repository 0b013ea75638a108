"""sceneKeeper."""

import threading
import time
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np
import yarp
from scipy.spatial.transform import Rotation

from icub_objects.errors import UserError
from icub_objects.geometry.head import eye_poses, head_pose
from icub_objects.geometry.views import Sight
from icub_objects.ports.commands import command
from icub_objects.ports.joints import BodyModule
from icub_objects.ports.messages import pack_sight, unpack_sight
from icub_objects.scene.collector import Collector, properties
from icub_objects.scene.keeper import Keeper
from icub_objects.scene.settings import KeeperSettings
from icub_objects.scene.things import is_on_the_table

_FRESH_S = 2.0  # a still scene is sent twice a second
_HANDS = "left_hand:i", "right_hand:i"


class SceneKeeper(BodyModule[KeeperSettings]):
    def start(self) -> None:
        self._keeper = Keeper("left" if self.settings.camera == "left" else "other")
        self._lock = threading.Lock()
        self._collector = Collector(self.client("collector:rpc").call)
        self._placed_at = -np.inf
        self._hands_m: dict[str, np.ndarray] = {}
        self.listen_to_body()
        for port in _HANDS:
            self.listen(port, partial(self._on_hand, port))
        self.listen("views:i", self._on_views)
        self.repeat(self._tell_collector, period_s=0.25)

    def finish(self) -> None:
        with suppress(UserError):
            self._collector.write({})

    def _on_hand(self, port: str, message: list, _: yarp.Stamp) -> None:
        self._hands_m[port] = np.array(message[:3], float).reshape(3)

    def _camera_pose(self, time_s: float) -> np.ndarray | None:
        settings = self.settings
        head_deg, torso_deg = (self.angles_deg(part, time_s) for part in ("head", "torso"))
        if settings.torso_at_rest:
            torso_deg = self.torso_or_rest_deg(time_s)
        if head_deg is None or torso_deg is None or settings.camera == "unknown":
            return None
        if settings.camera == "left":
            return eye_poses(settings.head, head_deg, torso_deg)[0]
        mounting = np.eye(4)
        mounting[:3] = np.c_[
            Rotation.from_rotvec(settings.mounting[3:], degrees=True).as_matrix(),
            settings.mounting[:3],
        ]
        return head_pose(settings.head, head_deg, torso_deg) @ mounting

    def _on_views(self, message: list, stamp: yarp.Stamp) -> None:
        sight, time_s = unpack_sight(message), stamp.getTime()
        if not sight.frame:
            raise UserError("views:i needs the table's views, and these have no shapes")
        if self.is_moving(time_s):
            return
        views = [
            v
            for v in sight.views
            if v.shape and np.linalg.norm(v.shape.solid.centre_m) < self.settings.reach_m
        ]
        frame = sight.frame
        if frame == "camera" and (pose := self._camera_pose(time_s)) is not None:
            frame, views = "root", [replace(v, shape=v.shape.moved(pose)) for v in views if v.shape]
        if frame == "root":
            self._placed_at = time.monotonic()
        elif time.monotonic() - self._placed_at < _FRESH_S:
            return  # one late state must not cost every thing its id
        hands_m = [
            at
            for port, at in self._hands_m.copy().items()
            if frame == "root" and self.silent_s(port) < 1
        ]
        views = [v for v in views if v.shape and is_on_the_table(v.shape, hands_m, frame == "root")]
        with self._lock:
            self._keeper.see(views, frame, time_s, time.monotonic())
        self.send("objects:o", stamp, self.objects)

    def _current(self) -> Keeper:
        self._keeper.age(time.monotonic(), _FRESH_S, self.settings.keep_s)
        return self._keeper

    def _tell_collector(self) -> None:
        if self.connected("collector:rpc"):
            with self._lock:
                wanted = {thing.id: properties(thing) for thing in self._current().things}
            self._collector.write(wanted)

    def details(self) -> dict[str, object]:
        return {"watching": self.silent_s("views:i") < _FRESH_S}

    @command
    def objects(self) -> list:
        """Reply with each thing's id, name ("" if unknown), stamp, frame, box and support."""
        with self._lock:
            return [thing.entries() for thing in self._current().things]

    @command
    def find(self, *name_or_id: str) -> list:
        """Reply with the same of one thing, and its points as x y z, one after another."""
        with self._lock:
            thing = self._current().find(" ".join(name_or_id))
            return [*thing.entries(), ["points_m", thing.shape.points_m.ravel().tolist()]]

    @command
    def views(self, id: int) -> list:
        """Reply with a thing's latest views, for the classifier to learn."""
        with self._lock:
            things = [thing for thing in self._current().things if thing.id == id]
            if not things:
                raise UserError("that thing is no longer on the table")
            return [pack_sight(Sight(list(things[0].views)))]
