"""Looking at an object in the robot's own hand, through actionsRenderingEngine."""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from icub_objects.errors import UserError

type Call = Callable[..., list]

_ACTION_S = 90.0


class RobotHand:
    def __init__(
        self, order: Call, get: Call, locate: Call, segmenter: Call, point: Callable[[list], None]
    ) -> None:
        """The first three call the engine's cmd:io, and its get:io twice. `point` feeds box:i."""
        self._order, self._get, self._locate = order, get, locate
        self._segmenter, self._point = segmenter, point

    def order(self, words: str) -> None:
        try:
            self._order(*words.split(), timeout_s=_ACTION_S)
        except UserError as error:
            raise UserError(f"Cannot set ARE to {words}!") from error

    @contextmanager
    def holding(self, box_share: float) -> Iterator[None]:
        """Take the object, keep the segmenter on the hand, and always give the object back."""
        try:
            self._get("get", "hold")
        except UserError:
            self.order("expect near no_sacc")
        with ExitStack() as afterwards:
            afterwards.callback(self.order, "home")
            afterwards.callback(self.order, "give")
            for option, value in (("source", "port"), ("box_share", box_share)):
                afterwards.callback(self._segmenter, "set", option, *self._segmenter("get", option))
                self._segmenter("set", option, value)
            done = threading.Event()
            afterwards.callback(done.set)
            threading.Thread(target=self._track, args=[done], daemon=True).start()
            yield

    def _track(self, done: threading.Event) -> None:
        while not done.wait(0.05):
            with suppress(UserError):
                self._point(self._locate("get", "hand", "image", timeout_s=1)[2:4])

    def explore(self) -> None:
        """Turn the hand about before the eyes. Returns when that is over."""
        self.order("explore hand no_sacc")
