"""Random cut-outs for synthetic clips: things, limbs, heads and backdrops.

A sprite is a float32 (height, width, 4) RGBA picture with values from 0 to 1.
"""

from collections.abc import Sequence

import cv2
import numpy as np

_SIDE = 96  # silhouettes are drawn this large, then shrunk to the size at which they are seen


class Sprites:
    """Draws sprites, taking their textures from groups of photographs."""

    def __init__(self, photo_groups: Sequence[Sequence[np.ndarray]], rng: np.random.Generator):
        self._groups = photo_groups
        self.rng = rng
        self.roundness = 0.5
        """How much darker limbs are at their edges; hard light draws lines between fingers."""

    def colour(self) -> np.ndarray:
        rng = self.rng
        grey = rng.choice([rng.uniform(0.02, 0.2), rng.uniform(0.1, 0.9), rng.uniform(0.7, 1)])
        return np.clip(grey + rng.choice([0.03, 0.15, 0.3]) * rng.normal(size=3), 0, 1)

    def skin(self) -> np.ndarray:
        rng = self.rng
        green = rng.uniform(0.55, 0.88)
        tone = np.array([1, green, green * rng.uniform(0.75, 1.1)])
        return tone * rng.triangular(0.2, 0.7, 1)

    def waves(self, width: int, height: int, cells: int) -> np.ndarray:
        """Smooth noise of about unit size, (height, width)."""
        noise = self.rng.normal(size=(cells, cells)).astype(np.float32)
        return cv2.resize(noise, (width, height), interpolation=cv2.INTER_CUBIC)

    def photo(self, width: int, height: int, least_share: float = 0.25) -> np.ndarray:
        rng = self.rng
        group = self._groups[int(rng.integers(len(self._groups)))]
        photo = group[int(rng.integers(len(group)))]
        rows, columns = (np.array(photo.shape[:2]) * rng.uniform(least_share, 1)).astype(int)
        y, x = (rng.integers(0, photo.shape[i] - n + 1) for i, n in enumerate((rows, columns)))
        part = photo[y : y + rows, x : x + columns]
        if rng.random() < 0.4:
            part = part[..., rng.permutation(3)]
        part = cv2.resize(part, (width, height), interpolation=cv2.INTER_AREA) / np.float32(255)
        return part ** np.float32(rng.uniform(0.6, 1.5))

    def surface(self, width: int, height: int, photo_chance: float, patches: int) -> np.ndarray:
        """An RGB texture: a photograph or a shaded colour, with labels stuck on it."""
        rng = self.rng
        if rng.random() < photo_chance:
            texture = self.photo(width, height)
        else:
            texture = self._shaded(self.colour(), width, height)
        for _ in range(rng.integers(patches + 1)):
            columns = max(1, int(width * min(1, rng.uniform(0.1, 1.2))))
            rows = max(1, int(height * rng.uniform(0.1, 0.55)))
            y, x = rng.integers(height - rows + 1), rng.integers(width - columns + 1)
            texture[y : y + rows, x : x + columns] = self.surface(columns, rows, 0.6, 0)
        return texture

    def backdrop(self, width: int, height: int) -> np.ndarray:
        """An RGB room: anything from a bare wall to shelves full of clutter."""
        rng = self.rng
        bare = rng.random() < 0.3
        wall = (
            self._shaded(self.colour(), width, height) if bare else self.photo(width, height, 0.6)
        )
        for _ in range(rng.choice([0, 4, 15, 50])):
            columns, rows = np.exp(rng.uniform(1, 4.6, 2)).astype(int)
            y, x = rng.integers(height - rows), rng.integers(width - columns)
            wall[y : y + rows, x : x + columns] = self.surface(columns, rows, 0.6, 0)
        if rng.random() < 0.3:
            edge = int(height * rng.uniform(0.4, 0.7))
            wall[edge:] = self._shaded(self.colour(), width, height - edge)
        return wall

    def thing(self, width: int, height: int) -> np.ndarray:
        rng = self.rng
        outline = np.zeros((_SIDE, _SIDE), np.uint8)
        kind = rng.choice(["box", "turned", "lumps"], p=[0.3, 0.3, 0.4])
        if kind == "box":
            corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * 76 + rng.integers(0, 20, (4, 2))
            cv2.fillPoly(outline, [corners.astype(np.int32)], 255)
        elif kind == "turned":
            radii = np.clip(rng.uniform(0.6, 1.3, 6), 0, 1)
            if rng.random() < 0.5:
                radii[:2] = rng.uniform(0.25, 0.5)  # a bottle's neck
            radius = np.interp(np.arange(_SIDE), np.linspace(0, _SIDE, 6), radii) * 38
            outline[np.abs(np.arange(_SIDE) - 40) < radius[:, None]] = 255
            if rng.random() < 0.3:
                cv2.ellipse(outline, (74, 48), (17, 24), 0, 0, 360, 255, 8)
        else:
            _ellipse(outline, (48, 48), rng.integers(20, 42, 2), 255)
            for _ in range(rng.integers(6)):
                axes = (rng.integers(12, 30), rng.integers(5, 20))
                _ellipse(outline, rng.integers(24, 72, 2), axes, 255, rng.uniform(0, 180))
        x, y, columns, rows = cv2.boundingRect(outline)
        outline = outline[y : y + rows, x : x + columns]
        texture = self.surface(width, height, 0.55, 3)
        if rng.random() < 0.3:  # print
            ink = self.waves(width, height, int(rng.integers(6, 24))) > rng.uniform(0, 1)
            ink &= self.waves(width, height, 3) > -0.5
            texture[ink] = self.colour() / 3 + 0.66 * (texture.mean() < 0.4)
        return self._cut(texture, outline)

    def limb(self, colour: np.ndarray, length: int, width: int, cloth: bool = False) -> np.ndarray:
        """A tapering capsule that lies along x."""
        outline = np.zeros((32, _SIDE), np.uint8)
        tip = int(self.rng.uniform(10, 15))
        cv2.circle(outline, (15, 16), 15, 255, -1)
        cv2.circle(outline, (_SIDE - tip, 16), tip, 255, -1)
        sides = [[15, 1], [_SIDE - tip, 16 - tip], [_SIDE - tip, 16 + tip], [15, 31]]
        cv2.fillPoly(outline, [np.array(sides, np.int32)], 255)
        edge = np.linspace(-1, 1, width, dtype=np.float32)[:, None, None] ** 2
        texture = self._shaded(colour, length, width, 0.25 if cloth else 0.15)
        return self._cut(texture * (1 + self.roundness * (0.3 - edge)), outline)

    def leaf(self, length: int, width: int) -> np.ndarray:
        """A blade that lies along x."""
        outline = np.zeros((32, _SIDE), np.uint8)
        _ellipse(outline, (self.rng.integers(48), 16), (self.rng.integers(60, _SIDE), 15), 255)
        colour = (
            self.colour()
            if self.rng.random() < 0.6
            else self.rng.uniform(0.4, 1.3, 3) * [0.25, 0.5, 0.15]
        )
        return self._cut(self._shaded(colour, length, width, 0.4), outline)

    def hand(self, skin: np.ndarray, side: int) -> tuple[np.ndarray, np.ndarray]:
        """The parts of a hand behind and before a thing, with the fingers along x."""
        rng = self.rng
        layers = np.zeros((2, _SIDE, _SIDE), np.uint8)
        creases = np.ones((_SIDE, _SIDE), np.float32)
        _ellipse(layers[int(rng.random() < 0.4)], (30, 48), (28, rng.integers(16, 24)), 255)
        spread, front = rng.uniform(0.0, 0.25), int(rng.random() < 0.55)
        for finger in range(5):
            thumb = finger == 4
            root = np.array([26, 64] if thumb else [48, 31 + 10 * finger])
            angle = rng.uniform(0.1, 0.8) if thumb else spread * (finger - 1.8)
            tip = root + rng.uniform(24, 46) * np.array([np.cos(angle), np.sin(angle)])
            ends = tuple(root.tolist()), tuple(tip.astype(int).tolist())
            cv2.line(layers[1 if thumb else front], *ends, 255, 11)
            cv2.line(creases, *ends, rng.uniform(0.3, 0.8), 12)
            cv2.line(creases, *ends, rng.uniform(0.85, 1.15), 7)
        shade = cv2.resize(creases, (side, side), interpolation=cv2.INTER_AREA)[..., None]
        texture = self._shaded(skin, side, side, 0.12) * shade
        flip = rng.choice([1, -1])
        behind, before = (self._cut(texture[::flip], layer[::flip]) for layer in layers)
        return behind, before

    def head(self, skin: np.ndarray, height: int) -> np.ndarray:
        rng = self.rng
        face = np.zeros((_SIDE, _SIDE, 3), np.float32)
        hair = tuple(self.skin() * rng.choice([0.1, 0.25, 0.7]))
        face[:] = hair
        turn = rng.integers(-12, 13)
        cv2.rectangle(face, (28, 60), (68, _SIDE), tuple(skin * 0.75), -1)
        _ellipse(face, (48 + turn, 50), (rng.integers(30, 42), rng.integers(26, 38)), tuple(skin))
        for x in (31, 65):
            _ellipse(face, (x + turn, 43), (10, rng.integers(2, 7)), tuple(skin * rng.random() / 2))
        _ellipse(face, (48 + turn, 70), (13, 3), tuple(skin * [0.7, 0.5, 0.5]))
        outline = np.zeros((_SIDE, _SIDE), np.uint8)
        _ellipse(outline, (48, 42), (46, 42), 255)
        cv2.rectangle(outline, (26, 60), (70, _SIDE), 255, -1)
        width = max(2, int(height * 0.68))
        texture = cv2.resize(face, (width, height), interpolation=cv2.INTER_AREA)
        return self._cut(texture * self._shaded(np.ones(3), width, height, 0.15), outline)

    def body(self, shirt: np.ndarray, width: int, height: int) -> np.ndarray:
        """From the shoulders to the feet."""
        rng = self.rng
        texture = self._shaded(shirt, width, height, 0.2)
        if rng.random() < 0.25:
            texture += rng.uniform(0.2, 0.7) * (self.photo(width, height) - texture)
        waist = int(height * 0.42)
        texture[waist:] = self._shaded(self.colour(), width, height - waist, 0.2)
        left = [[32, 0], [4, 4], [0, 9], [12, 30], [8, 46], [20, 95], [40, 95], [48, 52]]
        points = left + [[_SIDE - x, y] for x, y in reversed(left)]
        outline = np.zeros((_SIDE, _SIDE), np.uint8)
        cv2.fillPoly(outline, [np.array(points, np.int32)], 255)
        return self._cut(texture, outline)

    def _shaded(
        self, colour: np.ndarray, width: int, height: int, folds: float = 0.1
    ) -> np.ndarray:
        rng = self.rng
        light = 1 + 0.12 * self.waves(width, height, 3)
        light += rng.uniform(0, folds) * self.waves(width, height, int(rng.integers(5, 24)))
        if rng.random() < 0.4:
            # Borrowed shading, or the network would tell people from things by their smoothness.
            shading = self.photo(width, height, 0.1)[..., 1]
            light += rng.uniform(0, 5 * folds) * (shading - shading.mean())
        return np.clip(light[..., None] * colour, 0, 1).astype(np.float32)

    def _cut(self, texture: np.ndarray, outline: np.ndarray) -> np.ndarray:
        """Cut the texture to the outline and light it as a rounded body."""
        size = texture.shape[1::-1]
        alpha = cv2.resize(outline, size, interpolation=cv2.INTER_AREA) / np.float32(255)
        padded = np.pad(alpha, 1)
        height = cv2.GaussianBlur(padded, (0, 0), max(0.6, min(size) / 7), borderType=0)
        slope_y, slope_x = np.gradient(height)
        lamp = self.rng.normal(size=2) * min(size) / 12
        light = (
            1 + self.rng.uniform(0, 0.7) * (height - 0.9) + slope_x * lamp[0] + slope_y * lamp[1]
        )
        lit = np.clip(texture * light[1:-1, 1:-1, None], 0, 1)
        return np.dstack([lit, alpha]).astype(np.float32)


def _ellipse(
    picture: np.ndarray,
    centre: Sequence | np.ndarray,
    axes: Sequence | np.ndarray,
    colour: float | tuple,
    angle_deg: float = 0,
) -> None:
    centre_xy, axes_xy = [int(v) for v in centre], [int(v) for v in axes]
    cv2.ellipse(picture, centre_xy, axes_xy, angle_deg, 0, 360, colour, -1)
