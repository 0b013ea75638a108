"""Synthetic clips of things being shown, with exact masks.

Positions are complex numbers, x + iy, in pixels of FINE_WH from the picture's centre.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from icub_objects.motion.cues import FINE_WH, GRID_WH
from icub_objects.motion.training.canvas import PERSON, SCENERY, SHADOW, SHOWN, paint
from icub_objects.motion.training.sprites import Sprites

_CENTRE = complex(*FINE_WH) / 2
_OFFSETS = np.arange(FINE_WH[0]) + 1j * np.arange(FINE_WH[1])[:, None] - _CENTRE
_OFFSETS = _OFFSETS.astype(np.complex64)

Track = np.ndarray | float  # one value a frame, or one for the whole clip


@dataclass
class Layer:
    sprite: np.ndarray
    position: np.ndarray | complex
    width: Track
    height: Track
    angle: Track = 0.0
    role: np.ndarray | int = PERSON
    scroll: Track = 0.0
    gain: Track = 1.0
    parallax: float = 1.0


class Clip:
    """A random scene. Iterating gives RGB frames of FINE_WH and their (2, 60, 80) true masks."""

    def __init__(self, sprites: Sprites) -> None:
        self._sprites = sprites
        self._rng = rng = sprites.rng
        self._frames = int(rng.integers(30, 90))
        self._time = np.arange(self._frames)
        self._pace = float(np.exp(rng.normal(0, 0.6)))  # covers slow hands and slow cameras
        self._layers: list[Layer] = []
        sprites.roundness = rng.uniform(0, 1)
        kind = str(rng.choice(["held", "loose", "nothing"], p=[0.66, 0.22, 0.12]))
        follows = rng.random() < {"held": 0.3, "loose": 0.6, "nothing": 0.0}[kind]
        start = 0 if follows or rng.random() < 0.55 else int(rng.integers(4, 22))
        swaps = not follows and rng.random() < 0.14
        stop = int(rng.integers(start + 6, start + 30)) if swaps else self._frames
        clock = self._clock(start, stop)
        velocity = complex(rng.normal(), 0.3 * rng.normal()) * self._pick(0.7, 2, 5)
        self._travel = follows * velocity * (clock + self._wander(clock, 6, 80))
        self._pan = self._travel + self._head_motion()

        for _ in range(rng.integers(5)):
            self._add_prop()
        if rng.random() < 0.35:
            self._add_swaying()
        if rng.random() < 0.2:
            self._add_passer_by()
        if kind != "nothing":
            resumes = stop + int(rng.integers(3, 12))
            taken = self._time > resumes + 2 if swaps else self._time < 0
            self._add_showing(clock, (start, stop), kind == "held", follows, ~taken)
            if swaps:
                span = (resumes, self._frames)
                self._add_showing(self._clock(*span), span, kind == "held", False, taken)
        if rng.random() < (0.8 if kind == "nothing" else 0.14):
            empty_hand = self._spot(40) + self._wander_xy(self._time, self._pick(4, 20), 70)
            self._add_holder(empty_hand, 0, self._log_uniform(18, 60), np.zeros(self._frames), [])
        if rng.random() < 0.2:
            self._add_prop()

    def _pick(self, *values: float) -> float:
        return float(self._rng.choice(values))

    def _log_uniform(self, low: float, high: float) -> float:
        return float(np.exp(self._rng.uniform(np.log(low), np.log(high))))

    def _spot(self, spread: float) -> complex:
        return complex(self._rng.uniform(-1, 1), self._rng.uniform(-0.7, 0.7)) * spread

    def _wander(self, clock: np.ndarray, size: float, period: float) -> np.ndarray:
        """A smooth random path that starts at 0."""
        periods = period * np.exp(self._rng.normal([0.3, -0.3, -1.2], 0.3))[:, None]
        waves = np.sin(2 * np.pi * (clock / periods + self._rng.random((3, 1))))
        path = size * (self._rng.uniform(0.3, 1, 3) * [0.9, 0.5, 0.12]) @ waves
        return path - path[0]

    def _wander_xy(self, clock: np.ndarray, size: float, period: float) -> np.ndarray:
        return self._wander(clock, size, period) + 0.7j * self._wander(clock, size, period)

    def _ramp(self, start: float | np.integer, length: float) -> np.ndarray:
        return 0.5 - 0.5 * np.cos(np.pi * np.clip((self._time - start) / length, 0, 1))

    def _clock(self, start: int, stop: int) -> np.ndarray:
        """The time of a mover, which stands still before `start`, after `stop` and in pauses."""
        running = ((self._time >= start) & (self._time < stop)).astype(float)
        if self._rng.random() < 0.45:
            pause = start + self._rng.integers(8, 40)
            resting = self._ramp(pause, 4) - self._ramp(pause + self._rng.integers(6, 40), 4)
            running *= 1 - resting * self._pick(1, 0.93)
        return np.cumsum(running) * self._pace

    def _head_motion(self) -> np.ndarray:
        rng = self._rng
        pan = self._wander_xy(self._time, self._pick(0, 0, 0, 0.6, 2, 8), 45)
        if rng.random() < 0.15:
            pan = pan + self._spot(45) * self._ramp(rng.integers(self._frames), rng.uniform(6, 30))
        return pan

    def _add_prop(self) -> None:
        width, height = (self._log_uniform(8, 50) for _ in range(2))
        sprite = self._sprites.thing(int(width), int(height))
        position = self._spot(80) + self._rng.choice(self._pan)
        parallax = 1 + self._pick(0, 0.03, 0.15) * self._rng.random()
        self._layers.append(Layer(sprite, position, width, height, role=SCENERY, parallax=parallax))

    def _add_swaying(self) -> None:
        """Leaves, cables and curtains, which swing about a root, and their shadows."""
        rng = self._rng
        heading = rng.choice([np.pi / 2, -np.pi / 2, 7 * rng.random()])
        root = self._spot(60) - rng.uniform(20, 70) * np.exp(1j * heading)
        for _ in range(rng.integers(1, 4)):
            length, width = rng.uniform(35, 80), self._log_uniform(4, 16)
            sway = self._wander(self._time, self._log_uniform(0.02, 0.18), rng.uniform(14, 50))
            angle = heading + rng.normal(0, 0.25) + sway
            centre = root + self._spot(12) + length / 2 * np.exp(1j * angle)
            sprite = self._sprites.leaf(int(length), int(width) + 1)
            if rng.random() < 0.5:
                self._add_shadow(sprite, centre + self._spot(70), length, width, angle)
            self._layers.append(Layer(sprite, centre, length, width, angle, SCENERY))

    def _add_shadow(
        self, sprite: np.ndarray, position: np.ndarray, width: Track, height: Track, angle: Track
    ) -> None:
        soft = cv2.GaussianBlur(np.pad(sprite, ((6, 6), (6, 6), (0, 0))), (0, 0), 2.5)
        dark = self._rng.uniform(0.1, 0.55)
        self._layers.append(
            Layer(soft, position, width + 10, height + 10, angle, SHADOW, gain=dark)
        )

    def _add_passer_by(self) -> None:
        rng = self._rng
        hand = self._log_uniform(6, 22)
        speed = rng.normal() * hand / 8 * self._pace * self._pick(0.1, 1, 1)
        neck = self._spot(60) - 20j + speed * (self._time - self._frames / 2) + self._pan.mean()
        neck += self._wander_xy(self._time, hand / 6, 30)
        skin, shirt = self._sprites.skin(), self._sprites.colour()
        self._add_person(neck, hand, skin, shirt)
        for side in (-1, 1):
            shoulder = neck + hand * (side + 0.4j)
            wrist = shoulder + 3.2j * hand * np.exp(1j * self._wander(self._time, 0.3, 30))
            self._layers.append(self._limb(shoulder, wrist, hand * 0.5, shirt, cloth=True))

    def _add_person(
        self, neck: np.ndarray, hand: float, skin: np.ndarray, shirt: np.ndarray
    ) -> None:
        width, height, head = hand * self._rng.uniform(1.8, 2.6), hand * 8, hand * 1.5
        body = self._sprites.body(shirt, int(width), int(height))
        self._layers.append(Layer(body, neck + 0.5j * height, width, height))
        nod = self._wander(self._time, self._rng.uniform(0, 0.25), 50)
        centre = neck - 0.42j * head * np.exp(1j * nod)
        self._layers.append(
            Layer(self._sprites.head(skin, int(head)), centre, 0.68 * head, head, nod)
        )

    def _limb(
        self,
        root: np.ndarray,
        tip: np.ndarray,
        width: float,
        colour: np.ndarray,
        cloth: bool = False,
    ) -> Layer:
        length = np.abs(tip - root) + 1.1 * width
        sprite = self._sprites.limb(colour, int(length.mean()) + 2, int(width) + 2, cloth)
        return Layer(sprite, (root + tip) / 2, length, width, np.angle(tip - root))

    def _add_showing(
        self,
        clock: np.ndarray,
        span: tuple[int, int],
        held: bool,
        followed: bool,
        current: np.ndarray,
    ) -> None:
        """Add a thing that moves during `span`, and counts as shown while `current`."""
        rng = self._rng
        size = self._log_uniform(14, 58) if held else self._log_uniform(15, 85)
        stretch = np.exp(rng.normal(0.07, 0.28))
        width, height = size / stretch, size * stretch
        path = self._wander_xy(clock, self._pick(2, 4, 10, 20, 30), 100)
        if followed:
            self._pan = self._pan + rng.uniform(0.3, 1) * path
        position = self._spot(25 if followed else 45) + path + self._travel
        if rng.random() < 0.15:
            away = self._ramp(rng.integers(self._frames), rng.uniform(10, 25))
            position += (away if rng.random() < 0.6 else 1 - away) * 150 * np.exp(7j * rng.random())
        angle = rng.normal(0, 0.25) + self._wander(clock, self._pick(0.05, 0.2, 0.7), 80)
        zoom = np.exp(self._wander(clock, self._pick(0.03, 0.1, 0.3), 120))
        turn = self._wander(clock, self._pick(0, 0, 0.08, 0.3, 0.6), 80)
        steps = np.abs(np.diff(position, prepend=position[0]))
        moved = np.cumsum(steps) + size / 2 * (np.abs(angle - angle[0]) + np.abs(turn))
        shown = current & (np.maximum.accumulate(moved) > 1.0)
        role = np.where(shown, SHOWN, SCENERY)
        sprite = self._sprites.thing(int(width), int(height))
        widths = width * zoom * (1 - rng.uniform(0, 0.5) * np.sin(5 * turn) ** 2)
        gain = np.exp(self._wander(clock, self._pick(0.03, 0.2), 60))
        parts = [Layer(sprite, position, widths, height * zoom, angle, role, turn, gain)]
        if rng.random() < 0.4:
            cast = position + size * (self._spot(0.8) + 0.5j)
            self._add_shadow(sprite, cast, widths, height, angle + rng.normal(0, 0.5))
        if held:
            released = 1 - self._ramp(span[0] - 12, 12) + self._ramp(span[1], 14)
            hand = float(np.clip(size * self._log_uniform(0.55, 1.9), 14, 62))
            reach = complex(width, height) / 2 * zoom
            self._add_holder(position, reach, hand, angle, parts, released * (rng.random() < 0.85))
            return
        if rng.random() < 0.3:
            top = position - 0.4j * height * zoom * np.exp(1j * angle)
            self._layers.append(
                self._limb(top - 150j, top, rng.uniform(1, 4), self._sprites.colour(), cloth=True)
            )
        for _ in range(rng.choice([0, 0, 1, 2, 4])):  # legs, wheels or a rider
            joint = 0.4 * (width * rng.uniform(-1, 1) + 1j * height * self._pick(-0.8, 0.8))
            swing = np.angle(joint) + angle + self._wander(clock, rng.uniform(0, 0.7), 20)
            length, girth = size * rng.uniform(0.3, 0.6), size * rng.uniform(0.12, 0.4)
            centre = position + zoom * (
                joint * np.exp(1j * angle) + length / 4 * np.exp(1j * swing)
            )
            part = (
                sprite if rng.random() < 0.5 else self._sprites.thing(int(length), int(girth) + 2)
            )
            parts.append(Layer(part, centre, length * zoom, girth * zoom, swing, role))
        self._layers += reversed(parts)

    def _add_holder(
        self,
        position: np.ndarray,
        half_size: np.ndarray | complex,
        hand: float,
        angle: np.ndarray,
        held: list[Layer],
        released: Track = 0.0,
    ) -> None:
        """Add one or two arms around `held`, and often their owner."""
        rng = self._rng
        skin, shirt = self._sprites.skin(), self._sprites.colour()
        whole = hand < 45 and rng.random() < 0.5
        jointed = rng.random() < 0.75
        heading = np.exp(2j * np.pi * rng.random())
        carried = self._travel + self._pick(0, 0.1, 0.3, 0.8) * (position - self._travel)
        sway = self._wander_xy(self._time * self._pace, self._pick(0, 1, 3, 8), 70)
        base = position.mean() + carried - carried.mean() + sway
        neck = base + hand * complex(rng.uniform(-3.2, 3.2), rng.uniform(-2.2, -0.3))
        if whole:
            self._add_person(neck, hand * rng.uniform(0.75, 1), skin, shirt)
        fronts = []
        for side in rng.permutation([-1, 1])[: 1 + (rng.random() < 0.35)]:
            if whole:
                shoulder = neck + hand * (0.85 * side + 0.4j)
                elbow = (shoulder + position) / 2 + hand * (
                    side * rng.random() + 1.3j * rng.random()
                )
            else:
                heading *= np.exp(1j * rng.uniform(0.8, 2))
                elbow = (base + position) / 2 + heading * (hand * rng.uniform(2, 3) + 25)
                shoulder = elbow + heading * np.exp(1j * rng.normal(0, 0.4)) * 160
            outward = np.exp(1j * (np.angle(elbow - position) + rng.normal(0, 0.3)))
            local = outward * np.exp(-1j * angle)
            edge = np.hypot(np.real(half_size) * local.real, np.imag(half_size) * local.imag)
            withdrawal = released * (elbow - position) * rng.uniform(0.4, 1.5)
            fidget = self._wander_xy(self._time, hand * self._pick(0, 0.03, 0.1, 0.2), 40)
            gap = hand * (rng.uniform(0.15, 0.8) if jointed else rng.uniform(-0.05, 0.35))
            palm = position + outward * (edge + gap) + withdrawal + fidget
            wrist, elbow = palm + outward * hand * 0.42, elbow + withdrawal
            self._layers.append(
                self._limb(shoulder, elbow, hand * rng.uniform(0.5, 0.8), shirt, cloth=True)
            )
            self._layers.append(self._limb(elbow, wrist, hand * rng.uniform(0.38, 0.6), skin))
            if rng.random() < 0.5:
                cuff = wrist + (elbow - wrist) * rng.uniform(0.15, 0.6)
                self._layers.append(
                    self._limb(elbow, cuff, hand * rng.uniform(0.55, 0.75), shirt, cloth=True)
                )
            if jointed:
                grip = position + outward * edge * rng.uniform(0.4, 1) + withdrawal
                fronts += self._add_jointed_hand(wrist, palm, grip, hand, skin)
                continue
            breadth = hand * rng.uniform(0.8, 1.25)
            behind, before = (
                Layer(sprite, palm, hand, breadth, np.angle(-outward))
                for sprite in self._sprites.hand(skin, int(hand))
            )
            self._layers.append(behind)
            fronts.append(before)
        self._layers += held + fronts

    def _add_jointed_hand(
        self, wrist: np.ndarray, palm: np.ndarray, grip: np.ndarray, hand: float, skin: np.ndarray
    ) -> list[Layer]:
        """Add a hand whose fingers reach for `grip`; return those that lie before the thing."""
        rng = self._rng
        ahead = np.exp(1j * np.angle(palm - wrist))
        across = 1j * ahead * self._pick(1, -1)
        if rng.random() < 0.5:
            below = (palm + grip) / 2 + self._spot(hand / 6)
            self._add_shadow(
                self._sprites.limb(skin, 30, 20), below, hand, hand * 0.6, np.angle(ahead)
            )
        self._layers.append(
            self._limb(palm, (palm + wrist) / 2, hand * rng.uniform(0.45, 0.65), skin)
        )
        spread, curl, in_front = rng.uniform(0.05, 0.2), rng.uniform(0, 0.2), rng.random()
        straight = rng.random() < 0.5
        fronts: list[Layer] = []
        for place in (1.5, 0.5, -0.5, -1.5, -3):  # the last is the thumb
            thumb = place == -3
            root = palm + hand * (
                across * max(place, -1.7) * 0.13 + ahead * (-0.2 if thumb else 0.15)
            )
            tip = grip + hand * (across * place * spread * 0.7 + ahead * rng.uniform(-0.1, 0.12))
            tip = tip + self._wander_xy(self._time, hand * self._pick(0.01, 0.05), 35)
            knuckle = (root + tip) / 2 + across * hand * curl * (-0.5 if thumb else 1)
            width, tone = hand * rng.uniform(0.1, 0.16), skin * rng.uniform(0.7, 1.1)
            joints = (root, tip) if straight else (root, knuckle, tip)
            bones = [self._limb(*ends, width, tone) for ends in pairwise(joints)]
            (fronts if thumb or rng.random() < in_front else self._layers).extend(bones)
        return fronts

    def __iter__(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        frames = self._frames
        moving = float(np.abs(self._pan).max() > 0)
        lens = np.exp(
            moving * self._wander(self._time, self._pick(0, 0.01, 0.08), 120)
            + moving * 1j * self._wander(self._time, self._pick(0, 0.01, 0.05), 70)
        )
        shutter = self._pick(0, 0.4, 0.9)
        strokes = []
        for layer in self._layers:
            centre = (layer.position - self._pan * layer.parallax) * lens + _CENTRE
            smear = np.gradient(centre) * shutter
            columns = (
                *(centre.real, centre.imag, layer.width * abs(lens), layer.height * abs(lens)),
                *(layer.angle + np.angle(lens), layer.role, layer.scroll),
                *(smear.real, smear.imag, layer.gain),
            )
            strokes.append(np.stack([np.broadcast_to(c, frames) for c in columns], 1).tolist())
        for canvas, expose, t in zip(
            self._backdrops(lens), self._exposures(), range(frames), strict=True
        ):
            for layer, stroke in zip(self._layers, strokes, strict=True):
                *pose, role, scroll, smear_x, smear_y, gain = stroke[t]
                paint(
                    canvas, layer.sprite, tuple(pose), int(role), scroll, (smear_x, smear_y), gain
                )
            masks = cv2.resize(canvas[..., 3:], GRID_WH, interpolation=cv2.INTER_AREA)
            yield expose(np.ascontiguousarray(canvas[..., :3])), masks.transpose(2, 0, 1)

    def _backdrops(self, lens: np.ndarray) -> Iterator[np.ndarray]:
        rng, sprites = self._rng, self._sprites
        backdrop = sprites.backdrop(240, 160)
        # Depth and lens distortion both make the background flow unlike any homography.
        nearness = sprites.waves(*FINE_WH, 3) * self._pick(0, 0.02, 0.07)
        nearness += np.maximum(_OFFSETS.imag, 0) / 60 * self._pick(0, 0, 0.1, 0.4)
        ripple = sprites.waves(*FINE_WH, 20) * (sprites.waves(*FINE_WH, 3) > 0.5)
        rippling = self._wander_xy(self._time, (rng.random() < 0.12) * rng.uniform(0.2, 1.2), 14)
        bounded = 50 * (np.sin(self._pan.real / 50) + 1j * np.sin(self._pan.imag / 50))
        for t in range(self._frames):
            source = _OFFSETS * complex(1 / lens[t]) + complex(self._pan[t] + 120 + 80j)
            source = source + nearness * complex(bounded[t]) + ripple * complex(rippling[t])
            canvas = np.zeros((*FINE_WH[::-1], 5), np.float32)
            canvas[..., :3] = cv2.remap(
                backdrop, source.real, source.imag, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT
            )
            yield canvas

    def _exposures(self) -> Iterator["Exposure"]:
        rng = self._rng
        mix = np.diag(np.exp(rng.normal(0, 0.07, 3))) * self._log_uniform(0.55, 1.35)
        saturation = 0 if rng.random() < 0.3 else rng.uniform(0.6, 1.2)
        mix = saturation * mix + (1 - saturation) * mix.sum() / 9
        gains = self._wander(self._time, self._pick(0, 0.03, 0.15), 50)
        gains += rng.choice([0.002, 0.02, 0.12], p=[0.7, 0.18, 0.12]) * rng.normal(
            size=self._frames
        )
        if rng.random() < 0.1:
            gains += rng.normal(0, 0.35) * (self._time > rng.integers(self._frames))
        lamp = 1 + self._pick(0, 0.3) * self._sprites.waves(*FINE_WH, 3)[..., None]
        noise = rng.standard_normal((FINE_WH[1] + 64, FINE_WH[0], 3), np.float32)
        noise *= self._log_uniform(0.3, 3)
        blur_px = self._pick(0.3, 0.5, 0.8)
        for gain in gains:
            row = rng.integers(64)
            light = 255 * np.exp(np.float32(gain) * lamp.astype(np.float32))
            yield Exposure(mix, light, noise[row : row + FINE_WH[1]], blur_px)


@dataclass
class Exposure:
    """What lamp, lens and sensor do to one frame."""

    colour_mix: np.ndarray
    light: np.ndarray
    noise: np.ndarray
    blur_px: float

    def __call__(self, scene: np.ndarray) -> np.ndarray:
        blurred = cv2.GaussianBlur(scene, (3, 3), self.blur_px)
        return cv2.convertScaleAbs(
            cv2.transform(blurred * self.light + self.noise, self.colour_mix)
        )
