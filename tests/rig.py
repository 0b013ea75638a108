"""Real module processes and ports for a test."""

import subprocess
import time
from contextlib import ExitStack

import yarp

from icub_objects.ports import applications
from icub_objects.ports.channels import Stream, ask, is_there, overhearing
from icub_objects.ports.spec import all_specs


def until(condition, limit_s=30):
    """Wait for a true value, and return it."""
    deadline = time.monotonic() + limit_s
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return value


def status(module):
    return dict(ask(f"/{module}/rpc", "status"))


def show(thing):
    ask("/stageCamera/rpc", "show", thing)
    until(lambda: status("stageCamera")["showing"] == thing)


class Rig(ExitStack):
    def launch(self, *command, **options):
        process = subprocess.Popen(list(map(str, command)), stdin=subprocess.DEVNULL, **options)
        self.callback(_end, process)
        return process

    def spawn(self, *command, port, **options):
        return _opened(self.launch(*command, **options), port)

    def start(self, module, *options):
        return self.spawn(module, *options, port=f"/{module}/rpc")

    def start_all(self, modules, platform="stage", **options):
        """Start modules side by side, each with its options, and connect them."""
        processes = {name: self.launch(name, *words, **options) for name, words in modules.items()}
        for name, process in processes.items():
            _opened(process, f"/{name}/rpc")
        if platform:
            self.connect("/", platform)
        return processes

    def connect(self, module, platform="icub"):
        """Make the application's connections between a module and the ports that exist."""
        for link in applications.read(applications.platform_file(platform)).connections:
            if any(module in port for port in link) and all(map(is_there, link)):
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


def _opened(process, port):
    until(lambda: process.poll() is not None or is_there(port), 60)
    assert process.poll() is None
    return process


def every_module(memory):
    """Each module's name, with the options that let it start here."""
    needed = {"stereoDepth": ["--head", "icub-sim"], "rlsClassifier": ["--memory", memory]}
    return {spec.name: needed.get(spec.name, []) for spec in all_specs()}


def _end(process):
    process.terminate()
    try:
        process.wait(10)
    finally:
        process.kill()
