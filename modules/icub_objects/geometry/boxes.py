"""Boxes in pixels."""

from typing import NamedTuple, Self


class Box(NamedTuple):
    """Top left corner, width and height."""

    x: int
    y: int
    w: int
    h: int

    @classmethod
    def from_xyxy(cls, left: float, top: float, right: float, bottom: float) -> Self:
        return cls(round(left), round(top), round(right) - round(left), round(bottom) - round(top))

    @classmethod
    def square(cls, centre_x: float, centre_y: float, side: int) -> Self:
        return cls(round(centre_x - side / 2), round(centre_y - side / 2), side, side)

    @property
    def xyxy(self) -> tuple[int, int, int, int]:
        return self.x, self.y, self.x + self.w, self.y + self.h

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.w / 2, self.y + self.h / 2

    @property
    def area(self) -> int:
        return self.w * self.h

    def intersection(self, other: "Box") -> "Box":
        """The shared part, whose area is 0 if there is none."""
        left, top = max(self.x, other.x), max(self.y, other.y)
        right, bottom = min(self.xyxy[2], other.xyxy[2]), min(self.xyxy[3], other.xyxy[3])
        return Box(left, top, max(0, right - left), max(0, bottom - top))

    def iou(self, other: "Box") -> float:
        shared = self.intersection(other).area
        return shared / max(1, self.area + other.area - shared)
