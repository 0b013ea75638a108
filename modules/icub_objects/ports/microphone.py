"""A recording in place of the microphone, through YARP's own file device and recorder."""

import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import soundfile
import yarp

from icub_objects.errors import UserError

LEAD_S = 0.2
_DEVICE_PERIOD_S = 0.01


@contextmanager
def playing(samples: np.ndarray, rate_hz: int, scratch: Path) -> Iterator[None]:
    """Play (frames, channels) on /microphone/audio:o in real time, after LEAD_S of silence."""
    silence = int(LEAD_S * rate_hz), 15 * rate_hz  # the device starts again at the file's end
    soundfile.write(
        scratch / "microphone.wav", np.pad(samples, (silence, (0, 0))), rate_hz, "PCM_16"
    )
    # Its buffer is laid out before the file is read, so it has to be told the format as well.
    layout = f"[AUDIO_BASE]\nrate {rate_hz}\nchannels {samples.shape[1]}\nsamples {5 * rate_hz}\n"
    (scratch / "microphone.ini").write_text(layout)
    options = {
        "from": "microphone.ini",
        "device": "deviceBundler",
        "wrapper_device": "audioRecorder_nws_yarp",
        "attached_device": "audioFromFileDevice",
        "start": "true",
        "send_sound_on_stop": "false",  # by default it sends nothing until it is stopped
        "name": "/microphone",
        "file_name": "microphone.wav",
        "driver_frame_size": round(rate_hz * _DEVICE_PERIOD_S),
        "min_samples_over_network": rate_hz // 50,
        "max_samples_over_network": rate_hz // 20,
    }
    command = [
        "yarpdev",
        *(word for key, value in options.items() for word in (f"--{key}", str(value))),
    ]
    quiet = subprocess.DEVNULL
    device = subprocess.Popen(command, cwd=scratch, stdin=quiet, stdout=quiet, stderr=quiet)
    try:
        deadline = time.monotonic() + 20
        while not yarp.Network.exists("/microphone/quit"):  # opened as the recording starts
            if device.poll() is not None or time.monotonic() > deadline:
                raise UserError("yarpdev could not play a sound file as the microphone")
            time.sleep(0.02)
        yield
    finally:
        device.kill()  # it takes seconds to end by itself
        device.wait()
        for port in ("audio:o", "status:o", "rpc", "quit"):
            yarp.Network.unregisterName(f"/microphone/{port}")
