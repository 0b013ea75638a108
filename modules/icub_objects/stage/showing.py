"""A hand that shows things before shelves, and a table below. The camera is at the origin."""

from collections.abc import Sequence

import numpy as np

from icub_objects.errors import UserError
from icub_objects.stage import props, things
from icub_objects.stage.meshes import rotation
from icub_objects.stage.paint import blotches
from icub_objects.stage.renderer import Body, Picture, Renderer

BACKGROUND, THING, ARM, FIRST_ON_TABLE = 1, 2, 3, 4
TABLE_PITCH_DEG = -38.0

_REACH_S = 0.5  # to bring a thing in, or take it out
_TABLE_Y_M = 0.4
# (x, z), so that none hides much of another.
_PLACES_M = [(-0.1, 0.44), (0.1, 0.46), (0, 0.63), (-0.24, 0.62), (0.24, 0.63), (-0.24, 0.42)]
_PLACES_M += [(0.22, 0.42), (0, 0.33), (-0.15, 0.8), (0.15, 0.8)]


def _to_camera(gaze_deg: tuple) -> np.ndarray:
    return rotation(x=-np.radians(gaze_deg[0])) @ rotation(y=np.radians(gaze_deg[1]))


class Stage:
    """The same seed and the same calls give the same frames."""

    def __init__(self, width_px: int = 320, height_px: int = 240, seed: int = 0) -> None:
        self._rng = np.random.default_rng(seed)
        self._renderer = Renderer(width_px, height_px)
        self.intrinsics = self._renderer.intrinsics
        self._shelves = things.shelves(self._rng).moved(np.eye(3), (0, 0, 1.6))
        self._table: list[Body] = []
        self._room: tuple[Picture, tuple, list[Body]] | None = None
        self.gaze_deg = (0.0, 0.0)
        """Pitch up and yaw to the left, as the iCub's neck has them."""
        self.sway = 1.0
        """How far to the sides the hand goes."""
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
        if name:
            self._thing(name)
        self._wanted = name

    def _thing(self, name: str) -> Body:
        if name not in self._things:
            raise UserError(f"the stage has no {name!r}, only {', '.join(self._things)}")
        return self._things[name]

    @property
    def table_is_set(self) -> bool:
        return bool(self._table)

    def set_table(self, names: Sequence[str]) -> None:
        """Stand these on a table, each turned at random; with none, take the table away."""
        if len(names) > len(_PLACES_M):
            raise UserError(f"the table has room for {len(_PLACES_M)} things")
        grain = 1 + 0.04 * blotches(self._rng, (64, 64), (2, 20))[..., None]
        top = props.block((2.0, 0.03, 1.7), [(grain * (200, 170, 125)).astype(np.uint8)])
        bodies = [top.moved(np.eye(3), (0, _TABLE_Y_M + 0.015, 1.0))]
        for body, (x, z) in zip(map(self._thing, names), _PLACES_M, strict=False):
            place = x, _TABLE_Y_M - body.vertices_m[:, 1].max(), z
            bodies.append(body.moved(rotation(y=self._rng.uniform(-0.8, 0.8)), place))
        self._table = bodies if names else []

    def _backdrop(self, gaze_deg: tuple) -> Picture:
        table = self._table
        if self._room is None or self._room[1] != gaze_deg or self._room[2] is not table:
            picture, to_camera = self._renderer.blank(), _to_camera(gaze_deg)
            picture.colour[:] = 150
            labels = [BACKGROUND, BACKGROUND, *range(FIRST_ON_TABLE, 255)]
            for body, label in zip([self._shelves, *table], labels, strict=False):
                self._renderer.draw(picture, body, to_camera, np.zeros(3), label)
            self._room = picture, gaze_deg, table
        return self._room[0]

    def step(self, elapsed_s: float) -> Picture:
        """The next picture, which must not be changed: a still scene gives the same one again."""
        self._time_s += elapsed_s
        if self._reach == 0 and self._held != self._wanted:
            self._held = self._wanted
            self._phases = self._rng.uniform(0, 2 * np.pi, 6)
            self._speeds = self._rng.uniform(1.2, 2.4, 6)
        direction = 1 if self._held and self._held == self._wanted else -1
        self._reach = min(1, max(0, self._reach + direction * elapsed_s / _REACH_S))
        gaze_deg = self.gaze_deg
        picture = self._backdrop(gaze_deg)
        if self._reach > 0:
            picture, to_camera = picture.copy(), _to_camera(gaze_deg)
            x, y, z, pitch, _, roll = np.sin(self._phases + self._speeds * self._time_s)
            lowered = 0.4 * (1 - self._reach) ** 2
            position = to_camera @ (
                0.09 * self.sway * x,
                0.04 * self.sway * y - 0.02 + lowered,
                0.47 + 0.05 * z,
            )
            wrist = to_camera @ rotation(z=0.35 * roll) @ rotation(x=0.15 + 0.3 * pitch)
            spin = rotation(y=self._phases[4] + self._speeds[4] * self._time_s)
            self._renderer.draw(picture, self._things[self._held], wrist @ spin, position, THING)
            self._renderer.draw(
                picture, self._arm, to_camera @ rotation(z=0.2 * roll - 0.6), position, ARM
            )
        return picture
