import csv

import pytest
from PIL import Image

from tests.builders import cli, refusal, save_frames


def rows(path):
    with path.open() as file:
        return list(csv.DictReader(file))


def test_segment_uses_past_frames_only(staged, tmp_path):
    for name, count in (("short", 40), ("long", 60)):
        cli(
            "segment",
            save_frames(tmp_path / name, staged("mug")[:count]),
            "--out",
            tmp_path / f"{name}.csv",
        )
    short, long = rows(tmp_path / "short.csv"), rows(tmp_path / "long.csv")
    assert list(short[0]) == ["frame", "x", "y", "w", "h"]
    assert int(short[0]["frame"]) > 0
    assert short == [row for row in long if int(row["frame"]) < 40]


def test_clips_are_taught_and_recognised(staged, tmp_path):
    memory, out = tmp_path / "memory", tmp_path / "out.csv"
    for thing in ("mug", "ball"):
        cli("teach", save_frames(tmp_path / thing, staged(thing)), "--memory", memory, "--clip")
    for thing, expected in (("mug", "mug"), ("cone", "")):
        clip = save_frames(tmp_path / f"asked {thing}", staged(thing, seed=3))
        cli("recognize", clip, "--memory", memory, "--out", out, "--clip")
        answers = [row["answer"] for row in rows(out)]
        assert answers.count(expected) > 0.8 * len(answers) > 40
    empty = save_frames(tmp_path / "empty", staged("")[:20])
    assert "no object is moved" in refusal("teach", empty, "--memory", memory, "--clip")


@pytest.fixture
def pictures(staged, tmp_path):
    for name, thing in (("=1+1", "mug"), ("palla è", "ball")):
        (folder := tmp_path / "pictures" / "day 1" / name).mkdir(parents=True)
        for index, picture in enumerate(staged(thing)[30::15]):
            rows, columns = (picture.labels == 2).nonzero()
            crop = picture.colour[rows.min() : rows.max(), columns.min() : columns.max()]
            Image.fromarray(crop).save(folder / f"{index}.JPG")
    return tmp_path / "pictures"


def test_pictures_are_named_after_their_folders(pictures, other_model, tmp_path):
    memory, out = tmp_path / "memory", tmp_path / "out.csv"
    cli("teach", pictures, "--memory", memory)
    stored = (memory / "memory.sqlite").read_bytes()
    for model in ([], ["--model", other_model]):
        cli("recognize", pictures, "--memory", memory, "--out", out, *model)
        assert list(rows(out)[0]) == ["file", "best", "familiarity", "answer"]
        assert [row["best"] for row in rows(out)] == ["'=1+1"] * 4 + ["palla è"] * 4
    assert (memory / "memory.sqlite").read_bytes() == stored


def test_the_memory_is_managed(pictures, tmp_path):
    first, second = ("--memory", tmp_path / "first"), ("--memory", tmp_path / "second")
    cli("teach", pictures, *first)
    cli("memory", "rename", "=1+1", "mug", *first)
    cli("memory", "export", tmp_path / "saved", *first)
    cli("memory", "import", tmp_path / "saved", *second)
    cli("memory", "forget", "PALLA È", *second)
    assert "no object is called 'pen'" in refusal("memory", "forget", "mug", "pen", *second)
    assert cli("memory", "list", *second).stdout == "name\tlessons\tpictures\nmug\t1\t4\n"


def test_one_bad_picture_stops_the_teaching_and_stores_nothing(pictures, tmp_path):
    (pictures / "day 1" / "palla è" / "9.jpg").write_text("?")
    assert "9.jpg cannot be read" in refusal("teach", pictures, "--memory", tmp_path / "m")
    assert cli("memory", "list", "--memory", tmp_path / "m").stdout.count("\n") == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("segment nowhere --out x.csv", "nowhere does not exist"),
        ("memory list --memory nowhere", "no memory in nowhere"),
        ("teach x --memroy y", "--memory"),
        ("run mars", "no platform 'mars'"),
        ("demo --clip mug", "NAME=PATH"),
    ],
)
def test_bad_input_gets_one_line(arguments, cause):
    assert cause in refusal(*arguments.split())
