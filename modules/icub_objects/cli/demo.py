"""The whole job with no hardware: the real modules, started by yarpmanager."""

import os
from pathlib import Path

from icub_objects.cli.shared import Model
from icub_objects.errors import UserError
from icub_objects.ports.spec import require_yarp


def demo(
    *,
    clip: list[str] | None = None,
    out: Path = Path("demo-output"),
    keep: bool = False,
    model: Model | None = None,
) -> None:
    """Teach a few objects by voice, ask about them, and save a video of it.

    Args:
        clip: NAME=PATH of real footage, taught from its first half and asked about on its second.
            Repeat the option for each object. Without it, objects are rendered.
        out: Folder for demo.mp4.
        keep: Leave the application running for typed commands, until Ctrl-C.
    """
    import tempfile

    from icub_objects.cli import session
    from icub_objects.formats.clips import Clip
    from icub_objects.memory.names import clean_name

    clips = []
    for entry in clip or []:
        name, _, path = entry.partition("=")
        if not path:
            raise UserError(f"--clip takes NAME=PATH, such as mug=mug.mp4, not {entry!r}")
        clips.append((clean_name(name), Clip(Path(path).expanduser())))
    require_yarp()
    from icub_objects.cli.sentences import record

    # First, because the voice may have to be downloaded, and the demo's network has no way out.
    recordings = record([name for name, _ in clips])
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="icub-objects-") as home:
        os.environ["YARP_DATA_HOME"] = home  # the memory goes there, and no user's ini is read
        options: dict = {}
        if model:
            options["featureExtractor"] = {"model": session.name_or_path(model)}
        platform, window = "replay" if clips else "stage", keep and session.has_display()
        print("Starting the modules through yarpmanager...", flush=True)
        with session.application(
            platform, options, private=True, window=window, announce=keep
        ) as app:
            from icub_objects.cli.script import perform

            app.wait_for_answers()
            perform(app, clips, recordings, Path(home), out / "demo.mp4")
            if keep:
                session.converse(app)
