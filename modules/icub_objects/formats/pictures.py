"""Finding and reading picture files."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from natsort import natsorted
from PIL import Image, ImageOps

from icub_objects.errors import UserError
from icub_objects.files import replacing

SUFFIXES = {".jpg", ".jpeg", ".png", ".ppm", ".pgm", ".bmp", ".tif", ".tiff", ".webp"}
MAX_PIXELS = 80_000_000

Image.MAX_IMAGE_PIXELS = None  # ours is lower, and its refusal is one line


def is_clutter(name: str) -> bool:
    """Whether a file or folder is one that file managers and archivers leave behind."""
    return name.startswith(".") or name == "__MACOSX"


def by_name(folder: Path) -> dict[str, Path]:
    """A folder's entries by their names in lower case, since cameras and Windows shout."""
    return {path.name.lower(): path for path in folder.iterdir()}


def pictures_among(paths: Iterable[Path]) -> list[Path]:
    """The picture files, in the order that people number them: 2 before 10."""
    found = (p for p in paths if p.suffix.lower() in SUFFIXES and not is_clutter(p.name))
    return natsorted((p for p in found if not p.is_dir()), key=lambda p: p.parts)


def find_pictures(path: Path) -> list[Path]:
    """`path` if it is a file, or else every picture below it."""
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise UserError(f"{path} does not exist")
    found = pictures_among(_files_below(path, ()))
    if not found:
        raise UserError(f"{path} holds no pictures ({', '.join(sorted(SUFFIXES))})")
    return found


def _files_below(folder: Path, above: tuple[Path, ...]) -> Iterator[Path]:
    """Through links too, but not round in a circle."""
    if (real := folder.resolve()) not in above:
        for path in (each for each in folder.iterdir() if not is_clutter(each.name)):
            yield from _files_below(path, (*above, real)) if path.is_dir() else [path]


def read_picture(path: Path) -> np.ndarray:
    """Read as (height, width, 3) uint8 RGB, the right way up."""
    with _opened(path) as image:
        upright = ImageOps.exif_transpose(image)
        if upright.mode.startswith("I"):  # 16-bit grey, which `convert` would clip to white
            upright = Image.fromarray((np.asarray(upright) >> 8).astype(np.uint8))
        return np.asarray(upright.convert("RGB"))


def read_photographs(folder: Path) -> list[np.ndarray]:
    """The JPEG files only, since data sets keep their depth and labels in the other formats."""
    files = [path for path in find_pictures(folder) if path.suffix.lower() in (".jpg", ".jpeg")]
    if not files:
        raise UserError(f"{folder} holds no JPEG file")
    return list(map(read_picture, files))


def read_numbers(path: Path, max_pixels: int = MAX_PIXELS) -> np.ndarray:
    """Read a picture whose pixels are depths or labels, as they are stored."""
    with _opened(path, max_pixels) as image:
        numbers = np.asarray(image)
        if numbers.ndim == 3 and np.ptp(numbers[..., :3], axis=2).any():
            raise ValueError("it is in colour, and must have one number a pixel")
        return numbers[..., 0] if numbers.ndim == 3 else numbers


def write_picture(path: Path, picture: np.ndarray) -> None:
    with replacing(path) as scratch:
        Image.fromarray(picture).save(scratch, compress_level=1)


@contextmanager
def _opened(path: Path, max_pixels: int = MAX_PIXELS) -> Iterator[Image.Image]:
    try:
        with Image.open(path) as image:
            if image.width * image.height > max_pixels:
                raise ValueError(f"it has more than {max_pixels // 10**6} megapixels")
            yield image
    except (OSError, ValueError, SyntaxError) as error:
        raise UserError(f"{path} cannot be read as a picture: {error}") from error
