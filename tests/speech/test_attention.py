import pytest

from icub_objects.speech.attention import Attention
from icub_objects.speech.recogniser import read
from icub_objects.speech.settings import ListenerSettings
from icub_objects.teaching.language import Language

ENGLISH, ROBOT = Language(), ListenerSettings()

TOUR = (
    "Hello everyone.",
    "This is our lab.",
    "And this is our robot, iCub.",
    "This is the iCub.",
    "iCub is a humanoid robot.",
    "That's my desk.",
    "Forget about the mess.",
    "Yes.",
    "No, it's a prototype.",
    "The robot can learn a mug.",
)


def verdict(attention, text, at_s, settings=ROBOT):
    return attention.verdict(read(text, ENGLISH, []), settings, at_s)


def test_a_guided_tour_gives_no_command():
    attention = Attention()
    assert [t for i, t in enumerate(TOUR) if verdict(attention, t, 3 * i) == "command"] == []


def test_it_attends_when_named_and_just_after_it_has_spoken():
    attention = Attention()
    assert verdict(attention, "iCub, this is a mug", 0) == "command"
    attention.robot_said("Now I know the mug.", 10)
    assert verdict(attention, "what is this", 14) == "command"
    assert verdict(attention, "what is this", 30) == "not addressed"
    verdict(attention, "Hey, iCub.", 40)
    assert verdict(attention, "what is this", 42) == "command"


def test_push_to_talk_admits_one_command_through_the_mute():
    attention, muted = Attention(), ListenerSettings(muted=True)
    assert not attention.listens(muted, 0)
    attention.push_to_talk(1)
    assert attention.listens(muted, 2)
    assert verdict(attention, "this is a mug", 2, muted) == "command"
    assert not attention.listens(muted, 4)


@pytest.mark.parametrize(
    ("heard", "expected"),
    [
        ("I recognize the mug", "own voice"),
        ("the mug", "own voice"),
        ("its name", "own voice"),
        ("rename the mug to cup", "command"),
        ("no, it's a cup", "command"),
        ("mug", "command"),
    ],
)
def test_its_own_voice_is_known_even_when_late(heard, expected):
    attention = Attention()
    attention.robot_said("I recognise the mug. Please tell me its name.", 0)
    assert verdict(attention, heard, 8) == expected
