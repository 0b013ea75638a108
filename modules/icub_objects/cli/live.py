"""Commands for a live application."""

import sys
from contextlib import nullcontext, suppress
from pathlib import Path

from icub_objects.cli.shared import Model
from icub_objects.errors import UserError
from icub_objects.ports.spec import quiet_yarp, require_yarp

_SELF_CONTAINED = ("webcam", "stage", "replay")


def run(
    platform: str,
    /,
    *,
    memory: Path | None = None,
    visitor: bool = False,
    clip: Path | None = None,
    language: str | None = None,
    model: Model | None = None,
) -> None:
    """Start an application through yarpmanager, take typed commands, and stop it on Ctrl-C.

    Args:
        platform: webcam, stage, replay, icub-sim, gazebo, icub, icub-sfm or icub-realsense.
        memory: The memory's folder, instead of the platform's own in your YARP context.
        visitor: At the end, throw away all changes to the memory.
        clip: The recording that the replay platform plays.
        language: en, it, or the path of a phrase file.
    """
    from icub_objects.cli import session
    from icub_objects.ports import applications, network

    applications.platform_file(platform)
    if (platform == "replay") != (clip is not None):
        raise UserError("the replay platform needs --clip, and no other takes it")
    if platform == "webcam" and not any(Path("/dev").glob("video*")):
        raise UserError("no webcam was found (/dev/video*); `run stage` needs none")
    require_yarp()
    if network.join_announced():
        raise UserError("an application is already running; stop it first")
    private = not network.name_server_answers()
    if private and platform not in _SELF_CONTAINED:
        raise UserError(
            f"{platform} needs the robot's YARP name server, and `yarp where` finds none"
        )
    given: dict[str, dict[str, object]] = {
        "rlsClassifier": {"memory": memory, "visitor": visitor},
        "replayCamera": {"clip": clip},
        "objectTeacher": {"language": session.name_or_path(language)},
        "speechListener": {"language": session.name_or_path(language)},
        "featureExtractor": {"model": session.name_or_path(model)},
    }
    options = {name: {k: v for k, v in values.items() if v} for name, values in given.items()}
    speaks_itself = "iSpeak" in applications.read(applications.platform_file(platform)).executables
    if not speaks_itself:
        from icub_objects.speech import voice

        if voice.installed():
            with suppress(UserError):  # now, since a private network has no way out
                voice.fetch(voice.VOICES["it" if language == "it" else "en"])
    window = session.has_display()
    with session.application(
        platform, options, private=private, window=window, announce=True
    ) as app:
        app.wait_for_modules()
        try:
            app.wait_for_answers(limit_s=10)
        except UserError as error:
            print(f"{error}; `icub-objects doctor` says why.")
        if platform == "stage":
            print('"stage show mug" brings in a mug, and "stage table mug ball can" sets a table.')
        with nullcontext() if speaks_itself else session.speaking_aloud():
            session.converse(app)


def say(*sentence: str) -> None:
    """Type to the running teacher, such as "this is a red mug", and print its reply."""
    from icub_objects.cli import session
    from icub_objects.ports import network

    network.join_announced()
    quiet_yarp()
    from icub_objects.ports.channels import ask, start_network

    start_network()
    try:
        with session.printing_speech() as was_printed:
            if session.exchange(("say", " ".join(sentence)), was_printed) is None:
                sys.exit(1)
    except KeyboardInterrupt:
        with suppress(UserError):
            print(ask(session.TEACHER, "cancel")[-1])
        raise
