"""stereoDepth."""

import time
from pathlib import Path

import numpy as np
import yarp

from icub_objects.errors import UserError
from icub_objects.files import replacing
from icub_objects.geometry.change import Change
from icub_objects.geometry.history import History
from icub_objects.ports.commands import command
from icub_objects.ports.joints import BodyModule
from icub_objects.ports.messages import pack_intrinsics
from icub_objects.ports.module import yield_to_frames
from icub_objects.ports.options import convert
from icub_objects.stereo.calibration import Calibration
from icub_objects.stereo.depth import Depth, depth_of
from icub_objects.stereo.settings import StereoSettings

_PAIRING_S = 0.06
_MOST_CORRECTION_DEG = 8


class StereoDepth(BodyModule[StereoSettings]):
    def start(self) -> None:
        self._file = self.settings.calibration or self._find_calibration()
        self._calibration = Calibration.read(self._file)
        self._correction_file = self.home_context / f"vergence-{self.settings.head}.txt"
        self._correction_deg = 0.0
        if self._correction_file.exists():
            self._correction_deg = convert(
                str(self._correction_file), self._correction_file.read_text(), float
            )
        self._rights, self._change = History[np.ndarray](8), Change()
        self._depth: Depth | None = None
        self._looked_at, self._made_with = 0.0, (0.0, False)
        self.listen_to_body()
        self.listen("right:i", lambda picture, stamp: self._rights.add(stamp.getTime(), picture))
        self.listen("left:i", self._on_left)

    def _find_calibration(self) -> Path:
        if self.settings.head == "icub-sim":
            return Path(__file__).with_name("icubSimEyes.ini")
        finder = yarp.ResourceFinder()
        finder.setDefaultContext("cameraCalibration")
        finder.configure(["stereoDepth"])
        if not (found := finder.findFileByName("icubEyes.ini")):
            raise UserError(
                "icubEyes.ini was not found: set YARP_ROBOT_NAME, or give --calibration"
            )
        return Path(found)

    def _on_left(self, left: np.ndarray, stamp: yarp.Stamp) -> None:
        yield_to_frames(10)
        settings, time_s, now = self.settings, stamp.getTime(), time.monotonic()
        if now - self._looked_at < 1 / settings.max_rate_hz or self.is_moving(time_s):
            return
        right, head_deg = (
            self._rights.at(time_s, _PAIRING_S, _PAIRING_S),
            self.angles_deg("head", time_s),
        )
        if right is None or head_deg is None:
            missing = "right picture" if right is None else "state of the head"
            self.complain(f"no {missing} has a stamp near the left picture's")
            return
        self.complain(None)
        self._looked_at, depth, options = now, self._depth, (self._correction_deg, settings.raw)
        # Both eyes, since one can show a change before the other, and the pair is wrong till then.
        if (
            self._change.is_new(
                np.vstack([left[::2], right[::2]]) if left.shape == right.shape else left
            )
            or options != self._made_with
            or depth is None
        ):
            head_deg = head_deg + np.eye(6)[5] * self._correction_deg
            between = self._calibration.left_to_right(
                settings.head, head_deg, self.torso_or_rest_deg(time_s)
            )
            eyes = [self._calibration.left, self._calibration.right]
            depth = self._depth = depth_of([left, right], eyes, between, settings.raw)
            self._made_with = options
        self.send("img:o", stamp, lambda: depth.colour)
        self.send("depth:o", stamp, lambda: depth.depth_m)

    def _latest(self) -> Depth:
        if (depth := self._depth) is None:
            raise UserError("no pair of pictures has been matched yet; `status` says why")
        return depth

    def details(self) -> dict[str, object]:
        return {"calibration": str(self._file), "vergence_correction_deg": self._correction_deg}

    @command
    def visd(self, get: str, intp: str) -> list:
        """`visd get intp`: reply with the intrinsics, as rgbdSensor_nws_yarp does."""
        return [pack_intrinsics(self._latest().camera)]

    @command
    def distance(self, u: int, v: int) -> list:
        """Reply with the metres from the left eye to what this pixel of img:o shows."""
        return [self._latest().range_m(u, v)]

    @command
    def correct(self, u: int, v: int, metres: float) -> list:
        """Adjust and save the vergence so that this pixel is that far away. Reply with degrees."""
        total_deg = self._made_with[0] + self._latest().vergence_error_deg(u, v, metres)
        if abs(total_deg) > _MOST_CORRECTION_DEG:
            raise UserError(
                f"that needs {total_deg:.0f} degrees of vergence; measure or calibrate again"
            )
        with replacing(self._correction_file) as scratch:
            scratch.write_text(f"{total_deg}\n")
        self._correction_deg = total_deg
        return [total_deg]
