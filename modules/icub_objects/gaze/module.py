"""gazeFollower."""

import threading
import time
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import yarp

from icub_objects.errors import UserError
from icub_objects.gaze.aiming import offset_deg
from icub_objects.gaze.drivers import Board, Controller
from icub_objects.gaze.settings import GazeSettings
from icub_objects.geometry.head import eye_poses, transformed
from icub_objects.ports.commands import command
from icub_objects.ports.joints import BodyModule

_STALE_S = 0.4
_LOOK_S, _LINGER_S = 8.0, 3.0  # to get there at the most; to stay before following goes on
_SETTLE_S = 1.0
_SHOWN_AT_M = 0.5
_START_DEG, _SETTLED_DEG = 3.0, 1.0  # between them it goes on as it was, so that it does not hunt


class Goal(NamedTuple):
    point_m: np.ndarray
    until: float


class GazeFollower(BodyModule[GazeSettings]):
    def start(self) -> None:
        self._mode = self.settings.mode
        self._shown = self._ordered = Goal(np.zeros(3), 0)
        self._moved_by: Board | Controller | None = None
        self._lock = threading.Lock()
        self._board = Board(self.client("board:rpc").exchange)
        fixate = lambda point: self.send("xd:o", None, lambda: point)  # noqa: E731
        self._controller = Controller(self.client("gaze:rpc").exchange, fixate)
        self.listen_to_body()
        self.listen("target:i", self._on_target)
        self.repeat(self._steer, period_s=0.05)

    def finish(self) -> None:
        with suppress(UserError):
            self._halt()

    def _on_target(self, message: list, stamp: yarp.Stamp) -> None:
        if self._mode != "follow" or not message:
            return
        time_s = stamp.getTime()
        # A turning torso carries the robot's own arms across the room, like a shown object.
        if any(
            self.is_moving(time_s - ago_s, ("torso",)) for ago_s in (0, _SETTLE_S / 2, _SETTLE_S)
        ):
            return
        head_deg = self.angles_deg("head", time_s)
        if head_deg is None or self.head_time_s - time_s > _STALE_S:
            raise UserError(
                "the pictures are older than the head's state, so they are not followed"
            )
        if len(message) != 2 or not all(isinstance(n, float) and abs(n) <= 1 for n in message):
            raise UserError(f"target:i takes two shares of the picture's width, not {message}")
        eye = eye_poses(self.settings.head, head_deg, self.torso_or_rest_deg(time_s))[0]
        ray = np.array([*message, self.settings.focal_widths])
        point_m = transformed(eye, _SHOWN_AT_M * ray / np.linalg.norm(ray))
        self._shown = Goal(point_m, time.monotonic() + _STALE_S - max(0, self.head_time_s - time_s))

    def _steer(self) -> None:
        with self._lock:
            now, settings = time.monotonic(), self.settings
            goal = next((g for g in (self._ordered, self._shown) if now < g.until), None)
            head_deg = self.angles_deg("head", self.head_time_s) if goal else None
            if (
                not goal
                or head_deg is None
                or self._mode == "off"
                or self.silent_s("head:i") > _STALE_S
            ):
                self._halt()
                return
            torso_deg = self.torso_or_rest_deg(self.head_time_s)
            off_deg = np.hypot(*offset_deg(settings.head, head_deg, torso_deg, goal.point_m))
            if off_deg < (_SETTLED_DEG if self._moved_by else _START_DEG):
                self._halt()
                if goal is self._ordered:
                    self._ordered = goal._replace(until=min(goal.until, now + _LINGER_S))
            elif self.connected("gaze:rpc"):
                self._moved_by, eye = (
                    self._controller,
                    eye_poses(settings.head, head_deg, torso_deg)[0],
                )
                self._controller.steer(eye, goal.point_m, settings.speed_deg_s)
            else:
                self._moved_by = self._board
                self._board.steer(
                    settings.head, head_deg, torso_deg, goal.point_m, settings.speed_deg_s
                )

    def _halt(self) -> None:
        """Stops only what this module started."""
        driver, self._moved_by = self._moved_by, None
        if driver:
            driver.stop()

    def _switch(self, mode: str) -> list:
        with self._lock:
            self._mode = mode
            self._shown = self._ordered = Goal(np.zeros(3), 0)
            self._halt()
        return []

    def details(self) -> dict[str, object]:
        through = (
            "iKinGazeCtrl"
            if self.connected("gaze:rpc")
            else "board"
            if self.connected("board:rpc")
            else ""
        )
        return {"mode": self._mode, "through": through, "moving": self._moved_by is not None}

    @command
    def follow(self) -> list:
        """Keep the shown object in view."""
        return self._switch("follow")

    @command
    def still(self) -> list:
        """Move only for `look`."""
        return self._switch("still")

    @command
    def release(self) -> list:
        """Stop, and leave the head to other programs until `follow` or `still`."""
        return self._switch("off")

    @command
    def look(self, x: float, y: float, z: float) -> list:
        """Turn towards a point of the root frame, in metres."""
        if self._mode == "off":
            raise UserError("gazeFollower is off; `still` or `follow` turns it on")
        if not np.all(np.abs([x, y, z]) < 100):
            raise UserError("a point must be within 100 metres")
        if self.silent_s("head:i") > _STALE_S:
            raise UserError("the head's state is not arriving")
        self._ordered = Goal(np.array([x, y, z]), time.monotonic() + _LOOK_S)
        return []
