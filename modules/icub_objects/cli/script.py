"""What the demo shows and says."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from icub_objects.cli import session
from icub_objects.errors import UserError
from icub_objects.formats.clips import Clip
from icub_objects.memory.names import name_key
from icub_objects.ports.channels import ask, overhearing
from icub_objects.ports.launcher import Launch
from icub_objects.stage.settings import CameraSettings

_TAUGHT, _UNTAUGHT = ("mug", "ball", "bottle", "book"), "cone"
_VIDEO_WH = (640, 480)

Scene = tuple[str, Callable[[], None]]  # an object's name, and how to bring it before the camera


def perform(launch: Launch, clips: list[tuple[str, Clip]], video: Path) -> None:
    lessons, questions = _replay_scenes(clips) if clips else _stage_scenes(launch)
    taught = {name_key(name) for name, _ in lessons}
    right = 0
    with _recording(video), session.printing_speech("iCub: ") as was_printed:
        for name, show in lessons:
            show()
            print(f"\n You: teach {name}", flush=True)
            session.exchange(("teach", name), was_printed)
        for name, show in questions:
            show()
            expected = name_key(name) if name_key(name) in taught else ""
            note = name if expected else f"{name}, which was never taught"
            print(f"\n You: what is this? [showing: {note}]", flush=True)
            reply = session.exchange(("what",), was_printed)
            right += reply is not None and (reply[0] and name_key(reply[0])) == expected
            time.sleep(0.7)  # for the video's sake
    print(f"\n{right} of {len(questions)} answers were right. The video is {video}", flush=True)


def _stage_scenes(launch: Launch) -> tuple[list[Scene], list[Scene]]:
    camera = partial(ask, "/stageCamera/rpc")

    def show(thing: str, after_s: float) -> None:
        camera("show", thing)
        showing = lambda: dict(camera("status"))["showing"] == thing  # noqa: E731
        launch.wait_until(showing, f"the stage did not show the {thing}", 30)
        time.sleep(after_s)

    lessons = [(thing, partial(show, thing, 0.2)) for thing in _TAUGHT]
    questions = [(thing, partial(show, thing, 0.6)) for thing in (*_TAUGHT, _UNTAUGHT)]
    return [*lessons], [*questions]


def _replay_scenes(clips: list[tuple[str, Clip]]) -> tuple[list[Scene], list[Scene]]:
    def play(clip: Clip, first: int, count: int, after_s: float) -> None:
        ask("/replayCamera/rpc", "play", clip.path.absolute().as_uri(), first, count)
        time.sleep(after_s)

    lessons: list[Scene] = []
    questions: list[Scene] = []
    for name, clip in clips:
        half = len(clip) // 2
        lessons.append((name, partial(play, clip, 0, half, 0.2)))
        middle_s = min(3, half / 2 / CameraSettings.rate_hz)
        questions.append((name, partial(play, clip, half, 0, middle_s)))
    return lessons, questions


@contextmanager
def _recording(path: Path) -> Iterator[None]:
    codec = cv2.VideoWriter.fourcc(*"mp4v")
    writer = cv2.VideoWriter(str(path.absolute()), codec, CameraSettings.rate_hz, _VIDEO_WH)
    if not writer.isOpened():
        raise UserError(f"the video {path} cannot be written")

    def write(frame: np.ndarray, _: object) -> None:
        writer.write(cv2.resize(cv2.cvtColor(frame, cv2.COLOR_RGB2BGR), _VIDEO_WH))

    try:
        with overhearing("/objectViewer/img:o", "ImageRgb", write):
            yield
    finally:
        writer.release()
