"""The command line. Commands are imported when they are called, so that `--help` is quick."""

import signal
import sys

import cyclopts

from icub_objects.errors import UserError
from icub_objects.ports.spec import use_one_thread

_COMMANDS = {
    "demo": ("demo:demo", "Teach and ask with no hardware, and print the exchange."),
    "run": ("live:run", "Start a platform's application, and take typed commands."),
    "say": ("live:say", "Type a sentence to the running teacher."),
    "sim": ("sim:app", "Set a table and show objects in iCub_SIM."),
    "doctor": ("doctor:doctor", "Check the set-up, and say how to mend it."),
    "segment": ("files:segment", "Find the shown object's box in each frame of a clip."),
    "teach": ("files:teach", "Learn from pictures or from a clip."),
    "recognize": ("files:recognize", "Name pictures, or the object in a clip."),
    "discover": ("discover:discover", "Find unknown objects in point clouds."),
    "train": ("discover:train", "Train the discoverer."),
    "datasheet": ("datasheet:datasheet", "Measure how many objects can be learned."),
    "hear": ("hear:hear", "Understand recorded commands."),
    "memory": ("memory:app", "List, rename, forget, export and import what was learned."),
}

app = cyclopts.App(
    name="icub-objects",
    help="Teach an iCub objects by showing them.",
    help_format="plaintext",  # a Markdown parser takes long to load
    default_parameter=cyclopts.Parameter(negative=()),
)
for _name, (_target, _help) in _COMMANDS.items():
    app.command(f"icub_objects.cli.{_target}", name=_name, help=_help)


def main() -> None:
    use_one_thread()
    for number in (signal.SIGTERM, signal.SIGHUP):  # clean up as on Ctrl-C
        signal.signal(number, signal.default_int_handler)
    try:
        app(exit_on_error=False, print_error=False)
    except (UserError, OSError, cyclopts.CycloptsError) as error:
        sys.exit("icub-objects: " + " ".join(str(error).split("\n")))
