"""Each picture's vectors, computed once."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np

from icub_objects.errors import UserError
from icub_objects.files import replacing
from icub_objects.formats.datasets import Frame, Take
from icub_objects.networks.pool import side_by_side

type Progress = Callable[[Iterable, str], Iterable]
type Vectors = dict[str, np.ndarray]
"""By object: (pictures, versions, d). A picture's first version is the picture as it is."""


class Source:
    """One kind of features. `describe` gives a frame's (versions, d), and `kind` tells it apart."""

    def __init__(
        self,
        kind: str,
        describe: Callable[[Frame], np.ndarray],
        cache: Path | None,
        progress: Progress,
    ) -> None:
        self._kind, self._describe, self._cache, self._progress = kind, describe, cache, progress
        self._known: dict[str, np.ndarray] = {}

    def __call__(self, takes: Sequence[Take]) -> Vectors:
        new = [take for take in takes if any(frame.key not in self._known for frame in take.frames)]
        for take in self._progress(new, "Describing pictures") if new else []:
            frames = [frame for frame in take.frames if frame.key not in self._known]
            self._known.update(
                zip((frame.key for frame in frames), self._load(frames), strict=True)
            )
        rows = defaultdict[str, list](list)
        for take in takes:
            rows[take.name] += [self._known[frame.key] for frame in take.frames]
        return {name: np.array(rows[name]) for name in sorted(rows)}

    def _load(self, frames: list[Frame]) -> np.ndarray:
        digest = hashlib.sha256(repr([self._kind, *(frame.key for frame in frames)]).encode())
        path = self._cache and self._cache / f"{digest.hexdigest()[:32]}.npy"
        if path and path.exists():
            return np.load(path)
        first = self._describe(frames[0])  # alone, since it may have a dictionary to learn
        vectors = np.array([first, *side_by_side(self._describe, frames[1:])], np.float32)
        if path:
            with replacing(path) as scratch:
                np.save(scratch, vectors)
        return vectors


def precomputed(path: Path, dataset: Path) -> Callable[[Frame], np.ndarray]:
    """From an npz file: `files`, relative to the data set, and `vectors` with a row for each."""
    try:
        with np.load(path) as file:
            vectors, files = file["vectors"].astype(np.float32), file["files"].astype(str)
        rows = dict(zip(((dataset / name).resolve() for name in files), vectors, strict=True))
        if vectors.ndim != 2 or not np.isfinite(vectors).all():
            raise ValueError("vectors must be a table of finite numbers")
    except (KeyError, ValueError, TypeError, EOFError) as error:
        raise UserError(f"{path} must be an npz file with files and vectors: {error}") from error

    def describe(frame: Frame) -> np.ndarray:
        if frame.file is None or (row := rows.get(frame.file.resolve())) is None:
            raise UserError(f"{path} has no vector for {frame.file or 'pictures in a memory'}")
        return row[None] / (np.linalg.norm(row) + 1e-12)

    return describe
