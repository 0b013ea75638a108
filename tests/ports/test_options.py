import subprocess
import sys
from pathlib import Path

import pytest

import icub_objects
from icub_objects.errors import UserError
from icub_objects.learning.settings import ClassifierSettings
from icub_objects.ports import applications, manifests
from icub_objects.ports.options import read_ini
from icub_objects.ports.spec import all_specs


@pytest.mark.parametrize(
    "text",
    [
        "memory /a b/é\nvisitor true\nwindow_frames 7\n",
        '\ufeffmemory "/a b/é"\r\nvisitor\r\nwindow_frames\t7\r\n',
        "// mine\n# too\n\n  memory = /a b/é  // here\nvisitor ON\nwindow_frames 7 # few",
    ],
)
def test_ini_files_as_people_save_them(tmp_path, text):
    (tmp_path / "a.ini").write_bytes(text.encode())
    settings = ClassifierSettings().with_texts(read_ini(tmp_path / "a.ini"))
    assert settings == ClassifierSettings(Path("/a b/é"), visitor=True, window_frames=7)


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        ({"windw_frames": "3"}, "did you mean 'window_frames'"),
        ({"window_frames": "many"}, "whole number"),
        ({"window_frames": "0"}, "from 1 to 100"),
        ({"platform": "../x"}, "one word"),
    ],
)
def test_bad_options_name_the_cause(texts, cause):
    with pytest.raises(UserError, match=cause):
        ClassifierSettings().with_texts(texts)


def test_conf_is_what_the_settings_generate(pytestconfig):
    conf = pytestconfig.rootpath / "conf"
    stored = {p.relative_to(conf): p.read_text() for p in conf.rglob("*") if p.is_file()}
    assert stored == manifests.generated_files(), "run `pixi run conf`"


@pytest.mark.parametrize("platform", applications.platforms())
def test_applications_connect_ports_that_exist(platform):
    application = applications.read(applications.platform_file(platform))
    own = {spec.name: {"rpc", *(port.name for port in spec.ports)} for spec in all_specs()}
    for port in sum(application.connections, ()):
        module, _, name = port[1:].partition("/")
        if module in own:
            assert module in application.executables
            assert name in own[module]


def test_algorithms_load_without_yarp_and_modules_without_pytorch():
    root = Path(icub_objects.__file__).parent
    names = {".".join(p.relative_to(root.parent).with_suffix("").parts) for p in root.rglob("*.py")}
    wired = {
        name for name in names if name.endswith(".module") or name.split(".")[1] in ("ports", "cli")
    }
    for group, banned in ((names - wired, ["yarp"]), (wired, ["torch", "sklearn", "open3d"])):
        code = f"import sys; sys.modules.update(dict.fromkeys({banned})); import {','.join(group)}"
        subprocess.run([sys.executable, "-c", code], check=True)
