"""onthefly-recognition's human:io: its commands, and its replies to the letter."""

from collections.abc import Callable
from contextlib import suppress
from typing import Protocol

from icub_objects.errors import UserError
from icub_objects.ports.commands import Vocab

_ACK = [Vocab("ack")]
_HELP = (
    "train NAME: learn the shown object, or in robot mode the one in the hand",
    "what: say the object's name",
    "forget NAME, forget all",
    "human, robot: who holds the object",
    "radius, bbdisp: find the object by motion, or take its box from the segmenter's box:i",
    "set radius_human|radius_robot|buffer_size|skip_frames|human_time_training VALUE",
    "get classes|skip_frames|human_time_training",
)


class Host(Protocol):
    def in_background(self, action: Callable[[], object]) -> None: ...
    def call(self, port: str, *request: object) -> list: ...
    def connected(self, port: str) -> bool: ...
    def set(self, option: str, value: str) -> list: ...
    def get(self, option: str) -> list: ...
    def teach(self, *name: str) -> list: ...
    def what(self) -> list: ...
    def forget(self, *name: str) -> list: ...
    def forget_everything(self) -> list: ...
    def order_engine(self, words: str) -> None: ...


class OnTheFly:
    def __init__(self, host: Host) -> None:
        self._host = host
        # We crop tightly and choose views by how much they differ, so these two steer nothing.
        self._unused = {"radius_human": 80, "skip_frames": 10}

    def __call__(self, request: list) -> list:
        verb, *words = map(str, request or [""])
        handlers = {
            name[:4]: getattr(self, f"_{name}")
            for name in (
                "help",
                "train",
                "what",
                "forget",
                "human",
                "robot",
                "radius",
                "bbdisp",
                "set",
                "get",
            )
        }
        try:
            return handlers[verb[:4]](*words[:2]) if verb[:4] in handlers else ["Unknown command!"]
        except UserError as error:
            return [str(error)]

    def _names(self) -> list[str]:
        try:
            return self._host.call("classifier:rpc", "names")
        except UserError as error:
            raise UserError("Classifier busy for getting objList!") from error

    def _help(self, *_: str) -> list:
        return [Vocab("many"), *_HELP]

    def _train(self, name: str = "", *_: str) -> list:
        if not name.strip("-_ "):
            return ["You need to specify a class!"]
        self._host.in_background(lambda: self._host.teach(name))
        return _ACK

    def _what(self, *_: str) -> list:
        if not self._names():
            return ["No classes in database."]
        self._host.in_background(self._host.what)
        return _ACK

    def _forget(self, name: str = "", *_: str) -> list:
        if not name:
            return ["Syntax must be: forget <classname> or forget all"]
        if not (names := self._names()):
            return ["There are no known classes."]
        if name != "all" and name not in names:
            return ["Class is unknown."]
        self._host.forget_everything() if name == "all" else self._host.forget(name)
        return _ACK

    def _human(self, *_: str) -> list:
        if self._host.connected("are/cmd:io"):
            self._host.order_engine("idle")
            self._host.order_engine("track motion no_sacc")
        self._host.set("holder", "human")
        return _ACK

    def _robot(self, *_: str) -> list:
        self._host.order_engine("idle")
        self._host.order_engine("home")
        self._host.set("holder", "robot")
        return _ACK

    def _radius(self, *_: str) -> list:
        self._host.call("segmenter:rpc", "set", "source", "motion")
        return _ACK

    def _bbdisp(self, *_: str) -> list:
        self._host.call("segmenter:rpc", "set", "source", "port")
        return _ACK

    def _set(self, key: str = "", value: str = "") -> list:
        if not value:
            return ["Syntax must be: set <prop> <value>"]
        with suppress(ValueError):
            match key:
                case "human_time_training":
                    self._host.set("lesson_limit_s", value)
                case "radius_robot":
                    self._host.set("hand_share", str(min(1, int(value) / 120)))
                case "buffer_size":
                    self._host.call("classifier:rpc", "set", "window_frames", min(100, int(value)))
                case "radius_human" | "skip_frames" if int(value) >= (key == "radius_human"):
                    self._unused[key] = int(value)
                case "radius_human" | "skip_frames":
                    raise ValueError
                case _:
                    return ["Unknown property."]
            return _ACK
        return ["Cannot set property (check e.g. property range)"]

    def _get(self, key: str = "", *_: str) -> list:
        match key:
            case "classes":
                return [self._names() or "There are no known classes."]
            case "skip_frames":
                return [self._unused[key]]
            case "human_time_training":
                return self._host.get("lesson_limit_s")
        return ["Unknown property." if key else "Syntax must be: get <property>"]
