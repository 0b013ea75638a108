"""Drawing views on a frame."""

import shutil
import subprocess
import sysconfig
import textwrap
from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from icub_objects.geometry.boxes import Box
from icub_objects.geometry.views import Sight, View

Colour = tuple[int, int, int]

# Beside Python too, because yarprun starts modules with no environment activated.
_FC_MATCH = shutil.which("fc-match", path=sysconfig.get_path("scripts")) or "fc-match"
_KNOWN, _UNKNOWN, _LEARNING, _CAPTION = (0, 130, 60), (190, 100, 0), (20, 90, 210), (25, 25, 25)


def annotate(
    frame: np.ndarray,
    sight: Sight,
    caption: str = "",
    table: Sequence[View] = (),
    width_px: int = 0,
) -> np.ndarray:
    """The RGB frame, or a copy with boxes, answers, the lesson's progress and a caption."""
    if not (sight.views or sight.lesson or caption or table or width_px):
        return frame
    scale = width_px / frame.shape[1] if width_px else 1
    picture = cv2.resize(frame, None, fx=scale, fy=scale)
    height, width = picture.shape[:2]
    size_px = max(11, height // (26 if width_px else 20))
    for view in (*table, *sight.views):
        box = Box(*(round(scale * at) for at in view.box))
        if sight.lesson and not any(view is thing for thing in table):
            colour, words = _LEARNING, [sight.lesson.name]
        elif view.answer and view.answer.known:
            colour, words = _KNOWN, [view.answer.name, f"{view.answer.familiarity:.0%}"]
        else:
            colour, words = _UNKNOWN, ["?"]
        cv2.rectangle(picture, box, colour, max(2, height // 200))
        label = np.hstack([_label(word, size_px, colour) for word in words])
        _paste(picture, label, box.x - 1, box.y - len(label))
    if sight.lesson:
        name, views, wanted = sight.lesson
        bar_px = size_px // 2
        picture[:bar_px] = _CAPTION
        picture[:bar_px, : width * views // wanted] = _LEARNING
        parts = [_label(text, size_px, _LEARNING) for text in (name, f"{views}/{wanted}")]
        _paste(picture, np.hstack(parts), 0, bar_px)
    lines = textwrap.wrap(caption, max(8, int(1.8 * width / size_px)), max_lines=3)
    for row, line in enumerate(lines, -len(lines)):
        label = _label(line, size_px, _CAPTION)
        _paste(picture, label, 0, height + row * len(label))
    return picture


def _paste(picture: np.ndarray, label: np.ndarray, x: int, y: int) -> None:
    """Move the label into the picture if it sticks out, and cut what still does not fit."""
    label = label[: picture.shape[0], : picture.shape[1]]
    y, x = np.clip((y, x), 0, np.subtract(picture.shape[:2], label.shape[:2]))
    picture[y : y + label.shape[0], x : x + label.shape[1]] = label


@lru_cache(512)
def _label(text: str, size_px: int, colour: Colour) -> np.ndarray:
    font = _font(frozenset(c for c in text if not c.isascii()), size_px)
    label = Image.new("RGB", (round(font.getlength(text)) + 6, round(size_px * 1.4)), colour)
    ImageDraw.Draw(label).text((3, label.height / 2), text, "white", font, "lm")
    return np.asarray(label)


@lru_cache(64)
def _font(characters: frozenset[str], size_px: int) -> ImageFont.FreeTypeFont:
    """An installed font that has these characters: OpenCV's own draws ASCII only."""
    pattern = "sans-serif:charset=" + " ".join(f"{ord(c):x}" for c in {"a", *characters})
    path = subprocess.check_output([_FC_MATCH, "--format=%{file}", pattern], text=True)
    return ImageFont.truetype(path, size_px)
