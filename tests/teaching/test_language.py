import csv
import random
import re

import pytest

from icub_objects.errors import UserError
from icub_objects.teaching.language import Intent, Language, sound_key, speakable

ENGLISH, ITALIAN = Language("en"), Language("it")
KNOWN = ["Mug", "map to Rome", "teapot"]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("This is a red mug.", "teach/red mug"),
        ("Hey iCub, that\u2019s my phone, please", "teach/phone"),
        ("it's called Bob", "teach/Bob"),
        ("this is toothpaste", "teach/toothpaste"),
        ("this is a tea pot", "teach/teapot"),
        ("this is a robot", "teach/robot"),
        ("teach 杯子 2", "teach/杯子 2"),
        ("what is this, iCub?", "what"),
        ("OK, what am I holding?", "what"),
        ("No. It's a sponge.", "correct/sponge"),
        ("no, it's spelled L-I-M-E", "correct/lime"),
        ("L I M E", "correct/lime"),
        ("Yes.", "yes"),
        ("forget the mug", "forget/Mug"),
        ("forget everything", "forget_all"),
        ("forget that", "undo"),
        ("rename the mug to cup", "rename/Mug/cup"),
        ("rename the map to Rome to atlas", "rename/map to Rome/atlas"),
        ("undo that", "undo"),
        ("stop", "stop"),
        ("what do you know", "list"),
        ("what do you see", "see"),
        ("where is the mug", "where/Mug"),
        ("Lime.", "name/Lime"),
        ("a red mug", "name/red mug"),
        ("two coffees", "none"),
        ("that's great", "none"),
        ("that's a good question", "none"),
        ("this is where we keep the robots", "none"),
        ("Thank you.", "none"),
        ("iCub", "none"),
        ("", "none"),
        ("this is a " + "long " * 500, "none"),
    ],
)
def test_english(sentence, expected):
    assert ENGLISH.understand(sentence, KNOWN) == Intent(*expected.split("/"))


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Questa è una tazza rossa.", "teach/tazza rossa"),
        ("iCub, questa è un'arancia", "teach/arancia"),
        ("questo è il mio telefono", "teach/telefono"),
        ("Che cos'è questo?", "what"),
        ("No, è una spugna", "correct/spugna"),
        ("dimentica tutto", "forget_all"),
        ("dov'è la palla?", "where/palla"),
        ("Sì", "yes"),
    ],
)
def test_italian(sentence, expected):
    assert ITALIAN.understand(sentence) == Intent(*expected.split("/"))


@pytest.mark.parametrize("language", [ENGLISH, ITALIAN])
def test_nothing_that_the_robot_says_is_a_command(language):
    for key in language.replies:
        names = {"name": "mug", "new_name": "cup", "names": "mug, cup", "count": 2}
        names["cause"] = "the classifier is not running, or not connected"
        reply = language.reply(key, **names, things="a mug", first="a mug", last="a cup")
        for part in (reply, *re.split(r"[.,?] ", reply)):
            assert language.understand(part, KNOWN).kind in ("none", "name"), part


def test_orders_for_a_house_robot_change_nothing(data):
    with (data / "speech" / "huric-commands.csv").open() as file:
        texts = [row["text"] for row in csv.DictReader(file) if "this is a" not in row["text"]]
    kinds = {text: ENGLISH.understand(text, KNOWN).kind for text in texts}
    harmless = ("none", "name", "where", "stop", "see", "what")
    assert len(kinds) > 600
    assert [text for text, kind in kinds.items() if kind not in harmless] == []


def test_a_lab_adds_its_own_phrases(tmp_path):
    (path := tmp_path / "lab.yaml").write_text(
        "\ufefflanguage: en\r\nintents:\r\n  teach: ['behold [<a>] {name}']\r\n  yes: [aye]\r\n"
    )
    understand = Language(str(path)).understand
    assert understand("behold a mug") == understand("this is a mug") == Intent("teach", "mug")
    assert understand("aye").kind == "yes"
    path.write_text("language: fr\n")
    with pytest.raises(UserError, match=r"lab\.yaml cannot be used"):
        Language(str(path))


def test_ispeak_gets_nothing_that_a_shell_acts_on():
    assert speakable('I see "$(rm -rf ~)`x`\\ è; 杯!\n&') == "I see rm rf x è 杯"


@pytest.mark.parametrize("code", ["en", "it"])
def test_any_sentence_gets_an_intent_with_the_names_that_it_needs(code):
    language, rng = Language(code), random.Random(8)
    words = (
        re.findall(r"[\w']+", " ".join(language.replies.values())) + language.command_openings * 9
    )
    words += [
        "to",
        "a",
        "iCub",
        "spelled",
        "",
        "{name}",
        "<a>",
        "(",
        "\\",
        "=1+1",
        "../x",
        "é",
        "杯",
        "ß",
    ]
    words += [
        "\0",
        "\n",
        "\udcff",
        "\u202e",
        "🙂",
        "007",
        ",",
        "?",
        "." * 200,
        "x" * 150,
        "um, " * 70,
    ]
    kinds = set()
    for _ in range(3000):
        sentence = rng.choice([" ", " ", ", ", ""]).join(rng.choices(words, k=rng.randrange(6)))
        kind, *names = language.understand(sentence, KNOWN)
        kinds.add(kind)
        named = kind in ("teach", "name", "correct", "forget", "rename", "where")
        assert [bool(sound_key(name)) for name in names] == [named, kind == "rename"], sentence
        assert all(name in KNOWN or len(name.split()) <= 4 for name in names), sentence
    assert kinds >= {"none", "name", "teach", "forget"}
