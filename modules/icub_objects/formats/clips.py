"""Reading clips: video files, folders of frames and yarpdatadumper folders."""

import os
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from icub_objects.errors import UserError
from icub_objects.formats.pictures import MAX_PIXELS, is_clutter, pictures_among, read_picture

os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")  # a bad file gets our one line instead


class Clip:
    """A sequence of RGB frames, which can be read any number of times."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._files: list[Path] = []
        if path.is_dir():
            self._files = _frame_files(path)
            self._length = len(self._files)
        elif path.exists():
            video = self._open_video()
            self._length = int(video.get(cv2.CAP_PROP_FRAME_COUNT))
            if self._length <= 0:  # a stream that was recorded without an index
                self._length = sum(1 for _ in iter(video.grab, False))
            video.release()
        else:
            raise UserError(f"{path} does not exist")

    def __len__(self) -> int:
        return self._length

    @property
    def name(self) -> str:
        path = self.path.resolve()
        return (
            path.stem if path.is_file() else (path.parent if path.name == "frames" else path).name
        )

    def frame_name(self, index: int) -> str:
        return str(self._files[index]) if self._files else f"{self.path}#{index}"

    def __iter__(self) -> Iterator[np.ndarray]:
        return self.frames()

    def frames(self, first: int = 0) -> Iterator[np.ndarray]:
        if self._files:
            yield from map(read_picture, self._files[first:])
            return
        video, index = self._open_video(), 0
        try:
            while video.grab():
                if index >= first:
                    yield cv2.cvtColor(video.retrieve()[1], cv2.COLOR_BGR2RGB)
                index += 1
        finally:
            video.release()
        if index == 0:
            raise UserError(f"{self.path} holds no frame that can be decoded")

    def _open_video(self) -> cv2.VideoCapture:
        # An absolute path keeps FFmpeg from taking a name with a colon for a protocol.
        video = cv2.VideoCapture(str(self.path.absolute()), cv2.CAP_FFMPEG)
        if not video.isOpened():
            raise UserError(f"{self.path} cannot be read as a video: it is damaged, or not one")
        if video.get(cv2.CAP_PROP_FRAME_WIDTH) * video.get(cv2.CAP_PROP_FRAME_HEIGHT) > MAX_PIXELS:
            raise UserError(f"{self.path} has frames of over {MAX_PIXELS // 10**6} megapixels")
        return video


def _frame_files(folder: Path) -> list[Path]:
    """The folder's frames, or those of its `frames` folder or its only subfolder."""
    # yarpdatadumper numbers its files in the order of data.log, so the log adds nothing here.
    if files := pictures_among(folder.iterdir()):
        return files
    inner = sorted(p for p in folder.iterdir() if p.is_dir() and not is_clutter(p.name))
    if folder / "frames" in inner:
        return _frame_files(folder / "frames")
    if len(inner) == 1:
        return _frame_files(inner[0])
    hint = f"; choose one of its folders, such as {inner[0]}" if inner else ""
    raise UserError(f"{folder} holds no frames{hint}")
