"""The commands of onthefly-recognition and linearClassifier, under their own port names."""

import time

import numpy as np
import pytest
import yarp

from icub_objects.ports.channels import Server, ask, connected_to
from icub_objects.ports.commands import Vocab
from tests.builders import vectors
from tests.rig import until

OLD = "/onTheFlyRecognition"


def test_linear_classifier(rig, tmp_path):
    rig.spawn(
        "rlsClassifier",
        "--name",
        "linearClassifier",
        "--memory",
        tmp_path,
        port="/linearClassifier/rpc",
    )
    rpc = rig.enter_context(connected_to("/linearClassifier/rpc")).exchange
    features = rig.writer("/linearClassifier/features:i", "Vector")
    scores = rig.record("/linearClassifier/scores:o", "Bottle")
    names = rig.record("/linearClassifier/classification:o", "Bottle")

    def send(kind, count=8):
        for vector in vectors(kind, count):
            features.write(7 * vector)
            time.sleep(0.02)

    assert [rpc("recognize"), rpc("objList"), rpc("save"), rpc("what")] == [
        ["nack"],
        ["ack", []],
        ["nack"],
        ["nack"],
    ]
    for kind, name in enumerate(("cup", "ball", "box")):
        assert rpc("save", name) == ["ack"]
        send(kind)
        assert [rpc("stop"), rpc("train")] == [["ack"]] * 2
    assert not scores
    assert rpc("recognize") == ["ack"]
    send(1, 20)
    assert max(scores[-1][0], key=lambda pair: pair[1])[0] == names[-1][0][0] == "ball"
    assert len(scores[-1][0]) == 3
    assert [rpc("changeName", "cup", "mug"), rpc("changeName", "no", "pe")] == [["ack"], ["nack"]]
    assert [rpc("forget", "ball"), rpc("forget", "nothing")] == [["ack"]] * 2
    assert rpc("objList") == ["ack", ["box", "mug"]]
    assert [rpc("forget", "all"), rpc("objList")] == [["ack"], ["ack", []]]


@pytest.fixture
def human(rig, tmp_path):
    for module in ("stageCamera", "motionSegmenter", "featureExtractor"):
        rig.start(module)
    rig.start("rlsClassifier", "--memory", tmp_path)
    for module in ("motionSegmenter", "featureExtractor"):
        rig.connect(module, "stage")
    rig.spawn("objectTeacher", "--name", OLD, "--lesson_views", 6, port=f"{OLD}/rpc")
    for ours, theirs in (
        ("segmenter:rpc", "motionSegmenter/rpc"),
        ("classifier:rpc", "rlsClassifier/rpc"),
        ("box:o", "motionSegmenter/box:i"),
    ):
        assert yarp.Network.connect(f"{OLD}/{ours}", f"/{theirs}")
    ask("/stageCamera/rpc", "show", "mug")
    until(lambda: dict(ask("/rlsClassifier/rpc", "status"))["ready"])
    client = rig.enter_context(connected_to(f"{OLD}/human:io"))
    return lambda line: client.exchange(*(int(w) if w.isdigit() else w for w in line.split()))


def test_onthefly_with_a_person_and_then_the_robots_hand(rig, human):
    said = rig.record(f"{OLD}/speech:o", "Bottle")
    for line, reply in {
        "what": "No classes in database.",
        "get classes": "There are no known classes.",
        "forget all": "There are no known classes.",
        "forget": "Syntax must be: forget <classname> or forget all",
        "train": "You need to specify a class!",
        "dance": "Unknown command!",
        "robot": "Cannot set ARE to idle!",
        "set colour 3": "Unknown property.",
        "set buffer_size": "Syntax must be: set <prop> <value>",
        "set radius_human 0": "Cannot set property (check e.g. property range)",
        "get": "Syntax must be: get <property>",
        **dict.fromkeys(
            ("human", "bbdisp", "radius", "set radius_human 60", "set radius_robot 70"), "ack"
        ),
        **dict.fromkeys(
            ("set buffer_size 10", "set skip_frames 4", "set human_time_training 12"), "ack"
        ),
        "get skip_frames": 4,
        "get human_time_training": 12.0,
        "trai mug": "ack",
    }.items():
        assert human(line) == [reply], line
    assert human("help")[0] == "many"
    until(lambda: human("get classes") == [["mug"]])
    assert human("what") == ["ack"]
    until(lambda: said[-1][0] == ["I recognise the mug."])
    assert [human("forget cup"), human("forget mug")] == [["Class is unknown."], ["ack"]]

    orders = []

    def engine(request):
        if (line := " ".join(request)) == "get hand image":
            return [0, 0, 160, 110]
        orders.append(line)
        time.sleep(2.5 * line.startswith("explore"))
        return [Vocab("nack" if line == "get hold" else "ack")]

    for port, clients in (("cmd", ["cmd"]), ("get", ["get", "hand"])):
        server = Server(f"/actionsRenderingEngine/{port}:io", engine)
        rig.callback(lambda server=server: server.port.close())
        for client in clients:
            assert yarp.Network.connect(
                f"{OLD}/are/{client}:io", f"/actionsRenderingEngine/{port}:io"
            )
    boxes = rig.record("/motionSegmenter/box:o", "Bottle")
    exchange = ["get hold", "expect near no_sacc", "explore hand no_sacc", "give", "home"]
    for line, sentence in (
        ("robot", ""),
        ("train cup", "Now I know the cup."),
        ("what", "I recognise the cup."),
    ):
        assert human(line) == ["ack"]
        until(lambda sentence=sentence: sentence in said[-1][0][0])
    assert human("human") == ["ack"]
    assert orders == ["idle", "home", *exchange, *exchange, "idle", "track motion no_sacc"]
    assert any(np.array_equal(box, [[90, 40, 230, 180]]) for box, _ in boxes)
    assert ask("/motionSegmenter/rpc", "get", "source") == ["motion"]
    assert [human("forget all"), human("what")] == [["ack"], ["No classes in database."]]
