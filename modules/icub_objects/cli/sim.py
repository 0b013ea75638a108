"""Setting a table and showing objects in iCub_SIM, through its world port."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Literal

import cyclopts

from icub_objects.errors import UserError
from icub_objects.ports.spec import quiet_yarp

app = cyclopts.App(name="sim")

type Point = tuple[float, float, float]
Name = Literal["box", "can", "ball", "tin", "brick"]

# Kind, size, height as it stands, colour. The simulator's x is left, y up and z ahead.
THINGS = {
    "box": ("sbox", (0.06, 0.1, 0.06), 0.1, (1, 0, 0)),
    "can": ("scyl", (0.03, 0.1), 0.06, (0, 1, 0)),
    "ball": ("ssph", (0.04,), 0.08, (0, 0, 1)),
    "tin": ("scyl", (0.03, 0.1), 0.06, (1, 0, 0)),
    "brick": ("sbox", (0.09, 0.05, 0.05), 0.05, (1, 1, 0)),
}
_TABLE_TOP_M = 0.56
_PLACES_M = (-0.08, 0.39), (0.1, 0.41), (0.01, 0.3), (0.0, 0.52), (0.17, 0.54)
_SHOWN_AT_M = 0.0, 0.93, 0.45


def in_root(point_m: Point) -> Point:
    x, y, z = point_m
    return -z - 0.026, -x, y - 0.5976


def table_places(things: tuple[str, ...]) -> list[Point]:
    pairs = zip(things, _PLACES_M, strict=False)
    return [(x, _TABLE_TOP_M + THINGS[name][2] / 2, z) for name, (x, z) in pairs]


@contextmanager
def _world(look_at_m: Point) -> Iterator[Callable[..., None]]:
    """Empty the world, turn the head if gazeFollower runs, and give a way to send commands."""
    quiet_yarp()
    from icub_objects.ports.channels import ask, connected_to, start_network
    from icub_objects.ports.commands import Vocab

    start_network()
    with connected_to("/icubSim/world") as client:

        def send(words: str, *numbers: float) -> None:
            reply = client.exchange("world", *map(Vocab, words.split()), *numbers)
            if reply[0] == "fail":
                raise UserError(f"iCub_SIM refused `world {words}`: {reply[-1]}")

        send("del all")
        with suppress(UserError):
            ask("/gazeFollower/rpc", "look", *in_root(look_at_m))
        yield send


def _make(send: Callable[..., None], name: str, place_m: Point) -> None:
    kind, size, _, colour = THINGS[name]
    send(f"mk {kind}", *map(float, (*size, *place_m, *colour)), 0)


@app.command
def table(*things: Name) -> None:
    """Put things on a table, and look at it. Default: box, can and ball."""
    things = things or ("box", "can", "ball")
    if len(things) > len(_PLACES_M):
        raise UserError(f"the table has room for {len(_PLACES_M)} things")
    with _world((0.0, _TABLE_TOP_M, 0.41)) as send:
        send("mk sbox", 1.0, 0.02, 0.6, 0.0, _TABLE_TOP_M - 0.01, 0.5, 0.8, 0.7, 0.5, 0)
        for name, place_m in zip(things, table_places(things), strict=True):
            _make(send, name, place_m)
            print("{}: {:.3f} {:.3f} {:.3f} m in the root frame".format(name, *in_root(place_m)))


@app.command
def show(thing: Name, /, *, seconds: float = 30) -> None:
    """Sway and turn a thing before the eyes, as a hand would, and then take it away.

    Args:
        seconds: For how long; Ctrl-C ends it sooner.
    """
    kind = THINGS[thing][0]
    with _world(_SHOWN_AT_M) as send:
        _make(send, thing, _SHOWN_AT_M)
        print(f'Showing the {thing}. Say "this is a {thing}", or "what is this?"', flush=True)
        start = time.monotonic()
        with suppress(KeyboardInterrupt):
            while (t := time.monotonic() - start) < seconds:
                x, y, z = _SHOWN_AT_M
                place = (
                    x + 0.12 * math.sin(1.3 * t),
                    y + 0.05 * math.sin(1.9 * t),
                    z + 0.04 * math.sin(0.7 * t),
                )
                send(f"set {kind}", 1, *place)
                send(f"rot {kind}", 1, 55 * math.sin(1.1 * t), 50 * t % 360, 15 * math.sin(1.7 * t))
                time.sleep(0.02)
        send("del all")


@app.command
def clear() -> None:
    """Take everything away, and look ahead."""
    with _world(_SHOWN_AT_M):
        pass
