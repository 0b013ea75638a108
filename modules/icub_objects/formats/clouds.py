"""PCD and PLY files: a header, then a table that NumPy reads.

The usual libraries return part of a truncated file, or reject old headers.
"""

import io
import struct
import warnings
from pathlib import Path
from typing import BinaryIO

import lzf
import numpy as np

from icub_objects.files import replacing
from icub_objects.geometry.clouds import Cloud, check_point_count

type Columns = dict[str, np.ndarray]
type Properties = list[list[str]]

_PLY_TYPES = {"char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2", "int": "i4", "uint": "u4"}
_PLY_TYPES |= {"float": "f4", "double": "f8"}
_TRUNCATED = "it is truncated: it holds less than its header announces"


def read_pcd(path: Path) -> Cloud:
    """Coordinates stay in the file's unit. Raises ValueError or LookupError if it is malformed."""
    with path.open("rb") as file:
        header = {words[0].upper(): words[1:] for words in _header(file, "DATA")}
        names = header.get("FIELDS") or header["COLUMNS"]
        counts = map(int, header.get("COUNT", [1] * len(names)))
        kinds = zip(header["TYPE"], header["SIZE"], counts, strict=True)
        layout = np.dtype([("", f"<{kind.lower()}{size}", (n,)) for kind, size, n in kinds])
        height = int(header.get("HEIGHT", [1])[0])
        count = int(header["POINTS"][0]) if "POINTS" in header else int(header["WIDTH"][0]) * height
        check_point_count(count)
        match header["DATA"][0].lower():
            case "ascii":
                fields = _text_fields(file, layout, count)
            case "binary":
                fields = _binary_fields(file, layout, count)
            case "binary_compressed":
                fields = _compressed_fields(file, layout, count)
            case other:
                raise ValueError(f"its encoding {other!r} is none of PCD's")
    organised = 1 < height < count and count % height == 0
    return _cloud(dict(zip(names, fields, strict=True)), (height, -1) if organised else (count,))


def read_ply(path: Path) -> Cloud:
    """A mesh gives its vertices. Otherwise as `read_pcd`."""
    with path.open("rb") as file:
        lines = _header(file, "END_HEADER")
        encoding = {words[0]: words[1:] for words in lines}["format"][0]
        order = {"ascii": "", "binary_little_endian": "<", "binary_big_endian": ">"}[encoding]
        elements: list[tuple[str, int, Properties]] = []
        for words in lines:
            if words[0] == "element":
                elements.append((words[1], int(words[2]), []))
            elif words[0] == "property":
                elements[-1][2].append([_PLY_TYPES.get(word, word) for word in words[1:]])
        columns: Columns = {}
        for name, count, properties in elements:
            if name != "vertex":
                _skip(file, count, properties, order)
                continue
            check_point_count(count)
            layout = np.dtype(
                [("", order + np.dtype(kind).str[1:], (1,)) for kind, _ in properties]
            )
            fields = (_binary_fields if order else _text_fields)(file, layout, count)
            columns = {name: field for (_, name), field in zip(properties, fields, strict=True)}
    return _cloud(columns, (-1,))


def write_ply(path: Path, points_m: np.ndarray, colours: np.ndarray, labels: np.ndarray) -> None:
    kind = "double" if points_m.dtype == np.float64 else "float"
    columns = [(kind, name, points_m[:, i]) for i, name in enumerate("xyz")]
    columns += [("uchar", name, colours[:, i]) for i, name in enumerate(["red", "green", "blue"])]
    columns += [("int", "label", labels)]
    layout = [(name, "<" + _PLY_TYPES[kind]) for kind, name, _ in columns]
    header = ["ply", "format binary_little_endian 1.0", f"element vertex {len(labels)}"]
    header += [f"property {kind} {name}" for kind, name, _ in columns] + ["end_header\n"]
    with replacing(path) as scratch, scratch.open("wb") as file:
        file.write("\n".join(header).encode())
        file.write(np.rec.fromarrays([values for *_, values in columns], dtype=layout).data)


def _header(file: BinaryIO, last: str) -> list[list[str]]:
    lines = []
    while file.tell() < 2**20 and (line := file.readline(2**16)):
        if words := line.decode("utf-8-sig", "replace").split():
            lines.append(words)
            if words[0].upper() == last:
                return lines
    raise ValueError("it is truncated or of another format: its header does not end")


