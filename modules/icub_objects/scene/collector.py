"""Writing the table's objects to objectsPropertiesCollector, with IOL's property names."""

import uuid
from collections.abc import Callable, Sequence

from icub_objects.ports.commands import Vocab
from icub_objects.scene.keeper import Thing

_LIFE_S = 3.0  # the collector deletes an item that is not renewed, as when this process dies
_PLACE = "position_2d_left", "position_3d"


def properties(thing: Thing) -> dict[str, object]:
    answer = thing.answer
    found = {"name": answer.name or f"unknown_object_{thing.id}", "class_score": answer.familiarity}
    if thing.seen and thing.camera == "left":
        found["position_2d_left"] = [float(at) for at in thing.views[-1].box.xyxy]
    if thing.seen and thing.frame == "root":
        found["position_3d"] = thing.shape.solid.centre_m.tolist()
    return found


class Collector:
    def __init__(self, call: Callable[..., list]) -> None:
        self._call = lambda verb, *entries: call(Vocab(verb), entries, timeout_s=2)
        self._source = f"sceneKeeper_{uuid.uuid4().hex}"
        self._items: dict[int, int] = {}

    def write(self, wanted: dict[int, dict[str, object]]) -> None:
        """Make our items these, by the things' ids."""
        # A restarted collector gives our numbers to others, so ours are found by their mark.
        ours: Sequence[int] = self._call("ask", ["source", "==", self._source])[0][1]
        self._items = {
            key: item for key, item in self._items.items() if item in ours and key in wanted
        }
        for item in set(ours) - set(self._items.values()):
            self._call("del", ["id", item])
        for key, found in wanted.items():
            entries = [*found.items(), ("lifeTimer", _LIFE_S)]
            if key not in self._items:
                added = self._call("add", ("entity", "object"), ("source", self._source), *entries)
                self._items[key] = added[0][1]
                continue
            if gone := [name for name in _PLACE if name not in found]:
                self._call("del", ["id", self._items[key]], ["propSet", gone])
            self._call("set", ["id", self._items[key]], *entries)
