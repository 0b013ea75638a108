import csv
import shutil

import numpy as np
import pytest
from PIL import Image
from sklearn.linear_model import Ridge

from icub_objects.datasheet.study import filtered, guaranteed, most_objects
from icub_objects.datasheet.subsets import Subsets
from icub_objects.errors import UserError
from icub_objects.formats.datasets import read_dataset
from icub_objects.learning.rls import class_weights
from icub_objects.memory.store import Memory
from tests.builders import cli, refusal, vectors, views


@pytest.mark.parametrize("most_rows", [0, 30, 1000])
def test_subsets_equal_refitting(most_rows):
    taught = [vectors(kind, 5 + kind, spread=2.5) for kind in range(9)]
    asked = [vectors(kind, 30, spread=2.5, seed=1) for kind in range(9)]
    subsets, order = Subsets(taught, asked, 0.1), np.random.default_rng(0).permutation(9)
    subsets._most_rows = most_rows
    found = dict(subsets.hits(order, range(2, 10)))
    for size in range(2, 10):
        counts = np.array([len(taught[c]) for c in order[:size]])
        targets = np.diag(class_weights(counts)).repeat(counts, 0)
        ridge = Ridge(0.1, fit_intercept=False).fit(
            np.vstack([taught[c] for c in order[:size]]), targets
        )
        expected = [ridge.predict(asked[c]).argmax(1) == i for i, c in enumerate(order[:size])]
        assert np.array_equal(found[size], expected)
    assert 0.3 < np.mean(found[9]) < 0.9


def test_confidence_and_the_vote_by_hand():
    accuracies = np.array([[100, 99, 90, 99]] * 8 + [[97, 50, 90, 99]] * 2)
    assert guaranteed(accuracies, 80).tolist() == [100, 99, 90, 99]
    assert [most_objects([2, 3, 4, 5], accuracies, c) for c in (80, 90)] == [3, 1]
    hits = [np.array([1, 1, 0, 1, 1], bool), np.array([0, 1, 1], bool)]
    assert filtered(hits)[[0, 2]].tolist() == [6 / 8, 6 / 8]
    assert filtered(hits)[1] == 4 / 8


def save(folder, count=2, hue=0):
    folder.mkdir(parents=True)
    for index in range(count):
        picture = Image.new("HSV", (32, 32), (0, 0, 90 + index))
        picture.paste((hue, 255, 255), (8, 8 + index % 2, 24, 24))
        picture.convert("RGB").save(folder / f"{index}.PNG")


def test_icubworld28_as_it_unpacks(tmp_path):
    top = tmp_path / "download" / "iCubWorld28_128x128"
    for role in ("train", "test"):
        for day in ("day1", "day2", "day3", "day4"):
            for n in range(28):
                save(top / role / day / f"kind{n // 4}" / f"kind{n // 4}{n % 4 + 1}", 1, 9 * n)
    save(top / "train/day4_manual_crop/kind0/kind01")
    save(tmp_path / "download/__MACOSX/train")
    (top / "train/.DS_Store").touch()
    dataset = read_dataset(tmp_path / "download")
    assert dataset.is_icubworld28 and len(dataset.part("day2", "test")) == 28
    cli("datasheet", top, "--out", tmp_path / "out", "--subsets", 3, "--compare", "none")
    page = (tmp_path / "out/datasheet.html").read_text()
    assert all(
        text in page for text in ("CaffeNet, published", "73.4", "These differ", "manual_crop")
    )


def test_transformations_counts_days_for_each_object(tmp_path, data):
    for name, days in (("book1", ("day5", "day6")), ("mug3", ("day1", "day2"))):
        for day in days:
            for sequence in ("ROT2D", "MIX"):
                for eye in ("left", "right"):
                    save(tmp_path / "part1" / name[:-1] / name / sequence / day / eye)
    assert [len(t.frames) for t in read_dataset(tmp_path).part("day2", "test")] == [2, 2]
    (take,) = read_dataset(data / "recognition/icubworld-transformations").takes
    assert (take.name, len(take.frames)) == ("book1", 341)


def test_a_memorys_days_are_its_sessions(tmp_path):
    with Memory(tmp_path) as memory:
        old = memory.add_lesson("mug", views(0, 3), "f")
        memory.add_lesson("mug", views(0, 4), "f")
        with memory.transaction() as database:
            database.execute(
                "UPDATE lessons SET taught_at = '2020-01-01T09:00' WHERE id = ?", (old,)
            )
    dataset = read_dataset(tmp_path)
    assert dataset.sessions[0] == "2020-01-01"
    assert [len(take.frames) for take in dataset.takes] == [3, 4]


def test_a_stray_picture_is_named(tmp_path):
    save(tmp_path / "monday/cups/mug")
    save(tmp_path / "monday/ball")
    with pytest.raises(UserError, match="not equally deep"):
        read_dataset(tmp_path)


def test_the_page_and_its_tables(tmp_path):
    names, folder, out = ["<b>mug", "=1+1", "tazza é", "d"], tmp_path / "set", tmp_path / "out"
    for session in ("a", "b"):
        for number, name in enumerate(names):
            save(folder / session / "things" / name, 4, 60 * number if name != "d" else 0)
    files = [str(path.relative_to(folder)) for path in folder.rglob("*.PNG")]
    np.savez(
        tmp_path / "mine.npz",
        files=files,
        vectors=[np.eye(4)[names.index(f.split("/")[2])] for f in files],
    )
    options = (
        folder,
        "--out",
        out,
        "--subsets",
        20,
        "--compare",
        "none",
        "--features",
        tmp_path / "mine.npz",
    )
    answer = cli("datasheet", *options).stdout.splitlines()[0]
    page = (out / "datasheet.html").read_text()
    assert f"<h1>{answer}</h1>" in page and "75.0 %" in answer
    assert "<b>mug" not in page and "&lt;b&gt;mug" in page
    assert page.count("<svg") == 5 and page.count("Left out") == 2 and 'src="http' not in page
    assert dict(csv.reader((out / "features.csv").read_text().splitlines()))["mine.npz"] == "100.0"
    cached = {path: path.stat().st_mtime_ns for path in (out / "cache").iterdir()}
    cli("datasheet", *options)
    assert cached == {path: path.stat().st_mtime_ns for path in (out / "cache").iterdir()}
    assert page == (out / "datasheet.html").read_text()
    assert "no session 'c'" in refusal("datasheet", *options, "--ask", "c")


def test_clips_with_boxes_support_crops_and_the_filter(data, tmp_path):
    for name in ("cup", "liquor-a"):
        (frames := tmp_path / "clips" / name / "frames").mkdir(parents=True)
        shutil.copy(data / "motion" / name / "boxes.csv", frames.parent)
        for path in sorted((data / "motion" / name / "frames").iterdir())[:44]:
            shutil.copy(path, frames)
    cli("datasheet", tmp_path / "clips", "--out", tmp_path, "--subsets", 2, "--compare", "none")
    rows = list(csv.DictReader((tmp_path / "crops.csv").read_text().splitlines()))
    assert rows[3]["Taught from"] == "True box" and float(rows[3]["True box"]) > 90
    assert len((tmp_path / "filter.csv").read_text().splitlines()) == 51
