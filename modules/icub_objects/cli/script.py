"""What the demo shows and says."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from icub_objects.cli import session
from icub_objects.cli.sentences import (
    QUESTION,
    TABLE_QUESTION,
    TAUGHT,
    UNTAUGHT,
    Recordings,
    teaching_sentences,
)
from icub_objects.errors import UserError
from icub_objects.formats.clips import Clip
from icub_objects.memory.names import name_key
from icub_objects.ports.channels import ask, overhearing
from icub_objects.ports.launcher import Launch
from icub_objects.ports.microphone import playing
from icub_objects.stage.settings import CameraSettings
from icub_objects.teaching.language import Language

_VIDEO_WH = (640, 480)

Scene = tuple[str, Callable[[], None]]  # an object's name, and how to bring it before the camera


def perform(
    launch: Launch,
    clips: list[tuple[str, Clip]],
    recordings: Recordings,
    scratch: Path,
    video: Path,
) -> None:
    lessons, questions = _replay_scenes(clips) if clips else _stage_scenes(launch)
    words, right = Language().reply, 0
    said: list[str] = []
    with (
        _recording(video),
        session.printing_speech("iCub: ") as was_printed,
        session.printing_heard() as heard,
        overhearing(session.TEACHER_TEXT, "Bottle", lambda message, _: said.append(message[0])),
    ):

        def speak(sentences: list[str], note: str = "") -> bool:
            """Say one sentence after another until the robot replies."""
            said.clear()
            for sentence in sentences:
                print(f"\n You: {sentence}{note}", flush=True)
                heard.clear()
                with playing(*recordings[sentence], scratch), suppress(UserError):
                    launch.wait_until(lambda: any(v == "command" for _, v in heard), "", 7)
                    launch.wait_until(lambda: said, "", 4)
                    return True
            return False

        def lesson() -> str:
            return dict(ask(session.TEACHER, "status"))["lesson"]

        for name, show in lessons:
            if not clips:
                show()
            if speak(teaching_sentences(name)) and (understood := lesson()):
                if name_key(understood) != name_key(name):
                    print(f" You type: correct {name}", flush=True)
                    session.exchange(("correct", name), was_printed)
                if clips:
                    show()
                launch.wait_until(lambda: not lesson(), "the lesson did not end", 60)
                time.sleep(0.3)
        for name, show in questions:
            show()
            taught = name != UNTAUGHT or bool(clips)
            note = f" [showing: {name}{'' if taught else ', which was never taught'}]"
            expected = words("known", name=name) if taught else words("unknown")
            right += speak([QUESTION] * 2, note) and said[0].casefold().startswith(
                expected.casefold()
            )
        if not clips:
            _look_at_a_table(launch, speak)
        time.sleep(1.5)  # so that the video shows the last answer
    print(f"\n{right} of {len(questions)} answers were right. The video is {video}", flush=True)


def _look_at_a_table(launch: Launch, speak: Callable[[list[str]], bool]) -> None:
    things = (*TAUGHT, UNTAUGHT)
    print(f"\nOn a table: {', '.join(things)}", flush=True)
    ask("/stageCamera/rpc", "hide")
    ask("/stageCamera/rpc", "table", *things)
    launch.wait_until(
        lambda: ask("/sceneKeeper/rpc", "objects"), "nothing was found on the table", 180
    )
    time.sleep(1.5)
    found = [entry for entry in map(dict, ask("/sceneKeeper/rpc", "objects")) if entry["seen"]]
    for each in found:
        size = " x ".join(f"{100 * side:.0f}" for side in each["size_m"])
        print(f"  {each['name'] or '?'}: {size} cm, {np.linalg.norm(each['centre_m']):.2f} m away")
    print(f"Found {len(found)} objects on the table.", flush=True)
    speak([TABLE_QUESTION] * 2)


def _stage_scenes(launch: Launch) -> tuple[list[Scene], list[Scene]]:
    camera = partial(ask, "/stageCamera/rpc")

    def show(thing: str) -> None:
        camera("show", thing)
        showing = lambda: dict(camera("status"))["showing"] == thing  # noqa: E731
        launch.wait_until(showing, f"the stage did not show the {thing}", 30)

    lessons = [(thing, partial(show, thing)) for thing in TAUGHT]
    questions = [(thing, partial(show, thing)) for thing in (*TAUGHT, UNTAUGHT)]
    return [*lessons], [*questions]


def _replay_scenes(clips: list[tuple[str, Clip]]) -> tuple[list[Scene], list[Scene]]:
    def play(clip: Clip, first: int, count: int, loop: bool) -> None:
        ask("/replayCamera/rpc", "set", "loop", loop)
        ask("/replayCamera/rpc", "play", clip.path.absolute().as_uri(), first, count)

    lessons: list[Scene] = []
    questions: list[Scene] = []
    for name, clip in clips:
        half = len(clip) // 2
        lessons.append((name, partial(play, clip, 0, half, False)))
        questions.append((name, partial(play, clip, half, 0, True)))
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
