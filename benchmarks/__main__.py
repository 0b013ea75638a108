"""Time every feature through the command line, the ports and the page, and beside its peers."""

import subprocess
import sys
from pathlib import Path
from typing import Literal, get_args

import cyclopts

from benchmarks import clips, memories

Part = Literal["command_line", "application", "scale", "peers"]


def main(
    *parts: Part, pcl: Path | None = None, data: Path = clips.DATA, scratch: Path = memories.SCRATCH
) -> None:
    """Print each figure, with its aim if it has one. All parts take about 25 minutes.

    Args:
        parts: Default: all.
        pcl: The program that `benchmarks.discovery` describes. Without it, PCL is left out.
        data: The folder of recordings.
        scratch: Keeps the made-up memories, which take 10 GB, for the next run.
    """
    commands = []
    for part in parts or get_args(Part):
        if part != "peers":
            commands.append([part, "--data", data, "--scratch", scratch])
            continue
        commands += [["speed", "--data", data], ["speech", "speed", "--data", data]]
        commands += [
            ["discovery", each, pcl, "--data", data] for each in ("frames", "rooms") if pcl
        ]
        commands.append(["recognition", "subsets", "--draws", "20"])
    for module, *words in commands:  # a process each, since some enter a network namespace
        print(f"\n# {module} {words[0] * (not words[0].startswith('-'))}", flush=True)
        subprocess.run([sys.executable, "-m", f"benchmarks.{module}", *words], check=True)


if __name__ == "__main__":
    cyclopts.run(main)
