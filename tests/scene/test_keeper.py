import time
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
import yarp

from icub_objects.errors import UserError
from icub_objects.geometry.solids import Shape, Solid
from icub_objects.geometry.views import Answer, Sight
from icub_objects.ports.channels import ask
from icub_objects.ports.commands import Vocab
from icub_objects.ports.messages import pack_sight
from icub_objects.scene.keeper import Keeper
from tests.builders import views
from tests.rig import until


def thing(kind, centre_m, name=""):
    solid = Solid(np.array(centre_m, float), np.eye(3), np.full(3, 0.05))
    shape = Shape(solid, np.array([0, -1, 0, 0.1]), np.array([centre_m], np.float32))
    return replace(
        views(kind, 1)[0], shape=shape, answer=Answer(name, 0.9 * bool(name), bool(name))
    )


def test_ids_outlast_hiding_and_moving_but_not_a_swap():
    keeper, mug, ball = Keeper(), thing(0, (0, 0, 1), "mug"), thing(1, (0.2, 0, 1))

    def ids(now, *seen):
        keeper.see(seen, "root", now, now)
        keeper.age(now, 2, 5)
        return {t.id: t.seen for t in keeper.things}

    assert ids(0, mug, ball) == {1: True, 2: True}
    assert ids(1, ball) == {1: False, 2: True}
    assert ids(2, ball, thing(0, (-0.2, 0, 1), "mug")) == {1: True, 2: True}
    assert ids(3, thing(2, (0.2, 0, 1))) == {1: False, 2: False, 3: True}
    assert keeper.find("MUG") is keeper.find("1")
    assert ids(7.5) == {3: False}


def collector(verb, *entries):
    return ask("/memory/rpc", Vocab(verb), entries)


def items():
    found = []
    for item in collector("ask", "all")[0][1]:
        with suppress(UserError):  # it has just been deleted
            found.append(dict(collector("get", ["id", item])[0]))
    return {entry["name"]: entry for entry in found}


def test_the_collector_has_a_place_only_while_it_is_true(rig):
    rig.spawn(
        "objectsPropertiesCollector",
        "--name",
        "memory",
        "--no-load-db",
        "--no-save-db",
        port="/memory/rpc",
    )
    collector("add", ["entity", "object"], ["name", "theirs"])
    keeper = rig.start("sceneKeeper")
    rig.connect("sceneKeeper")
    camera, head, torso = (
        rig.writer(f"/sceneKeeper/{p}:i", "Bottle") for p in ("views", "head", "torso")
    )

    def show(condition, *things, pose=True):
        def step():
            stamp = yarp.Stamp(0, time.time())
            head.write([0.0] * 6, stamp)
            if pose:
                torso.write([0.0] * 3, stamp)
            camera.write(pack_sight(Sight(list(things), frame="camera")), stamp)
            return condition(items().get("mug", {}))

        until(step, 10)

    mug = thing(0, (0.034, 0, 0.4), "mug")
    show(lambda item: "position_2d_left" in item, mug, pose=False)
    assert "position_3d" not in items()["mug"]
    assert dict(ask("/sceneKeeper/rpc", "find", "mug"))["frame"] == "camera"
    show(lambda item: "position_3d" in item, mug)
    assert items()["mug"]["position_3d"] == pytest.approx([-0.456, 0, 0.347], abs=0.002)
    show(lambda item: item and "position_3d" not in item)
    show(lambda item: "position_3d" in item, mug)
    keeper.kill()
    until(lambda: "mug" not in items(), 6)
    assert list(items()) == ["theirs"]
