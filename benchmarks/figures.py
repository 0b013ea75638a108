"""Timing things, and printing the figures."""

import time
from collections.abc import Callable

import numpy as np


def show(title: str, value: float, unit: str, note: str = "", *, most: float = 0, least: float = 0):
    aim = ""
    if most or least:
        met = value <= most if most else value >= least
        aim = (
            f"[{'at most' if most else 'at least'} {most or least:g}: {'met' if met else 'MISSED'}]"
        )
    digits = 0 if value >= 100 else 1 if value >= 10 else 2
    print(f"{title:56}{value:8.{digits}f} {unit:6}{note} {aim}".rstrip(), flush=True)


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def show_calls(title: str, action: Callable[[], object], count: int = 5) -> float:
    """The median of the calls after the first, which is returned, and the first."""
    first, *later = (1e3 * seconds(action) for _ in range(count + 1))
    show(title, np.median(later), "ms", f"first {first:.0f} ms")
    return np.median(later)
