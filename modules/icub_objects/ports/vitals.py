"""How a module is doing: what reaches its inputs, and what has gone wrong."""

import math
import time
import traceback
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from icub_objects.errors import UserError
from icub_objects.ports.spec import report

WINDOW_S = 2.0

_FAULT_SHOWN_S = 4.0
_MAX_FAULT_CHARACTERS = 500


class Meter:
    """The traffic on one input."""

    def __init__(self) -> None:
        self.delay_ms = 0.0
        self._arrivals: deque[float] = deque(maxlen=512)
        self._idle_since = -math.inf

    @contextmanager
    def timing(self) -> Iterator[None]:
        self._arrivals.append(arrived := time.monotonic())
        self._idle_since = math.inf
        yield
        self._idle_since = time.monotonic()
        self.delay_ms += 0.1 * (1e3 * (self._idle_since - arrived) - self.delay_ms)

    @property
    def rate_hz(self) -> float:
        now = time.monotonic()
        return sum(now - at < WINDOW_S for at in list(self._arrivals)) / WINDOW_S

    @property
    def silent_s(self) -> float:
        return time.monotonic() - self._arrivals[-1] if self._arrivals else math.inf

    @property
    def is_starved(self) -> bool:
        """A port that is busy with one slow message is not."""
        return time.monotonic() - self._idle_since > WINDOW_S


class Faults:
    """Logs each source's fault once, however often it comes."""

    def __init__(self, module: str) -> None:
        self._module = module
        self._latest: dict[str, tuple[str, float]] = {}
        self._logged: dict[str, tuple[str, float]] = {}

    def note(self, error: Exception, source: str = "") -> None:
        """Call it while handling the error. `source` is the port that brought it, if any did."""
        expected, now = isinstance(error, UserError | OSError), time.monotonic()
        text = f"{source}: " * bool(source) + (str(error) if expected else repr(error))
        text = text[:_MAX_FAULT_CHARACTERS]
        recurs = now - self._latest.get(source, ("", -math.inf))[1] > _FAULT_SHOWN_S
        logged, logged_at = self._logged.get(source, ("", -math.inf))
        self._latest[source] = text, now
        if recurs or (text != logged and now - logged_at > _FAULT_SHOWN_S):
            self._logged[source] = text, now
            report(self._module, text if expected else f"{text}\n{traceback.format_exc()}")

    @property
    def recent(self) -> str:
        now, faults = time.monotonic(), list(self._latest.values())
        return "; ".join(text for text, at in faults if now - at < _FAULT_SHOWN_S)