def _exactly(file: BinaryIO, size: int) -> bytes:
    start = file.tell()
    if not 0 <= size <= file.seek(0, io.SEEK_END) - start:
        raise ValueError(_TRUNCATED)
    file.seek(start)
    return file.read(size)


def _binary_fields(file: BinaryIO, layout: np.dtype, count: int) -> list[np.ndarray]:
    """Each field's first number, for every point."""
    rows = np.frombuffer(_exactly(file, count * layout.itemsize), layout)
    return [rows[name][:, 0] for name in layout.names or ()]


def _compressed_fields(file: BinaryIO, layout: np.dtype, count: int) -> list[np.ndarray]:
    packed, size = struct.unpack("<II", _exactly(file, 8))
    if size != count * layout.itemsize:
        raise ValueError("its compressed data is not of the size that its header announces")
    data = lzf.decompress(_exactly(file, packed), size) if count else b""
    if len(data or b"") != size:
        raise ValueError("its compressed data is damaged")
    # Stored field after field, not point after point.
    fields = (layout.fields or {}).values()
    return [np.frombuffer(data, kind, count, at * count)[:, 0] for kind, at, *_ in fields]


def _text_fields(file: BinaryIO, layout: np.dtype, count: int) -> list[np.ndarray]:
    """As float64, which keeps every digit of a point that is far from the origin."""
    starts = np.r_[0, np.cumsum([layout[name].shape for name in layout.names or ()])]
    with warnings.catch_warnings(action="ignore"):
        try:
            rows = np.loadtxt(iter(file.readline, b""), max_rows=count, ndmin=2)
        except ValueError as error:
            raise ValueError(str(error).split(";")[0] if file.read(1) else _TRUNCATED) from error
    if len(rows) < count or (count and rows.shape[1] < starts[-1]):
        raise ValueError(_TRUNCATED)
    return [rows[:, start] if count else np.empty(0) for start in starts[:-1]]


def _skip(file: BinaryIO, count: int, properties: Properties, order: str) -> None:
    """Pass over an element, such as the faces, making sure that all of it is there."""
    if not order:
        rows = filter(None, map(bytes.split, iter(file.readline, b"")))
        last = [b"0"] * len(properties)
        for _ in range(count):
            if not (last := next(rows, [])):
                raise ValueError(_TRUNCATED)
        if properties and properties[0][0] == "list" and len(last) <= int(last[0]):
            raise ValueError(_TRUNCATED)
        return
    start, data, at = file.tell(), file.read(), 0
    sizes = [[np.dtype(kind).itemsize for kind in p[:-1] if kind != "list"] for p in properties]
    for _ in range(count if sizes else 0):
        for size, *item in sizes:
            length = int.from_bytes(data[at : at + size], "little" if order == "<" else "big")
            at += size + length * sum(item)
        if at > len(data):
            raise ValueError(_TRUNCATED)
    file.seek(start + at)


def _cloud(columns: Columns, shape: tuple[int, ...]) -> Cloud:
    columns = {name.lower().removeprefix("diffuse_"): values for name, values in columns.items()}
    if not columns.keys() >= set("xyz"):
        raise ValueError("its points have no x, y and z")
    precision = np.result_type(columns["x"].dtype.newbyteorder("="), np.float32)
    points = np.stack([columns[axis] for axis in "xyz"], -1, dtype=precision)
    colours, labels = _colours(columns), columns.get("label")
    return Cloud(
        points.reshape(*shape, 3),
        None if colours is None else colours.reshape(*shape, 3),
        labels=None if labels is None else labels.astype(np.int64).reshape(shape),
    )


def _colours(columns: Columns) -> np.ndarray | None:
    for names in (("red", "green", "blue"), tuple("rgb")):
        if columns.keys() >= set(names):
            colours = np.nan_to_num(np.stack([columns[name] for name in names], -1))
            brightest = colours.max(initial=0)
            scale = 255 if brightest <= 1 else 1 if brightest <= 255 else 1 / 257
            return (colours * float(scale)).round().clip(0, 255).astype(np.uint8)
    packed = columns.get("rgb", columns.get("rgba"))
    if packed is None:
        return None
    if packed.dtype == np.float64:  # from text, which gives the integer or the float of its bits
        whole = ((packed % 1 == 0) & (abs(packed) < 2**32)).all()
        packed = packed.astype(np.int64).astype("<u4") if whole else packed.astype("<f4")
    return np.ascontiguousarray(packed).view(np.uint8).reshape(-1, 4)[:, 2::-1].copy()
