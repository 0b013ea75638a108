"""Seeded random requests and messages to every port that parses them."""

import random
import subprocess

import numpy as np
import pytest

from icub_objects.geometry.views import Sight
from icub_objects.ports.channels import connected_to
from icub_objects.ports.commands import Vocab
from icub_objects.ports.messages import pack_array, pack_sight
from icub_objects.ports.spec import all_specs
from tests.builders import views
from tests.rig import Rig, every_module, status

SPECS = {spec.name: spec for spec in all_specs()}
ATOMS = [
    "",
    " ",
    "mug",
    "ball",
    "all",
    "true",
    "train",
    "é",
    "杯",
    "=1+1",
    "'; --",
    "{0}",
    "%s",
    "\n",
]
ATOMS += ["a\0b", "~nobody/x", "file:x", "x" * 300, "x" * 100_000, "1e999", "nan", "9" * 30, "-0"]
ATOMS += [0, 1, -1, 7, 2**31, -(2**63), 0.5, -1e300, float("nan"), float("inf"), Vocab("get")]


@pytest.fixture(scope="module")
def everything(name_server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("requests")
    with Rig() as rig, (folder / "log").open("w") as log:
        rig.log = folder / "log"
        rig.processes = rig.start_all(every_module(folder / "memory"), cwd=folder, stderr=log)
        yield rig


def spoiled(rng, value):
    """The same, with one part somewhere inside it replaced."""
    if not isinstance(value, list | tuple) or not value or rng.random() < 0.15:
        odd = np.zeros(rng.choice([(), (0,), (3, 3), (48, 48), (2, 2, 3)]), rng.choice("Bfd?S"))
        return rng.choice([*ATOMS[:18], *ATOMS[19:], [], *[pack_array(odd)] * 15])
    at = rng.randrange(len(value))
    return [*value[:at], spoiled(rng, value[at]), *value[at + 1 :]]


def word(rng, options=()):
    kind = rng.random()
    if kind < 0.15:
        return spoiled(rng, pack_sight(Sight(views(1, 1), "m", "f")))
    if kind < 0.2:
        nested = []
        for _ in range(rng.choice([1, 400])):
            nested = [nested]
        return nested
    return rng.choice(options if options and kind < 0.5 else ATOMS)


@pytest.mark.parametrize("name", SPECS)
def test_every_request_gets_a_reply(everything, name):
    rng, port, options = random.Random(name), f"/{name}/rpc", [*SPECS[name].settings.fields()]
    helped = subprocess.run(["yarp", "rpc", port], input="help\n", text=True, capture_output=True)
    assert "set OPTION VALUE" in helped.stdout
    with connected_to(port) as client:
        usages = [line.partition(":")[0].split() for line in client.exchange("help")[2:]]
        usages = [usage for usage in usages if usage != ["quit"]]
        verdicts = []
        for _ in range(40 * len(usages)):
            verb, *wanted = rng.choice(usages)
            if name == "objectTeacher":  # nothing is shown, and each lesson waits for that
                client.call("set", "lesson_limit_s", 1)
                client.call("set", "record_s", 1)
                if verb in ("teach", "what") and rng.random() < 0.85:
                    continue
            count = len(wanted) if rng.random() < 0.8 else rng.randrange(5)
            request = [verb if rng.random() < 0.9 else word(rng)]
            request += [word(rng, options) for _ in range(count)]
            reply = client.exchange(*request, timeout_s=30)
            verdicts.append(reply[reply[0] == "many"])
            assert verdicts[-1] == "ack" or (verdicts[-1] == "nack" and reply[1]), request
    assert set(verdicts) == {"ack", "nack"}
    assert "Traceback" not in everything.log.read_text()


def test_the_ports_of_older_programs_too(everything, rig, tmp_path):
    old = "/linearClassifier"
    process = rig.spawn("rlsClassifier", "--name", old, "--memory", tmp_path, port=f"{old}/rpc")
    rng, keys = random.Random(8), ["classes", "buffer_size", "radius_robot", "skip_frames"]
    for port, verbs in (
        ("/objectTeacher/human:io", "help train what forget human robot radius bbdisp set get"),
        (f"{old}/rpc", "save stop train recognize objList changeName forget"),
    ):
        with connected_to(port) as client:
            for _ in range(300):
                words = [word(rng, keys) for _ in range(rng.randrange(4))]
                assert client.exchange(rng.choice([*verbs.split(), word(rng)]), *words)
    assert process.poll() is None
    assert "Traceback" not in everything.log.read_text()


@pytest.mark.parametrize("name", SPECS)
def test_no_message_ends_a_module(everything, rig, name):
    rng = random.Random(name)
    for port in SPECS[name].ports:
        if port.name.endswith(":i") and port.type == "Bottle":
            stream = rig.writer(f"/{name}/{port.name}", "Bottle")
            for _ in range(60):
                stream.write([word(rng) for _ in range(rng.randrange(7))])
            sight = pack_sight(Sight(views(1, 1), "m", "f"))
            for _ in range(60):
                message = spoiled(rng, sight)
                stream.write(message if isinstance(message, list) else [message])
    assert "rates_hz" in status(name)
    assert [n for n, process in everything.processes.items() if process.poll() is not None] == []


def test_bytes_that_are_no_text(everything):
    for line in (b"rename \xff\xfe x\n", b'rename "unclosed (\n', b"rename {255 254 0} x\n"):
        reply = subprocess.run(
            ["yarp", "rpc", "/rlsClassifier/rpc"], input=line, capture_output=True
        )
        assert b"nack" in reply.stdout
