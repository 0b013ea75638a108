"""The whole chain as processes, driven through objectTeacher's rpc port."""

import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import pytest

from icub_objects.errors import UserError
from icub_objects.formats.datasets import read_dataset
from icub_objects.memory.store import Memory
from icub_objects.ports.channels import ask
from tests.rig import Rig, show, status, until

teacher = partial(ask, "/objectTeacher/rpc", timeout_s=40)
stage = partial(ask, "/stageCamera/rpc")


class Chain(Rig):
    def restart(self, module, *options):
        if module in self.running:
            self.running[module].kill()
            self.running[module].wait()
        self.running[module] = self.start(module, *options)
        self.connect(module, "stage")

    def restart_classifier(self):
        self.restart("rlsClassifier", "--memory", self.memory)
        until(lambda: status("rlsClassifier")["ready"])


@pytest.fixture(scope="module")
def chain(name_server, tmp_path_factory):
    with Chain() as chain:
        chain.memory, chain.running = tmp_path_factory.mktemp("memory"), {}
        for module in ("stageCamera", "motionSegmenter", "featureExtractor", "objectTeacher"):
            chain.restart(module)
        chain.restart_classifier()
        chain.said = chain.record("/objectTeacher/text:o", "Bottle")
        yield chain


@pytest.fixture(autouse=True)
def fresh(chain):
    ask("/rlsClassifier/rpc", "forget_all")
    teacher("set", "lesson_views", 15)
    teacher("set", "lesson_limit_s", 20)
    chain.said.clear()


def test_teach_ask_correct_undo_rename_forget():
    show("mug")
    assert teacher("teach", "Tazza", "rossa", 2)[:2] == ["Tazza rossa 2", 15]
    name, confidence, _ = teacher("what")
    assert name == "Tazza rossa 2"
    assert 0.5 <= confidence <= 1

    show("ball")
    assert teacher("what")[0] == ""
    teacher("correct", "ボール")
    assert teacher("what")[0] == "ボール"
    teacher("undo")
    assert teacher("list")[0] == ["Tazza rossa 2"]

    teacher("rename", "TAZZA ROSSA 2", "mug")
    assert teacher("list")[0] == ["mug"]
    teacher("undo")
    teacher("say", "Forget the tazza rossa 2.")
    teacher("say", "yes")
    assert teacher("list")[0] == []
    with pytest.raises(UserError, match="nothing to take back"):
        teacher("undo")


def test_a_lesson_that_sees_nothing_says_so_and_stores_nothing(chain):
    stage("hide")
    boxes = chain.record("/motionSegmenter/box:o", "Bottle")
    until(lambda: [box for box, _ in boxes[-25:]] == [[]] * 25)
    teacher("set", "lesson_limit_s", 1.5)
    with pytest.raises(UserError, match=r"did not see"):
        teacher("teach", "ghost")
    with pytest.raises(UserError, match="don't see anything"):
        teacher("what")
    assert teacher("list")[0] == []


def lesson_in_progress(pool, name):
    teacher("set", "lesson_views", 200)
    lesson = pool.submit(teacher, "teach", name)
    until(lambda: status("rlsClassifier")["lesson_views"] >= 8)
    return lesson


def test_a_cancelled_lesson_stores_nothing():
    show("bottle")
    with ThreadPoolExecutor() as pool:
        lesson = lesson_in_progress(pool, "bottle")
        with pytest.raises(UserError, match="still looking at the bottle"):
            teacher("teach", "other")
        teacher("cancel")
        with pytest.raises(UserError, match="have not learned"):
            lesson.result()
    assert teacher("list")[0] == []


def test_the_next_object_never_enters_a_lesson():
    show("mug")
    with ThreadPoolExecutor() as pool:
        lesson = lesson_in_progress(pool, "mug")
        show("ball")
        assert lesson.result()[0] == "mug"
    assert teacher("what")[0] == ""


