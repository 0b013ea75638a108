import cv2
import numpy as np
import pytest
from PIL import Image

from icub_objects.errors import UserError
from icub_objects.formats.boxes import read_boxes
from icub_objects.formats.clips import Clip
from icub_objects.formats.pictures import find_pictures, read_picture
from icub_objects.formats.tables import write_csv


def grey(level):
    return Image.new("RGB", (64, 48), (level,) * 3)


def test_frames_come_in_the_order_of_their_numbers(tmp_path):
    (frames := tmp_path / "è clip" / "frames").mkdir(parents=True)
    for number in (10, 9, 100):
        grey(number).save(frames / f"img{number}.PNG")
    for clutter in (".DS_Store", "._img9.PNG", "data.log"):
        (frames / clutter).write_text("x")
    for path in (frames, frames.parent):
        assert [frame[0, 0, 0] for frame in Clip(path)] == [9, 10, 100]
        assert Clip(path).name == "è clip"


def test_a_video_is_read_as_rgb_from_any_frame(tmp_path):
    writer = cv2.VideoWriter(str(tmp_path / "a.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 30, (64, 48))
    for red in range(0, 250, 50):
        writer.write(np.full((48, 64, 3), (0, 0, red), np.uint8))
    writer.release()
    clip = Clip(tmp_path / "a.avi")
    assert len(clip) == 5
    np.testing.assert_allclose(
        [f[9, 9] for f in clip.frames(3)], [[150, 0, 0], [200, 0, 0]], atol=6
    )


def test_a_dumper_folder_is_a_clip(data):
    folder = data / "icub-sim" / "show-red-box"
    assert len(Clip(folder)) == len((folder / "left" / "data.log").read_text().splitlines())
    with pytest.raises(UserError, match="choose one"):
        Clip(data / "icub-sim" / "table")


def test_pictures_are_turned_upright(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    grey(0).save(tmp_path / "a.jpg", exif=exif)
    assert read_picture(tmp_path / "a.jpg").shape == (64, 48, 3)


def test_sixteen_bits_are_scaled(tmp_path):
    Image.fromarray(np.full((4, 4), 100 * 256, np.uint16)).save(tmp_path / "a.png")
    assert (read_picture(tmp_path / "a.png") == 100).all()


def test_unreadable_input_is_named(tmp_path):
    with pytest.raises(UserError, match="no pictures"):
        find_pictures(tmp_path)
    Image.effect_noise((64, 64), 50).save(path := tmp_path / "cut.jpg")
    path.write_bytes(path.read_bytes()[:900])
    with pytest.raises(UserError, match=r"cut\.jpg cannot be read"):
        read_picture(path)
    (tmp_path / "notes.mp4").write_text("not a video")
    with pytest.raises(UserError, match=r"notes\.mp4 cannot be read"):
        Clip(tmp_path / "notes.mp4")


def test_names_stay_text_in_a_spreadsheet(tmp_path):
    write_csv(tmp_path / "a.csv", ["name", "x"], [["=1+1", -2], ['a,"b"', 3]])
    assert (tmp_path / "a.csv").read_text() == 'name,x\n\'=1+1,-2\n"a,""b""",3\n'


def test_a_failed_write_keeps_the_old_file(tmp_path):
    (tmp_path / "a.csv").write_text("old")
    with pytest.raises(ZeroDivisionError):
        write_csv(tmp_path / "a.csv", ["x"], ([1 / x] for x in (1, 0)))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    "text",
    [
        "frame,x,y,w,h\n7,10,20,30,40\n8,0,0,0,0",
        "\ufeffsep=;\r\nFrame; X; Y; W; H\r\n7;10,2;20;30;40\r\n;;;;\r\n",
        'My boxes, March\n\nh\tw\ty\tx\t"frame"\tnote\n4e1\t30\t20\t10\t7.0\tblurred\n',
    ],
)
def test_boxes_as_spreadsheets_save_them(tmp_path, text):
    (tmp_path / "boxes.csv").write_bytes(text.encode())
    assert read_boxes(tmp_path / "boxes.csv") == {7: (10, 20, 30, 40)}


@pytest.mark.parametrize(
    ("text", "cause"), [("frame,x,y,w,h\n", "no box"), ("frame,x,y,w,h\n\n1,N/A,2,3,4", "line 3")]
)
def test_boxes_that_cannot_be_used(tmp_path, text, cause):
    (tmp_path / "boxes.csv").write_text(text)
    with pytest.raises(UserError, match=cause):
        read_boxes(tmp_path / "boxes.csv")


def test_a_link_back_up_gives_no_picture_twice(tmp_path):
    (tmp_path / "mug").mkdir()
    grey(0).save(tmp_path / "mug" / "1.png")
    (tmp_path / "mug" / "up").symlink_to(tmp_path)
    assert find_pictures(tmp_path) == [tmp_path / "mug" / "1.png"]
