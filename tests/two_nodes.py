"""Runs the stage with its networks behind yarprun in another namespace, and prints the outcome."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import yarp

from icub_objects.ports import applications, network
from icub_objects.ports.channels import ask, start_network
from icub_objects.ports.launcher import Launch
from tests.rig import Rig, until


def main(folder):
    (folder / "yarp.conf").write_text("10.9.0.1 10000 yarp\n")
    os.environ.update(YARP_CONFIG_HOME=str(folder), YARP_IP="10.9.0.1")
    with Rig() as rig:

        def background(*command, **options):
            process = subprocess.Popen(command, stdin=-3, stdout=-3, **options)
            rig.callback(process.kill)
            return process

        far = background("unshare", "--net", "sleep", "200").pid
        until(lambda: os.readlink(f"/proc/{far}/ns/net") != os.readlink("/proc/self/ns/net"))
        there = [shutil.which("nsenter"), f"--net=/proc/{far}/ns/net"]
        subprocess.check_call(f"ip link add near type veth peer name far netns {far}".split())
        for prefix, end, number in (([], "near", 1), (there, "far", 2)):
            for words in (
                f"addr add 10.9.0.{number}/24 dev {end}",
                f"link set {end} up",
                "link set lo up",
            ):
                subprocess.check_call([*prefix, "ip", *words.split()])
        background("yarpserver", "--read", "--ip", "10.9.0.1", "--socket", "10000")
        until(network.name_server_answers)
        start_network()
        bare = {
            key: os.environ[key] for key in ("YARP_CONFIG_HOME", "XDG_CACHE_HOME", "YARP_DATA_HOME")
        }
        bare |= {"YARP_IP": "10.9.0.2", "PATH": str(Path(sys.executable).parent)}
        background(*there, shutil.which("yarprun"), "--server", "/far", env=bare)
        until(lambda: yarp.Network.exists("/far"))

        edited = shutil.copytree(applications.folder(), folder / "edited")
        for path in edited.glob("*.xml"):
            path.write_text(
                path.read_text().replace('"network_node">localhost', '"network_node">far')
            )
        applications.folder = lambda: edited
        with Launch("stage", folder, {"rlsClassifier": {"memory": folder / "m"}}, False) as launch:
            launch.wait_for_answers(60)
            ask("/stageCamera/rpc", "show", "mug")
            ask("/objectTeacher/rpc", "teach", "mug", timeout_s=40)
            host = yarp.Network.queryName("/featureExtractor/rpc").getHost()
            answer = ask("/objectTeacher/rpc", "what")[0]
        print(host, answer)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
