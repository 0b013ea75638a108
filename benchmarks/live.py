"""The running application: rate, delay, gaps while learning, memory and start-up."""

import os
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import cyclopts
import numpy as np
import psutil

from benchmarks import clips
from icub_objects.cli import session
from icub_objects.speech import voice

_FRAME_S = 1 / 33


def main(data: Path = clips.DATA) -> None:
    """Teach four objects from footage at 33 Hz, then speak to it, on two cores."""
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    footage = [data / "motion" / name for name in ("sylv-a", "lemming-a", "cup", "liquor-a")]
    answers, sights, lags_s, replies, waits_s = [], [], [], [], []
    sentences = ["What is this?", "What do you know?", "Where is the cup?", "No, it's a cup."] * 2
    recordings = voice.synthesise(sentences, voice.VOICES["en"])
    with ExitStack() as stack:
        memory = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        options = {"replayCamera": {"clip": footage[0]}, "rlsClassifier": {"memory": memory}}
        launched = time.time()
        launch = stack.enter_context(session.application("replay", options, private=True))
        from icub_objects.ports.channels import ask, overhearing
        from icub_objects.ports.microphone import LEAD_S, playing
        from icub_objects.ports.wire import unpack_sight

        def on_views(message: list, stamp) -> None:
            answers.append((stamp.getCount(), time.time() - stamp.getTime()))
            sights.append((time.time(), unpack_sight(message)))

        launch.wait_for_answers()
        stack.enter_context(overhearing("/objectViewer/img:o", "ImageRgb", lambda *_: None))
        stack.enter_context(overhearing("/rlsClassifier/views:o", "Bottle", on_views))
        launch.wait_until(
            lambda: any(v.answer for _, s in sights for v in s.views), "no answer", 30
        )
        first_s = time.time() - launched
        answers.clear()
        for process in (processes := launch.processes()):
            process.cpu_percent()
        for clip in footage:
            ask("/replayCamera/rpc", "play", clip.as_uri())
            time.sleep(0.5)
            sights.clear()
            ask(session.TEACHER, "teach", clip.name, timeout_s=30)
            acknowledged = time.time()  # the reply follows the change of model
            full = [at for at, s in sights if s.lesson and s.lesson.views == s.lesson.wanted]
            lags_s += [acknowledged - at for at in full[:1]]
            time.sleep(3)
        ask("/replayCamera/rpc", "play", footage[0].as_uri())
        on_reply = lambda *_: replies.append(time.time())  # noqa: E731
        stack.enter_context(overhearing(session.TEACHER_TEXT, "Bottle", on_reply))
        for samples, rate_hz in recordings:
            replies.clear()
            with playing(samples, rate_hz, memory):
                last_word = time.time() + LEAD_S + np.flatnonzero(abs(samples) > 0.03)[-1] / rate_hz
                launch.wait_until(lambda: replies, "no reply", 10)
                waits_s.append(replies[0] - last_word)
        cores = sum(process.cpu_percent() for process in processes) / 100
        sizes = np.sum([(i.rss, i.pss) for i in map(psutil.Process.memory_full_info, processes)], 0)
        counts, delays_s = np.array(answers).T
    print(f"answered {len(counts)} of {counts[-1] - counts[0] + 1:.0f} frames")
    print(f"{np.mean(delays_s < _FRAME_S):.1%} within one frame time")
    print(
        "delay: median {:.1f}, 95 % {:.1f}, worst {:.1f} ms".format(
            *1e3 * np.percentile(delays_s, [50, 95, 100])
        )
    )
    print(f"from a lesson's last view to known: {', '.join(f'{1e3 * s:.0f}' for s in lags_s)} ms")
    print(f"from the last word to the reply: {', '.join(f'{s:.2f}' for s in waits_s)} s")
    print(f"first answer {first_s:.1f} s after launch")
    print(
        "{} processes: {:.0f} MB resident, {:.0f} MB with shared pages counted once".format(
            len(processes), *sizes / 1e6
        )
    )
    print(f"{cores:.2f} cores busy")


if __name__ == "__main__":
    cyclopts.run(main)
