"""The base of modules that listen to the head and the torso."""

from functools import partial

import numpy as np
import yarp

from icub_objects.geometry.head import joints
from icub_objects.geometry.history import History
from icub_objects.ports.body import BodySettings
from icub_objects.ports.module import Module

_TOLERANCE_S = 0.15


class BodyModule[S: BodySettings](Module[S]):
    def listen_to_body(self) -> None:
        self._joints = {part: History[np.ndarray](600) for part in ("head", "torso")}
        self.head_time_s = -np.inf
        """The stamp of the head's newest state."""

        def add(part: str, count: int, message: list, stamp: yarp.Stamp) -> None:
            self._joints[part].add(stamp.getTime(), joints(message, count, part))
            if part == "head":
                self.head_time_s = stamp.getTime()

        self.listen("head:i", partial(add, "head", 6))
        self.listen("torso:i", partial(add, "torso", 3))

    def angles_deg(self, part: str, time_s: float) -> np.ndarray | None:
        """None unless the part has reported at about that time."""
        wait_s = 0.05 if self.silent_s(f"{part}:i") < 1 else 0
        return self._joints[part].at(time_s, _TOLERANCE_S, wait_s)

    def torso_or_rest_deg(self, time_s: float) -> np.ndarray:
        angles = self.angles_deg("torso", time_s)
        return np.zeros(3) if angles is None else angles

    def is_moving(self, time_s: float, parts: tuple[str, ...] = ("head", "torso")) -> bool:
        """Then pictures are blurred, and the encoders do not quite fit them."""
        pairs = ([self.angles_deg(part, time_s - ago_s) for ago_s in (0, 0.15)] for part in parts)
        return any(
            abs(now - then).max() > 1 for now, then in pairs if now is not None and then is not None
        )
