import os
import subprocess
import sys

from icub_objects.ports import applications


def test_cmake_installs_what_yarp_and_the_command_line_find(name_server, pytestconfig, tmp_path):
    def run(*command, **options):
        return subprocess.check_output(command, text=True, cwd=tmp_path, timeout=120, **options)

    prefix = tmp_path / "prefix"
    run(
        "cmake", "-S", pytestconfig.rootpath, "-B", "build", f"-DPython_EXECUTABLE={sys.executable}"
    )
    run("cmake", "--build", "build")
    run("cmake", "--install", "build", "--prefix", prefix)
    assert "pytest" in run("ctest", "--test-dir", "build", "--show-only")

    data = prefix / "share" / "icub-objects"
    (packages,) = prefix.glob("lib/python*/site-packages")
    environment = os.environ | {"YARP_DATA_DIRS": str(data), "PYTHONPATH": str(packages)}
    assert (packages / "icub_objects" / "motion" / "segmenter.onnx").exists()
    assert "--box_share" in run(prefix / "bin" / "motionSegmenter", "--help", env=environment)
    where = "from icub_objects.ports.paths import data_folder; print(data_folder())"
    assert run(sys.executable, "-c", where, env=environment).strip() == str(data)
    assert "icub-objects" in run("yarp-config", "context", "--list", env=environment)

    folders = "--apppath", data / "applications", "--modpath", data / "modules"
    listed = run(
        "yarpmanager-console", *folders, input="list app\nlist mod\nexit\n", env=environment
    )
    for name in ("rlsClassifier", *(f"icub-objects-{p}" for p in applications.platforms())):
        assert name in listed
