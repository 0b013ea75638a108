"""Files of true boxes: boxes.csv, and Pascal VOC's XML."""

import csv
from pathlib import Path
from xml.etree import ElementTree

from icub_objects.errors import UserError
from icub_objects.geometry.boxes import Box

_COLUMNS = "frame", "x", "y", "w", "h"


def read_boxes(path: Path) -> dict[int, Box]:
    """By frame. Lines above the header, such as a title, are passed over."""
    try:
        lines = path.read_text("utf-8-sig").lower().splitlines()
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text; save it as UTF-8") from None
    boxes, columns, delimiter = {}, list[int](), ","
    for number, line in enumerate(lines, 1):
        delimiter = delimiter if columns else max(",;\t", key=line.count)
        cells = [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter))]
        if not columns:
            columns = [*map(cells.index, _COLUMNS)] if {*cells} >= {*_COLUMNS} else []
        elif any(cells):
            try:
                frame, *sides = (round(float(cells[at].replace(",", "."))) for at in columns)
            except (IndexError, ValueError, OverflowError):
                raise UserError(f"line {number} of {path} needs five numbers: {line!r}") from None
            if min(sides[2:]) > 0:
                boxes[frame] = Box(*sides)
    if not boxes:
        raise UserError(f"{path} has no box under a header with {','.join(_COLUMNS)}")
    return boxes


def read_voc(path: Path) -> Box:
    try:
        root = ElementTree.parse(path)
        sides = [
            root.findtext(f".//bndbox/{side}", "") for side in ("xmin", "ymin", "xmax", "ymax")
        ]
        return Box.from_xyxy(*map(float, sides))
    except (ElementTree.ParseError, ValueError) as error:
        raise UserError(f"{path} holds no Pascal VOC box: {error}") from error
