"""The two ways to move the head. Neither can run away: each is given places, never speeds."""

import time
from collections.abc import Callable

import numpy as np

from icub_objects.errors import UserError
from icub_objects.gaze.aiming import JOINTS, aim
from icub_objects.ports.commands import Vocab

type Exchange = Callable[..., list]

_MARGIN_DEG = 2.0
_LONGEST_TICK_S = 0.1
_STEP_S = 0.4  # no order reaches further than the head may go in this time


def _order(exchange: Exchange, words: str, *numbers: float) -> list:
    reply = exchange(*map(Vocab, words.split()), *numbers, timeout_s=1)
    if reply[-1] != "ok" and reply[0] != "ack":
        raise UserError(f"the head refused `{words}`")
    return reply


class Board:
    """The head's control board, in position mode."""

    def __init__(self, exchange: Exchange) -> None:
        self._exchange = exchange
        self._last: tuple[np.ndarray, float] | None = None

    def steer(
        self,
        head: str,
        head_deg: np.ndarray,
        torso_deg: np.ndarray,
        point_m: np.ndarray,
        speed_deg_s: float,
    ) -> None:
        # Asked every time, since another program may have taken a joint or changed a limit.
        if any("pos" not in _order(self._exchange, "get icmd cmod", joint) for joint in JOINTS):
            raise UserError("the neck and the eyes' tilt must be in position mode")
        limits = np.array([_order(self._exchange, "get llim", joint)[2:4] for joint in JOINTS])
        wanted = aim(head, head_deg, torso_deg, point_m, limits + np.array([1, -1]) * _MARGIN_DEG)
        # The set point itself keeps to the speed, and never gets far ahead of the joint.
        now, lead = time.monotonic(), speed_deg_s * _STEP_S
        before, then = self._last or (head_deg, now - _LONGEST_TICK_S / 2)
        most = speed_deg_s * min(now - then, _LONGEST_TICK_S)
        angles = wanted.clip(before - most, before + most).clip(head_deg - lead, head_deg + lead)
        self._last = angles, now
        for joint in JOINTS:
            if (way := abs(angles[joint] - head_deg[joint])) > 0.05 and angles[joint] != before[
                joint
            ]:
                _order(self._exchange, "set vel", joint, float(np.clip(15 * way, 1, speed_deg_s)))
                _order(self._exchange, "set pos", joint, float(angles[joint]))

    def stop(self) -> None:
        self._last = None
        for joint in JOINTS:
            _order(self._exchange, "set sto", joint)


class Controller:
    """iKinGazeCtrl, which keeps to the joints' limits itself."""

    def __init__(self, exchange: Exchange, fixate: Callable[[list[float]], None]) -> None:
        self._exchange, self._fixate = exchange, fixate

    def steer(self, eye: np.ndarray, point_m: np.ndarray, speed_deg_s: float) -> None:
        way = point_m - eye[:3, 3]
        range_m = max(0.25, np.linalg.norm(way))
        way = way / np.linalg.norm(way)
        ahead = eye[:3, 2]
        angle, most = np.arccos(np.clip(way @ ahead, -1, 1)), np.radians(speed_deg_s * _STEP_S)
        if angle > most:
            aside = way - (way @ ahead) * ahead
            way = np.cos(most) * ahead + np.sin(most) * aside / (np.linalg.norm(aside) + 1e-9)
        _order(self._exchange, "set sacc", 0)  # a saccade is faster than any limit of ours
        self._fixate((eye[:3, 3] + range_m * way).tolist())

    def stop(self) -> None:
        _order(self._exchange, "stop")
