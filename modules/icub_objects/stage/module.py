"""stageCamera and replayCamera."""

import inspect
from collections.abc import Generator
from itertools import islice
from pathlib import Path

import numpy as np
import yarp

from icub_objects.errors import UserError
from icub_objects.formats.clips import Clip
from icub_objects.geometry.head import joints
from icub_objects.ports.commands import command
from icub_objects.ports.messages import pack_intrinsics
from icub_objects.ports.module import Module
from icub_objects.stage.settings import CameraSettings, ReplaySettings, StageSettings

_RANGE_M = 1.15  # of the depth camera, which takes in the table and not the shelves


class Camera[S: CameraSettings](Module[S]):
    def film(self, stamp: yarp.Stamp) -> None:
        raise NotImplementedError

    def start_filming(self, *ports: str) -> None:
        stamp = yarp.Stamp()

        def step() -> None:
            if any(map(self.connected, ports)):
                stamp.update()
                self.film(stamp)

        self.repeat(step, lambda: 1 / self.settings.rate_hz)


class StageCamera(Camera[StageSettings]):
    def start(self) -> None:
        from icub_objects.stage.showing import Stage  # numba, which replayCamera can do without

        self._stage = Stage(self.settings.width_px, self.settings.height_px, self.settings.seed)
        self._stage.step(0)
        self.listen("head:i", self._on_head)
        self.start_filming("img:o", "depth:o")

    def _on_head(self, message: list, stamp: yarp.Stamp) -> None:
        pitch, _, yaw, tilt, version, _ = joints(message, 6, "head").round(2)
        self._stage.gaze_deg = pitch + tilt, yaw - version

    def film(self, stamp: yarp.Stamp) -> None:
        self._stage.sway = self.settings.sway
        picture = self._stage.step(self.settings.pace / self.settings.rate_hz)
        self.send("img:o", stamp, lambda: picture.colour)
        self.send("labels:o", stamp, lambda: picture.labels)
        if self._stage.table_is_set:
            self.send(
                "depth:o", stamp, lambda: np.where(picture.depth_m < _RANGE_M, picture.depth_m, 0)
            )

    def details(self) -> dict[str, object]:
        stage = self._stage
        return {"showing": stage.showing, "things": stage.thing_names, "table": stage.table_is_set}

    @command
    def show(self, thing: str) -> list:
        """Put down what the hand holds and show this, in a new way. `status` lists the things."""
        self._stage.show(thing)
        return []

    @command
    def hide(self) -> list:
        """Take the hand out of the picture."""
        self._stage.show("")
        return []

    @command
    def table(self, *things: str) -> list:
        """Stand these on a table and look down at it. With none, take it away and look up."""
        from icub_objects.stage.showing import TABLE_PITCH_DEG

        self._stage.set_table(things)
        if self.silent_s("head:i") > 1:
            self._stage.gaze_deg = TABLE_PITCH_DEG if things else 0.0, 0.0
        return []

    @command
    def visd(self, get: str, intp: str) -> list:
        """`visd get intp`: reply with the intrinsics, as rgbdSensor_nws_yarp does."""
        return [pack_intrinsics(self._stage.intrinsics)]


class ReplayCamera(Camera[ReplaySettings]):
    def start(self) -> None:
        self._blank = np.full((240, 320, 3), 128, np.uint8)
        self._frames: Generator[np.ndarray] = (frame for frame in [self._blank])
        if self.settings.clip:
            self.play(self.settings.clip)
        self.start_filming("img:o")

    def film(self, stamp: yarp.Stamp) -> None:
        frame = next(self._frames, self._blank)
        if frame.shape != self._blank.shape:
            self._blank = np.full_like(frame, 128)
        self.send("img:o", stamp, lambda: frame)

    def _run(self, clip: Clip, first: int, count: int) -> Generator[np.ndarray]:
        while True:
            yield self._blank  # so that the jump to the first frame is not taken for motion
            yield from islice(clip.frames(first), count or None)
            if not self.settings.loop:
                return

    def details(self) -> dict[str, object]:
        return {"playing": inspect.getgeneratorstate(self._frames) != inspect.GEN_CLOSED}

    @command
    def play(self, clip: Path, first: int = 0, count: int = 0) -> list:
        """Play COUNT frames from FIRST on, or all. Reply with the clip's length."""
        frames = Clip(clip)
        if not (0 <= first < len(frames) and count >= 0):
            raise UserError(f"{clip} has frames 0 to {len(frames) - 1}")
        self._frames = self._run(frames, first, count)
        return [len(frames)]
