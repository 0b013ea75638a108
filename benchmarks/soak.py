"""Teaching and asking for a long time: memory, threads, open files and delay should stay flat."""

import tempfile
import time
from collections import Counter
from itertools import count, cycle
from pathlib import Path

import cyclopts
import numpy as np

from benchmarks import peers
from benchmarks.application import reply_times
from benchmarks.running import application, page, stage, status, teacher
from icub_objects.errors import UserError
from icub_objects.speech import voice

_PERIODS = 10


def main(minutes: float = 30) -> None:
    """Each round teaches, asks by rpc and by voice, uses the page, and sets a table."""
    recordings, outcomes = voice.synthesise(["What is this?"], voice.VOICES["en"]), Counter()
    with (
        peers.own_network(),
        tempfile.TemporaryDirectory() as folder,
        application("stage", Path(folder, "memory")) as running,
    ):
        things, rounds = cycle(status("stageCamera")["things"]), count()
        start = time.monotonic()
        print("minute  rounds      MB  threads  files  delay: median, 99 % ms")
        for period in range(1, _PERIODS + 1):
            running.frames.clear()
            while time.monotonic() - start < 60 * minutes * period / _PERIODS:
                number = next(rounds)
                running.bring_in(thing := next(things))
                try:
                    if number % 7 == 6 and thing in teacher("list")[0]:
                        teacher("forget", thing)
                    teacher("teach", thing)
                    outcomes["right" if teacher("what")[0] == thing else "not named"] += 1
                except UserError as error:
                    outcomes[str(error)] += 1
                reply_times(running, recordings, Path(folder))
                for path in ("camera", "state") * 10 + ("health", "do/entries"):
                    page(path)
                stage("hide"), stage("table", thing, "ball"), time.sleep(1.5), stage("table")
            processes, sizes = running.launch.processes().values(), running.resident_mb()
            threads, files = np.sum([(p.num_threads(), p.num_fds()) for p in processes], 0)
            median, worst = np.percentile(1e3 * np.array(running.frames)[:, 1], [50, 99])
            line = f"{(time.monotonic() - start) / 60:6.1f}{number + 1:8}{sum(sizes.values()):8.0f}"
            each = " ".join(f"{name[:8]} {mb:.0f}" for name, mb in sorted(sizes.items()))
            print(f"{line}{threads:9}{files:7}{median:8.1f}{worst:6.0f}    {each}", flush=True)
        print(dict(outcomes), *running.launch.tend(), sep="\n")


if __name__ == "__main__":
    cyclopts.run(main)
