"""Input past a stated limit is refused from its header or its size, before any work."""

import struct
import zlib

import numpy as np
import pytest
import soundfile

from tests.builders import refusal


def huge_picture(path):
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = struct.pack(">IIBBBBB", 9500, 9500, 8, 2, 0, 0, 0)
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", b""))


def huge_cloud(path):
    path.write_text("FIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nPOINTS 20000001\nDATA binary\n")


def huge_npz(path):
    np.savez_compressed(path, xyz=np.broadcast_to(np.int8(1), (20_000_001, 3)))


def long_sound(path):
    soundfile.write(path, np.zeros(121 * 8000), 8000)


def huge_memory(path):
    with path.open("wb") as file:
        file.truncate(21 * 10**9)  # sparse


@pytest.mark.parametrize(
    ("make", "name", "command", "cause"),
    [
        (huge_picture, "a.png", "teach {} --memory {}.memory", "more than 80 megapixels"),
        (huge_cloud, "a.pcd", "discover {} --out {}.out", "the limit is 20,000,000"),
        (huge_npz, "a.npz", "discover {} --out {}.out", "the limit is 20,000,000"),
        (long_sound, "a.wav", "hear {}", "longer than 120 s"),
        (huge_memory, "a.sqlite", "memory import {} --memory {}.memory", "the limit is 20 GB"),
        (huge_picture, "a.png", "teach {} --memory {}.memory --name " + "x" * 101, "at most 100"),
    ],
)
def test_one_line_names_the_limit(tmp_path, make, name, command, cause):
    make(tmp_path / name)
    assert cause in refusal(*(word.format(tmp_path / name) for word in command.split()))
