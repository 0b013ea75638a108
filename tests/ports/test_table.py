"""From the eyes to named things on the table, through the applications."""

import shutil
import subprocess
import sys
import time
from functools import partial

import numpy as np
import pytest
import yarp

from icub_objects.cli.sim import in_root
from icub_objects.ports.channels import ask, connected_to
from icub_objects.ports.launcher import Launch
from icub_objects.stage.things import THINGS
from tests.builders import cli
from tests.rig import Rig, until

teacher = partial(ask, "/objectTeacher/rpc", timeout_s=40)
TRUTH = {"box": (-0.07, 0.61, 0.37), "can": (0.1, 0.59, 0.4), "": (0.02, 0.6, 0.3)}


def on_the_table():
    return [thing for thing in map(dict, ask("/sceneKeeper/rpc", "objects")) if thing["seen"]]


def test_the_simulators_recordings_through_yarpdataplayer(
    name_server, data, tmp_path, pytestconfig
):
    for name, clip in (("box", "show-red-box"), ("can", "show-green-can")):
        cli(
            "teach",
            data / "icub-sim" / clip,
            "--clip",
            "--name",
            name,
            "--memory",
            tmp_path / "memory",
        )
    options = {
        "rlsClassifier": {"memory": tmp_path / "memory"},
        "sceneKeeper": {"torso_at_rest": True},
    }
    with Launch("icub-sim", tmp_path, options, window=False) as launch:
        launch.wait_for_modules()
        for recording in ("table", "table-verged"):
            folder = shutil.copytree(data / "icub-sim" / recording, tmp_path / recording)
            first_s = float((folder / "left/data.log").read_text().split()[1])
            with Rig() as rig:
                command = "yarpdataplayer", "-platform", "offscreen"
                rig.callback(
                    rig.spawn(*command, port="/yarpdataplayer/rpc:i").kill
                )  # it ignores SIGTERM
                player = rig.enter_context(connected_to("/yarpdataplayer/rpc:i"))
                player.exchange("load", str(folder))

                def replayed(player=player, first_s=first_s):
                    player.exchange("play")
                    time.sleep(1.2)
                    player.exchange("stop")
                    return [t for t in on_the_table() if 0 <= t["stamp_s"] - first_s < 2]

                things = until(replayed, 120)
                assert sorted(thing["name"] for thing in things) == sorted(TRUTH)
                for thing in things:
                    assert thing["frame"] == "root"
                    assert (
                        np.linalg.norm(
                            np.subtract(thing["centre_m"], in_root(TRUTH[thing["name"]]))
                        )
                        < 0.03
                    )
                client = [sys.executable, pytestconfig.rootpath / "examples/grasp_client.py", "can"]
                until(replayed)
                printed = subprocess.check_output(client, text=True).split()
                assert list(map(float, printed[1:4])) == pytest.approx(
                    in_root(TRUTH["can"]), abs=0.03
                )


def test_ten_things_taught_in_the_hand_are_named_on_the_table(name_server, tmp_path):
    stage = partial(ask, "/stageCamera/rpc")
    with Launch("stage", tmp_path, {"rlsClassifier": {"memory": tmp_path / "m"}}, False) as launch:
        launch.wait_for_answers(60)
        teacher("set", "lesson_views", 15)
        for name in THINGS:
            stage("show", name)
            until(lambda name=name: dict(stage("status"))["showing"] == name)
            teacher("teach", name)
        stage("hide")
        stage("table", *THINGS)
        until(on_the_table, 120)
        until(lambda: len({thing["name"] for thing in on_the_table()} - {""}) >= 9, 10)

        teacher("forget", "dice")
        stage("table", "mug", "ball", "dice")
        until(lambda: sorted(thing["name"] for thing in on_the_table()) == ["", "ball", "mug"])
        assert teacher("say", "what do you see?")[0] in (
            f"I see a {a}, a {b} and one thing I don't know."
            for a, b in (("mug", "ball"), ("ball", "mug"))
        )
        assert teacher("say", "where is the mug?") == ["I see the mug on the table."]
        assert "tell me its name" in teacher("say", "explore the table")[0]
        assert teacher("say", "it's a hat")[-1].startswith("Now I know the hat.")
        until(lambda: "hat" in {thing["name"] for thing in on_the_table()})


def test_a_module_on_another_node_with_no_environment(rig, tmp_path):
    """Two network namespaces joined by a cable, and a bare yarprun in the second."""
    script = [sys.executable, "-m", "tests.two_nodes", tmp_path]
    printed = subprocess.run(
        ["unshare", "--net", *script], capture_output=True, text=True, timeout=150
    )
    assert printed.stdout.split()[-2:] == ["10.9.0.2", "mug"], printed.stdout + printed.stderr
    assert not yarp.Network.exists("/featureExtractor/rpc")
