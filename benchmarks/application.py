"""The running application through its ports and its page, with 10 and with 1,000 objects known."""

import os
import tempfile
import time
from contextlib import ExitStack, suppress
from functools import partial
from itertools import cycle
from pathlib import Path

import cv2
import cyclopts
import numpy as np

from benchmarks import clips, memories, peers
from benchmarks.figures import seconds, show, show_calls
from benchmarks.running import application, classifier, page, stage, status, teacher
from icub_objects.cli.session import speaking_aloud
from icub_objects.errors import UserError
from icub_objects.formats.clips import Clip
from icub_objects.formats.sound import read_sound
from icub_objects.ports.channels import ask, overhearing
from icub_objects.ports.microphone import LEAD_S, playing
from icub_objects.speech import voice

_TABLE = "table", "mug", "ball", "book", "can", "carton"
_SENTENCES = "What is this?", "What do you know?", "Where is the red apple?", "Forget the red axe."


def save_clip(folder: Path, frames: list[np.ndarray], size_wh: tuple[int, int]) -> Path:
    """With a webcam's noise, and in a format that costs the player little."""
    folder.mkdir()
    rng = np.random.default_rng(0)
    for index, frame in enumerate(frames):
        frame = cv2.resize(frame[..., ::-1], size_wh)
        cv2.imwrite(
            folder / f"{index}.ppm",
            (frame + rng.normal(0, 3, frame.shape)).clip(0, 255).astype(np.uint8),
        )
    return folder


def reply_times(running, recordings: list, folder: Path) -> list[float]:
    replies, waits_s = [], []
    with overhearing("/objectTeacher/text:o", "Bottle", lambda *_: replies.append(time.time())):
        for samples, rate_hz in recordings:
            replies.clear()
            with playing(samples, rate_hz, folder):
                last_word = time.time() + LEAD_S + np.flatnonzero(abs(samples) > 0.03)[-1] / rate_hz
                running.launch.wait_until(lambda: replies, "no reply", 30)
                waits_s.append(replies[0] - last_word)
    return waits_s


def on_footage(memory: Path, folder: Path, noise: tuple, recordings: list) -> None:
    with (
        application("replay", memory, replayCamera={"rate_hz": 30}) as running,
        ExitStack() as stack,
    ):
        play = lambda name: ask("/replayCamera/rpc", "play", (folder / name).as_uri())  # noqa: E731
        stack.enter_context(overhearing("/objectViewer/img:o", "ImageRgb", lambda *_: None))
        play("still")
        with playing(*noise, folder):
            time.sleep(2)
            with running.watching("idle, 640x480 and room noise", most_cores=0.2):
                time.sleep(10)
        for name in ("320x240", "640x480"):
            play(name)
            with running.watching(f"{name} at 30 Hz, teaching", 30):
                for _ in range(2):
                    time.sleep(3)
                    with suppress(UserError):  # the clip may start again in mid-lesson
                        teacher("teach", "a guest")
        with running.watching("640x480 at 30 Hz, listening", 30):
            waits_s = reply_times(running, recordings, folder)
        show(
            "from the last word to the reply",
            np.median(waits_s),
            "s",
            f"worst {max(waits_s):.2f} s",
            most=1,
        )
        with running.watching("640x480 at 30 Hz, with the page open", 30):
            for _ in range(100):
                page("camera"), page("state"), time.sleep(0.07)
        teacher("forget", "a guest")


def on_the_stage(memory: Path, folder: Path, noise: tuple, recordings: list) -> None:
    os.environ["SDL_AUDIODRIVER"] = "dummy"  # the voice plays, but to no sound card
    with application("stage", memory, stageCamera={"seed": 2027}) as running, speaking_aloud():
        with playing(*noise, folder):
            time.sleep(2)
            with running.watching("idle, the stage and room noise", most_cores=0.2):
                time.sleep(10)
        running.bring_in("bottle")
        show("teach, a lesson of 30 views", seconds(partial(teacher, "teach", "a guest")), "s")
        names = cycle([("a guest", "the guest"), ("the guest", "a guest")])
        for title, action in {
            "what": partial(teacher, "what"),
            "say what do you know": partial(teacher, "say", "what do you know"),
            "rename": lambda: teacher("rename", *next(names)),
            "status": partial(status, "rlsClassifier"),
            "page: itself": partial(page, ""),
            "page: state": partial(page, "state"),
            "page: camera": partial(page, "camera"),
            "page: health": partial(page, "health"),
            "page: the list of objects": partial(page, "do/entries"),
            "page: look-alikes": partial(page, "do/confusions"),
            "page: an object's lessons": partial(page, "do/lessons", "red apple"),
            "page: a picture": partial(page, f"pictures/{classifier('entries')[0][3]}"),
        }.items():
            show_calls(title, action)
        with running.watching("320x240 at 33 Hz, mending the memory", 33):
            teacher("what")
            for verb, *words in (["correct", "another guest"], ["undo"], ["forget", "a guest"]):
                show(verb, 1e3 * seconds(partial(teacher, verb, *words)), "ms")
            time.sleep(5)
        reply_times(running, recordings, folder)  # so that the listener's memory is at its peak
        stage("hide")
        found = partial(
            running.launch.wait_until, lambda: ask("/sceneKeeper/rpc", "objects"), "", 60
        )
        stage(*_TABLE)
        show("from a new table to its objects", seconds(found), "s")
        show_calls("say what do you see", partial(teacher, "say", "what do you see"))
        results = []
        with overhearing("/sceneKeeper/objects:o", "Bottle", lambda m, _: results.append(m)):
            end = time.monotonic() + 8
            while time.monotonic() < end:
                stage(*_TABLE), time.sleep(0.05)
        show("a changing table, found and named", len(results) / 8, "Hz")
        with running.watching("a still table"):
            time.sleep(10)
        running.show_memory("memory")


def main(
    data: Path = clips.DATA, scratch: Path = memories.SCRATCH, objects: tuple[int, ...] = (10, 1000)
) -> None:
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    recordings = voice.synthesise(_SENTENCES, voice.VOICES["en"]) * 2
    samples, rate_hz = read_sound(sorted((data / "speech/noise").glob("*.wav"))[0])
    noise = 0.1 * np.resize(samples, (15 * rate_hz, 1)), rate_hz
    frames = list(Clip(data / "motion/icub-book"))
    folders = {count: memories.filled(scratch, data, count) for count in objects}
    with peers.own_network(), tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        save_clip(folder / "still", frames[:1] * 300, (640, 480))
        for size_wh in ((320, 240), (640, 480)):
            save_clip(folder / "{}x{}".format(*size_wh), frames + frames[::-1], size_wh)
        for count, memory in folders.items():
            print(f"## {count:,} objects of 200 pictures known")
            on_footage(memory, folder, noise, recordings)
            on_the_stage(memory, folder, noise, recordings[:4])


if __name__ == "__main__":
    cyclopts.run(main)