def test_it_asks_for_a_turn_when_the_views_stop_changing(chain):
    show("book")
    with ThreadPoolExecutor() as pool:
        lesson = lesson_in_progress(pool, "book")
        stage("set", "pace", 0)
        try:
            until(lambda: any("turn it, so" in message[0] for message, _ in chain.said))
        finally:
            stage("set", "pace", 1)
            teacher("cancel")
        assert lesson.exception()


def test_a_kill_keeps_the_acknowledged_lesson_and_drops_the_running_one(chain):
    show("mug")
    teacher("teach", "mug")
    show("ball")
    with ThreadPoolExecutor() as pool:
        lesson = lesson_in_progress(pool, "ball")
        chain.restart_classifier()
        with pytest.raises(UserError, match="classifier"):
            lesson.result()
    assert teacher("list")[0] == ["mug"]
    show("mug")
    assert teacher("what")[0] == "mug"


def test_a_misheard_name_is_corrected_without_showing_again():
    show("mug")
    teacher("teach", "mug")
    show("ball")
    with ThreadPoolExecutor() as pool:
        lesson = pool.submit(teacher, "say", "this is a bowl")
        until(lambda: status("objectTeacher")["lesson"])
        teacher("say", "no, it's a mug")
        assert lesson.result()[0] == "mug"
    teacher("say", "no")
    teacher("say", "B A L L")
    assert teacher("list")[0] == ["ball", "mug"]
    assert teacher("what")[0] == "ball"
    teacher("undo")
    assert teacher("list")[0] == ["mug"]


def test_forgetting_waits_for_a_yes_and_a_bare_name_for_a_question():
    show("book")
    for idle in ("yes", "book"):
        with pytest.raises(UserError, match="did not understand"):
            teacher("say", idle)
    assert teacher("say", "what is this")[-1].endswith("tell me its name.")
    teacher("say", "book")
    for sentences in (["forget the book", "no"], ["forget everything", "what do you know", "yes"]):
        for sentence in sentences:
            with suppress(UserError):
                teacher("say", sentence)
        assert teacher("list")[0] == ["book"]
    teacher("say", "forget everything")
    teacher("say", "yes")
    assert teacher("list")[0] == []


def test_heard_text_needs_the_robots_name_and_a_stuck_ispeak_stops_nothing(chain):
    with Rig() as rig:
        rig.start("speechListener", "--attention_s", 0)
        ispeak = rig.spawn("yarp", "read", "/iSpeak", port="/iSpeak")
        chain.connect("speechListener")
        chain.connect("iSpeak")
        heard = rig.record("/speechListener/heard:o", "Bottle")
        keyboard = rig.writer("/speechListener/text:i", "Bottle")
        ispeak.send_signal(signal.SIGSTOP)
        rig.callback(ispeak.kill)
        show("can")
        keyboard.write(["this is our lab"])
        keyboard.write(["iCub, this is a can", 0.9])
        until(lambda: "can" in ask("/rlsClassifier/rpc", "names"))
        assert [verdict for (_, verdict), _ in heard] == ["not addressed", "command"]
        assert [teacher("list")[0] for _ in range(5)] == [["can"]] * 5
        until(lambda: status("speechListener")["names"] == 1)


def test_a_change_of_network_relearns_from_the_pictures(chain, other_model):
    show("bottle")
    teacher("teach", "bottle")
    chain.restart("featureExtractor", "--model", other_model)
    features_id = status("featureExtractor")["features"]
    with Memory(chain.memory, "read") as memory:
        until(lambda: not memory.stale_pictures(features_id))
        assert memory.entries()[0].pictures == 15
    until(lambda: status("rlsClassifier")["ready"])
    assert teacher("what")[0] == "bottle"


def test_a_take_is_recorded_for_the_data_sheet(tmp_path):
    show("mug")
    teacher("set", "dataset", tmp_path.as_uri())
    teacher("set", "record_s", 2)
    _, frames, _ = teacher("record", "../mug", "train", "cups")
    (take,) = read_dataset(tmp_path).takes
    assert (take.name, take.role, len(take.frames)) == ("../mug", "train", frames)
    assert 10 < frames <= 23 and all(frame.box for frame in take.frames)
    with pytest.raises(UserError, match="already recorded"):
        teacher("record", "../mug", "train", "cups")
