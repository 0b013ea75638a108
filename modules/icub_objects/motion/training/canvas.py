"""Painting sprites over one another, keeping track of who owns each pixel."""

import numba
import numpy as np

SCENERY, SHOWN, PERSON, SHADOW = range(4)


@numba.njit(cache=True, fastmath=True)
def paint(
    canvas: np.ndarray,
    sprite: np.ndarray,
    pose: tuple[float, float, float, float, float],
    role: int,
    scroll: float,
    smear_xy: tuple[float, float],
    gain: float,
) -> None:
    """Paint onto a (height, width, 5) canvas of R, G, B, shown object and person.

    `pose` is centre x, y, width, height (pixels) and angle (radians). `scroll` slides the texture
    inside the outline, in widths, as a turn in depth does. `smear_xy` is the motion blur.
    """
    centre_x, centre_y, width, height, angle = pose
    rows, columns = sprite.shape[:2]
    cos, sin = np.cos(angle), np.sin(angle)
    reach_x = (abs(cos * width) + abs(sin * height) + abs(smear_xy[0])) / 2 + 2
    reach_y = (abs(sin * width) + abs(cos * height) + abs(smear_xy[1])) / 2 + 2
    taps = min(4, 1 + int(np.hypot(smear_xy[0], smear_xy[1]) / 1.2))
    shift = scroll % 1.0 * columns
    per_x, per_y = columns / width, rows / height
    for y in range(max(0, int(centre_y - reach_y)), min(len(canvas), int(centre_y + reach_y))):
        for x in range(
            max(0, int(centre_x - reach_x)), min(canvas.shape[1], int(centre_x + reach_x))
        ):
            cover = red = green = blue = 0.0
            for tap in range(taps):
                along = (tap + 0.5) / taps - 0.5
                dx, dy = x - centre_x + along * smear_xy[0], y - centre_y + along * smear_xy[1]
                u = (cos * dx + sin * dy) * per_x + (columns - 1) / 2
                v = (cos * dy - sin * dx) * per_y + (rows - 1) / 2
                inside = min(1.0, u + 1, columns - u) * min(1.0, v + 1, rows - v)
                if u <= -1 or u >= columns or inside <= 0:
                    continue
                u, v = min(max(u, 0.0), columns - 1.0), min(max(v, 0.0), rows - 1.0)
                alpha = inside * _bilinear(sprite, u, v, 3) / taps
                if alpha > 0 and role != SHADOW:
                    u = u + shift - (columns if u + shift >= columns else 0)
                    red += alpha * _bilinear(sprite, u, v, 0)
                    green += alpha * _bilinear(sprite, u, v, 1)
                    blue += alpha * _bilinear(sprite, u, v, 2)
                cover += alpha
            if cover == 0:
                continue
            if role == SHADOW:
                for channel in range(3):
                    canvas[y, x, channel] *= 1 - gain * cover
                continue
            for channel in range(5):
                canvas[y, x, channel] *= 1 - cover
            canvas[y, x, 0] += red * gain
            canvas[y, x, 1] += green * gain
            canvas[y, x, 2] += blue * gain
            if role != SCENERY:
                canvas[y, x, 2 + role] += cover


@numba.njit(inline="always", fastmath=True)
def _bilinear(sprite: np.ndarray, u: float, v: float, channel: int) -> float:
    x0, y0 = min(int(u), sprite.shape[1] - 1), int(v)
    x1, y1 = min(x0 + 1, sprite.shape[1] - 1), min(y0 + 1, sprite.shape[0] - 1)
    top = sprite[y0, x0, channel] + (u - x0) * (sprite[y0, x1, channel] - sprite[y0, x0, channel])
    low = sprite[y1, x0, channel] + (u - x0) * (sprite[y1, x1, channel] - sprite[y1, x0, channel])
    return top + (v - y0) * (low - top)
