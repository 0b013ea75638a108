import csv
import json

import h5py
import numpy as np
import open3d
import pytest
from PIL import Image

from icub_objects.errors import UserError
from icub_objects.formats import nyu
from icub_objects.formats.clouds import write_ply
from icub_objects.formats.scenes import find_scenes

POINTS = np.random.default_rng(0).uniform(0.2, 1, (500, 3)).astype(np.float32)
COLOURS = np.random.default_rng(1).integers(0, 256, (500, 3), np.uint8)
ENCODINGS = {
    "a.pcd": {"write_ascii": True},
    "b.pcd": {},
    "c.pcd": {"compressed": True},
    "d.ply": {"write_ascii": True},
    "e.ply": {},
}


def read(path, unit=None):
    (scene,) = find_scenes(path, unit)
    return scene.read()


def written(folder, name, points=POINTS):
    cloud = open3d.geometry.PointCloud(open3d.utility.Vector3dVector(points.astype(float)))
    cloud.colors = open3d.utility.Vector3dVector(COLOURS / 255)
    open3d.io.write_point_cloud(str(folder / name), cloud, **ENCODINGS[name])
    return folder / name


def test_files_from_many_programs_read_as_open3d_reads_them(data):
    for row in csv.DictReader((data / "clouds/expected.csv").read_text().splitlines()):
        path = data / "clouds" / row["file"]
        unit = "mm" if row["file"] in ("points_emptyface.ply", "sphere.ply") else row["unit"]
        cloud = read(path, unit or None)
        theirs = open3d.io.read_point_cloud(str(path))
        scale = 1000 if unit == "mm" else 1
        assert np.isfinite(cloud.flat_m).all(1).sum() == int(row["finite_points"]), path
        np.testing.assert_allclose(cloud.flat_m * scale, theirs.points, 1e-6, 1e-6)
        assert (cloud.colours is not None) == (row["has_colour"] == "yes")
        if cloud.colours is not None:
            np.testing.assert_allclose(cloud.colours.reshape(-1, 3) / 255, theirs.colors)
    assert read(data / "clouds/office1.pcd").shape == (480, 640)


def test_every_truncated_file_is_an_error(data, tmp_path):
    for path in (data / "clouds").glob("*.p*"):
        whole = path.read_bytes().rstrip(b"\0")  # PCL pads its files to a page
        for share in (0, 0.002, 0.3, 0.98):
            (cut := tmp_path / path.name).write_bytes(whole[: int(share * len(whole))])
            with pytest.raises(UserError, match="truncated"):
                read(cut)


@pytest.mark.parametrize("name", ENCODINGS)
def test_encodings(tmp_path, name):
    cloud = read(written(tmp_path, name))
    np.testing.assert_allclose(cloud.points_m, POINTS, 1e-5)
    assert (cloud.colours == COLOURS).all()


@pytest.mark.parametrize("name", ["a.pcd", "d.ply"])
def test_text_as_an_editor_saves_it(tmp_path, name):
    text = written(tmp_path, name).read_bytes()
    (edited := tmp_path / name.upper()).write_bytes(
        b"\xef\xbb\xbf" + text.replace(b"\n", b" \r\n\r\n")
    )
    assert (read(edited).points_m == read(tmp_path / name).points_m).all()


def test_a_wrong_unit_is_named(tmp_path):
    with pytest.raises(UserError, match="--unit mm"):
        read(written(tmp_path, "b.pcd", 1000 * POINTS))
    np.testing.assert_allclose(read(tmp_path / "b.pcd", "mm").points_m, POINTS, 1e-5)
    with pytest.raises(UserError, match=r"--unit m$"):
        read(written(tmp_path, "e.ply"), "mm")


def test_too_many_points_are_refused_by_the_header(tmp_path):
    path = written(tmp_path, "b.pcd")
    path.write_bytes(path.read_bytes().replace(b"POINTS 500", b"POINTS 900000000"))
    with pytest.raises(UserError, match="the limit is 20,000,000"):
        read(path)


def test_our_ply_keeps_labels_and_far_points(tmp_path):
    far = POINTS.astype(float) + 5e6
    write_ply(tmp_path / "out.ply", far, COLOURS, np.arange(500))
    assert (np.asarray(open3d.io.read_point_cloud(str(tmp_path / "out.ply")).points) == far).all()
    assert (read(tmp_path / "out.ply").labels == np.arange(500)).all()


def test_scene_folders(tmp_path):
    depth = np.full((30, 40), 800, np.uint16)
    depth[0, 0] = 0
    Image.fromarray(depth).save(tmp_path / "Depth.PNG")
    with pytest.raises(UserError, match=r"no camera\.json"):
        read(tmp_path)
    camera = json.dumps({"fx": 50, "fy": 40, "cx": 20, "cy": 15})
    (tmp_path / "camera.json").write_text(camera, "utf-8-sig")
    points = read(tmp_path).points_m
    assert np.isnan(points[0, 0]).all()
    assert points[25, 30] == pytest.approx([0.16, 0.2, 0.8])
    Image.new("RGB", (80, 60)).save(tmp_path / "color.jpg")
    with pytest.raises(UserError, match="colour picture is 80x60, but depth is 40x30"):
        read(tmp_path)


def test_nyu_never_trains_on_the_classes_that_it_scores(tmp_path):
    names = ["wall", *(f"thing{i}" for i in range(15))]
    classes = np.repeat(np.arange(1, 17, dtype=np.uint16), 40)[:, None].repeat(480, 1)
    with h5py.File(tmp_path / "nyu.mat", "w") as file:
        file["labels"], file["instances"] = classes[None], np.ones_like(classes, np.uint8)[None]
        file["instances"][0, :, 240:] = 2
        file["images"], file["rawDepths"] = (
            np.zeros((1, 3, 640, 480), "u1"),
            classes[None] * 0 + 2.0,
        )
        texts = [file.create_dataset(f"#refs#/{n}", data=[[ord(c)] for c in n]).ref for n in names]
        file.create_dataset("names", data=[texts], dtype=h5py.ref_dtype)
    train, test = (
        find_scenes(tmp_path / "nyu.mat", None, t)[0].read().labels for t in (True, False)
    )
    assert (train[:, :40] == 1).all() and (test[:, :40] == 1).all()
    assert (test[train > 1] == 0).all() and (train[test > 1] == 1).all()
    assert train.max() - 1 == 2 * nyu.training_classes(16)[1:].sum()
    assert train.max() + test.max() - 2 == 30
