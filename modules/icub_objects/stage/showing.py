"""A hand that brings things into view and turns them about."""

import cv2
import numpy as np

from icub_objects.errors import UserError
from icub_objects.stage import things
from icub_objects.stage.renderer import Picture, Renderer

BACKGROUND, THING, ARM = 1, 2, 3

_REACH_S = 0.5  # to bring a thing in, or take it out


def _rotation(x: float = 0, y: float = 0, z: float = 0) -> np.ndarray:
    return cv2.Rodrigues(np.array([x, y, z], float))[0]


class Stage:
    """The same seed and the same calls give the same frames."""

    def __init__(self, width_px: int = 320, height_px: int = 240, seed: int = 0) -> None:
        self._rng = np.random.default_rng(seed)
        self._renderer = Renderer(width_px, height_px)
        self._room = self._renderer.blank()
        shelves = things.shelves(self._rng)
        self._renderer.draw(self._room, shelves, np.eye(3), np.array([0, 0, 1.6]), BACKGROUND)
        self._things = {name: make() for name, make in things.THINGS.items()}
        self._arm = things.arm()
        self._wanted = self._held = ""
        self._time_s = self._reach = 0.0
        self._phases = self._speeds = np.zeros(6)
        self.thing_names = list(self._things)

    @property
    def showing(self) -> str:
        """The thing that is fully in view and staying, or ""."""
        return self._held if self._reach == 1 and self._held == self._wanted else ""

    def show(self, name: str) -> None:
        """Take the held thing out, then bring this one in; "" leaves the stage empty."""
        if name and name not in self._things:
            raise UserError(f"the stage has no {name!r}, only {', '.join(self._things)}")
        self._wanted = name

    def step(self, elapsed_s: float) -> Picture:
        self._time_s += elapsed_s
        if self._reach == 0 and self._held != self._wanted:
            self._held = self._wanted
            self._phases = self._rng.uniform(0, 2 * np.pi, 6)
            self._speeds = self._rng.uniform(1.2, 2.4, 6)
        direction = 1 if self._held and self._held == self._wanted else -1
        self._reach = min(1, max(0, self._reach + direction * elapsed_s / _REACH_S))
        picture = self._room.copy()
        if self._reach > 0:
            x, y, z, pitch, _, roll = np.sin(self._phases + self._speeds * self._time_s)
            lowered = 0.4 * (1 - self._reach) ** 2
            position = np.array([0.09 * x, 0.04 * y - 0.02 + lowered, 0.47 + 0.05 * z])
            wrist = _rotation(z=0.35 * roll) @ _rotation(x=0.15 + 0.3 * pitch)
            spin = _rotation(y=self._phases[4] + self._speeds[4] * self._time_s)
            self._renderer.draw(picture, self._things[self._held], wrist @ spin, position, THING)
            self._renderer.draw(picture, self._arm, _rotation(z=0.2 * roll - 0.6), position, ARM)
        return picture
