import json
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from icub_objects.discovery.methods import SHIPPED, load_method
from icub_objects.discovery.objects import describe
from icub_objects.discovery.scoring import summarise, tally
from icub_objects.discovery.training import context
from icub_objects.discovery.training.scenes import Supply
from icub_objects.formats.clouds import read_ply, write_ply
from icub_objects.formats.scenes import find_scenes
from icub_objects.geometry.clouds import Cloud
from icub_objects.stage.meshes import rotation
from tests.builders import cli, refusal, table_cloud


@pytest.fixture(scope="module")
def method():
    return load_method()


@pytest.fixture(scope="module")
def held_back(data):
    scenes = find_scenes(data / "rgbd/mosd/learn")
    return Supply(scenes, [], 0, 0).held_back(0)["given"]


def moved(cloud):
    order = np.random.default_rng(0).permutation(len(cloud.flat_m))
    points = cloud.flat_m[order].astype(float) @ rotation(2, -1, 0.5) + (4e5, 5e6, 300)
    return Cloud(points, cloud.colours.reshape(-1, 3)[order], labels=cloud.labels.ravel()[order])


def without_table(cloud):
    table = cloud.labels == 1
    return replace(
        cloud,
        points_m=np.where(table[..., None], np.nan, cloud.points_m),
        labels=cloud.labels * ~table,
    )


@pytest.mark.parametrize(
    "change",
    [lambda c: c, lambda c: replace(c, colours=None), moved, without_table],
    ids=["plain", "no colour", "moved", "no table"],
)
def test_held_back_real_scenes(method, held_back, change):
    clouds = [change(cloud) for cloud in held_back]
    assert summarise([tally(c.labels, method(c)) for c in clouds])["overlap_f"] > 94


def test_floor_and_wall_are_no_objects(method, data):
    cloud = find_scenes(data / "rgbd/osd-uncropped/learn")[0].read()
    labels = method(cloud)
    assert tally(cloud.labels, labels).found == 2
    assert (labels[cloud.labels == 1] == 1).mean() > 0.97
    assert ((labels == 0) == np.isnan(cloud.points_m[..., 0])).all()
    assert (labels == load_method()(cloud)).all()


def test_objects_have_their_true_size(method):
    cloud = table_cloud(("ball",))
    (ball,) = describe(cloud, method(cloud))
    assert ball.shape.solid.size_m[[0, 2]] == pytest.approx([0.11] * 2, abs=0.015)
    centre_m = rotation(x=np.radians(38)) @ (-0.1, 0.345, 0.44)
    assert np.linalg.norm(ball.shape.solid.centre_m - centre_m) < 0.025
    assert ball.shape.support[3] == pytest.approx(0.4, abs=0.003)


@pytest.mark.parametrize("name", ["context", "paper"])
def test_odd_clouds_get_a_label_for_each_point(name):
    rng, label = np.random.default_rng(0), load_method(name)
    line = np.linspace(0, 1, 300)[:, None] * np.ones(3)
    stray = np.r_[rng.random((400, 3)), [[1e30, 0, 0], [np.inf, 0, 0]]]
    for points in (
        np.empty((0, 3)),
        np.full((4, 5, 3), np.nan),
        np.ones((1, 3)),
        np.ones((50, 3)),
        line,
        stray,
    ):
        labels = label(Cloud(points))
        assert ((labels > 0) == np.isfinite(points).all(-1)).all()


def test_the_weights_are_small():
    assert 0 < sum(file.stat().st_size for file in SHIPPED.iterdir()) < 5e6


def test_the_command(data, tmp_path):
    cloud = table_cloud()
    read = cloud.labels.ravel() > 0
    colours, truth = cloud.colours.reshape(-1, 3)[read], cloud.labels.ravel()[read]
    write_ply(tmp_path / "my tablé.ply", 1000 * cloud.flat_m[read], colours, truth)
    out = tmp_path / "out"
    assert "--unit mm" in refusal("discover", tmp_path / "my tablé.ply", "--out", out)
    printed = cli(
        "discover",
        tmp_path / "my tablé.ply",
        data / "rgbd/mosd/learn/learn19",
        "--out",
        out,
        "--unit",
        "mm",
    ).stdout
    assert "stacked" in printed and "r_gs" in printed
    labels = np.load(out / "my tablé/labels.npy")
    assert labels.shape == truth.shape and tally(truth, labels).found == 4
    assert (read_ply(out / "my tablé/objects.ply").labels == labels).all()
    labels = np.load(out / "learn19/labels.npy")
    for entry in json.loads((out / "learn19/objects.json").read_text()):
        left, top, right, bottom = entry["box_px"]
        assert (labels[top:bottom, left:right] == entry["label"]).sum() == entry["points"] > 0
    assert Image.open(out / "learn19/preview.png").size == (1280, 480)
    assert "would share" in refusal("discover", *[data / "clouds/bun0.pcd"] * 2, "--out", out)


def test_training_on_ones_own_scenes(data, tmp_path):
    options = data / "rgbd/mosd/learn", "--out", tmp_path, "--steps", 120, "--real-share", 0.5
    printed = cli("train", *options, "--draws", 12).stdout
    (given,) = (line for line in printed.splitlines() if line.startswith("given"))
    assert float(given.split()[1]) > 60
    assert "other options" in refusal("train", *options)
    assert "has no labels" in refusal("train", data / "rgbd/unlabelled", "--out", tmp_path / "new")


def test_resumed_training_ends_with_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr("icub_objects.networks.fitting._SAVE_EVERY", 2)
    monkeypatch.setattr(context, "_export", lambda network, *_: finished.append(network) or 1 / 0)
    finished, supply = [], Supply([], [], 0, 3)

    def interrupted(steps, _):
        yield from list(steps)[:3]
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        context.train(supply, tmp_path / "a", 20, 12, 1, interrupted)
    for folder in "ab":
        with pytest.raises(ZeroDivisionError):
            context.train(supply, tmp_path / folder, 20, 12, 1, lambda steps, _: steps)
    first, second = (network.state_dict().values() for network in finished)
    assert all((a == b).all() for a, b in zip(first, second, strict=True))
