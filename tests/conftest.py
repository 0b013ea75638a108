"""The tests run in a network namespace and a home of their own, against real YARP programs."""

import os
import signal
import tempfile
from pathlib import Path

import pytest

from icub_objects.features.settings import ExtractorSettings
from icub_objects.ports import network
from icub_objects.ports.spec import use_one_thread
from icub_objects.speech.settings import ListenerSettings

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


def pytest_configure(config):
    use_one_thread()
    from icub_objects.speech import voice

    models = [ExtractorSettings().fetch().parent, ListenerSettings().fetch()]
    models.append(voice.fetch(voice.VOICES["en"]).parent)
    scratch = tempfile.TemporaryDirectory(prefix="icub-objects-tests-")
    config.add_cleanup(scratch.cleanup)
    home = Path(scratch.name)
    (home / "cache" / "icub-objects").mkdir(parents=True)
    for model in models:
        (home / "cache" / "icub-objects" / model.name).symlink_to(model)
    os.environ.update(
        XDG_CACHE_HOME=str(home / "cache"),
        XDG_STATE_HOME=str(home / "state"),
        YARP_DATA_HOME=str(home / "data"),
        YARP_CONFIG_HOME=str(home / "config"),
        YARP_QUIET="1",
        HF_HUB_OFFLINE="1",
    )
    network.isolate()


@pytest.fixture(autouse=True)
def no_child_signals():
    """PyTorch's loaders leave a handler, through which a child can interrupt YARP's calls."""
    yield
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)


@pytest.fixture(scope="session")
def data():
    """The folder of real recordings, which is not part of the project."""
    if not SHARED_DATA.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{SHARED_DATA} is absent")
    return SHARED_DATA


@pytest.fixture(scope="session")
def name_server(tmp_path_factory):
    from icub_objects.ports.channels import start_network

    with network.NameServer(tmp_path_factory.mktemp("yarp")) as server:
        start_network()
        yield server


@pytest.fixture
def rig(name_server):
    from tests.rig import Rig

    with Rig() as processes:
        yield processes


@pytest.fixture(scope="session")
def extractor():
    from icub_objects.features.extractor import Extractor

    return Extractor(ExtractorSettings())


@pytest.fixture(scope="session")
def other_model(tmp_path_factory):
    """A folder with a small untrained network, which still tells colours apart."""
    import timm

    folder = tmp_path_factory.mktemp("models") / "other model"
    folder.mkdir()
    timm.models.save_for_hf(timm.create_model("test_resnet"), folder, safe_serialization=True)
    return folder


@pytest.fixture(scope="session")
def staged():
    """Gives a rendered clip of one thing: its pictures, each with colour, depth and labels."""
    from functools import cache

    from icub_objects.stage.showing import Stage

    @cache
    def render(thing, seed=0, frames=90):
        stage = Stage(seed=seed)
        stage.show(thing)
        return [stage.step(0.03) for _ in range(frames)]

    return render
