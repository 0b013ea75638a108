import os
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from icub_objects.formats.clips import Clip
from tests.builders import cli
from tests.rig import until


@pytest.fixture
def user(tmp_path):
    """A user's environment with no name server, from which no process may be left behind."""
    homes = {name: str(tmp_path / "home" / name) for name in ("YARP_DATA_HOME", "YARP_CONFIG_HOME")}
    environment = {k: v for k, v in os.environ.items() if k != "DISPLAY"} | homes
    yield environment | {"TEST_USER": str(tmp_path)}
    processes = psutil.process_iter(["environ", "cmdline"])
    left = [p for p in processes if (p.info["environ"] or {}).get("TEST_USER") == str(tmp_path)]
    for process in left:
        process.kill()
    assert [process.info["cmdline"] for process in left] == []


def test_demo(user, tmp_path):
    printed = cli("demo", "--out", tmp_path / "out", env=user).stdout
    assert "5 of 5 answers were right" in printed
    assert "I don't know this one" in printed
    assert "Found 5 objects on the table" in printed
    assert "and one thing I don't know." in printed
    assert "You type" not in printed
    assert len(Clip(tmp_path / "out" / "demo.mp4")) > 300
    assert not (tmp_path / "home").exists()


def test_demo_on_real_footage(user, data, tmp_path):
    names = ("sylv-a", "clifbar", "lemming-a", "liquor-a", "cup")
    clips = [word for name in names for word in ("--clip", f"{name}={data / 'motion' / name}")]
    assert "5 of 5 answers were right" in cli("demo", *clips, "--out", tmp_path, env=user).stdout


def test_run_say_and_doctor(user):
    assert "no name server is running" in cli("doctor", env=user).stdout
    command = ["icub-objects", "run", "stage"]
    with subprocess.Popen(command, stdin=-1, stdout=-1, text=True, env=user) as run:
        try:
            assert any(line.startswith("Ready") for line in run.stdout)
            print("stage show mug", file=run.stdin, flush=True)
            assert "Now I know the red mug." in cli("say", "this is a red mug", env=user).stdout
            assert (
                cli("say", "what", "is", "this?", env=user).stdout == "I recognise the red mug.\n"
            )
            assert "frames a second" in cli("doctor", env=user).stdout
            (camera,) = (
                p for p in psutil.Process(run.pid).children(True) if p.name() == "stageCamera"
            )
            camera.terminate()
            psutil.wait_procs([camera], 3)
            assert "start stageCamera" in cli("doctor", env=user, ok=False).stdout
        finally:
            run.send_signal(signal.SIGINT)
        assert run.wait(30) == 0
    memory = Path(user["YARP_DATA_HOME"], "contexts", "icub-objects", "memory", "stage")
    assert "red mug" in cli("memory", "list", "--memory", memory).stdout


def test_killing_run_leaves_nothing_behind(user):
    with subprocess.Popen(["icub-objects", "run", "stage"], stdin=-1, stdout=-1, env=user) as run:
        assert any(line.startswith(b"Ready") for line in run.stdout)
        children = psutil.Process(run.pid).children(recursive=True)
        run.kill()
    assert len(children) > 10
    until(lambda: not any(map(is_alive, children)))


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE


def test_run_says_why_a_module_does_not_start(user, tmp_path):
    (memory := tmp_path / 'my "$memory"').mkdir()
    (memory / "memory.sqlite").write_text("not a database" * 100)
    assert "is damaged" in cli("run", "stage", "--memory", memory, env=user, ok=False).stderr


def test_what_visitors_teach_outlasts_a_crash_but_not_the_run(user, tmp_path):
    (scratch := tmp_path / "tmp").mkdir()
    command = ["icub-objects", "run", "stage", "--visitor", "--memory", tmp_path / "memory"]
    environment = user | {"TMPDIR": str(scratch)}
    with subprocess.Popen(command, stdin=-1, stdout=-1, text=True, env=environment) as run:
        try:
            assert any(line.startswith("Ready") for line in run.stdout)
            print("stage show mug\nthis is a mug", file=run.stdin, flush=True)
            assert "Now I know the mug." in next(s for s in run.stdout if "know" in s or "not" in s)
            children = psutil.Process(run.pid).children(recursive=True)
            next(p for p in children if p.name() == "rlsClassifier").kill()
            assert any("rlsClassifier has died" in line for line in run.stdout)
            ask = ["icub-objects", "say", "what is this"]
            until(lambda: b"the mug" in subprocess.run(ask, stdout=-1, env=user).stdout)
            assert list(scratch.rglob("*.sqlite"))
        finally:
            children = psutil.Process(run.pid).children(recursive=True)
            run.kill()
    until(lambda: not any(map(is_alive, children)))
    assert not list(tmp_path.rglob("*.sqlite"))
