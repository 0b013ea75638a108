"""Real module processes and ports for a test."""

import subprocess
import time
from contextlib import ExitStack

import yarp

from icub_objects.ports import applications
from icub_objects.ports.channels import Stream, overhearing


def until(condition, limit_s=30):
    """Wait for a true value, and return it."""
    deadline = time.monotonic() + limit_s
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return value


class Rig(ExitStack):
    def spawn(self, *command, port):
        process = subprocess.Popen(list(map(str, command)), stdin=subprocess.DEVNULL)
        self.callback(_end, process)
        until(lambda: process.poll() is not None or yarp.Network.exists(port), 60)
        assert process.poll() is None
        return process

    def start(self, module, *options):
        return self.spawn(module, *options, port=f"/{module}/rpc")

    def connect(self, module, platform="icub"):
        """Make the application's connections between a module and the ports that exist."""
        for link in applications.read(applications.platform_file(platform)).connections:
            if any(module in port for port in link) and all(map(yarp.Network.exists, link)):
                until(lambda link=link: yarp.Network.connect(*link))

    def writer(self, target, kind):
        stream = Stream("...", kind, lossless=True)
        self.callback(stream.close)
        assert yarp.Network.connect(stream.port.getName(), target)
        return stream

    def record(self, port, kind):
        """A list that fills with the port's (value, sequence number) pairs."""
        heard = []
        self.enter_context(overhearing(port, kind, lambda v, s: heard.append((v, s.getCount()))))
        return heard


def _end(process):
    process.terminate()
    try:
        process.wait(10)
    finally:
        process.kill()
