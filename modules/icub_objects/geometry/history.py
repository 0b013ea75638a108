"""Recent messages of one port, to look up by their time stamps."""

import threading
from collections import deque


class History[T]:
    """Safe to share between the thread that adds and those that ask."""

    def __init__(self, length: int) -> None:
        self._entries: deque[tuple[float, T]] = deque(maxlen=length)
        self._changed = threading.Condition()

    def add(self, time_s: float, value: T) -> None:
        with self._changed:
            if self._entries and time_s < self._entries[-1][0]:  # a recording has started again
                self._entries.clear()
            self._entries.append((time_s, value))
            self._changed.notify_all()

    def at(self, time_s: float, tolerance_s: float, wait_s: float = 0) -> T | None:
        """The nearest in time, if it is near enough. Waits for one that may be on its way."""
        with self._changed:
            self._changed.wait_for(
                lambda: self._entries and self._entries[-1][0] > time_s - min(tolerance_s, 0.005),
                wait_s,
            )
            entries = list(self._entries)
        if not entries:
            return None
        found_s, value = min(entries, key=lambda entry: abs(entry[0] - time_s))
        return value if abs(found_s - time_s) <= tolerance_s else None
