"""Understanding commands: synthetic and real speech, and the time beside plain Whisper."""

import time
from pathlib import Path

import cyclopts
import numpy as np

from benchmarks import clips, commands
from icub_objects.formats.sound import read_sound
from icub_objects.speech.recogniser import Recogniser
from icub_objects.speech.settings import ListenerSettings
from icub_objects.speech.utterances import RATE_HZ
from icub_objects.teaching.language import sound_key

app = cyclopts.App(help=__doc__)


@app.command
def synthetic(data: Path = clips.DATA) -> None:
    """Print the share of 300 commands, in noise at 10 dB, with intent and names right."""
    recogniser, rows = Recogniser(ListenerSettings()), []
    voices = (*commands.TUNING_VOICES, commands.HELD_BACK_VOICE)
    for seed, names in enumerate((commands.TUNING_NAMES, commands.HELD_BACK_NAMES), 100):
        for command in commands.commands(150, voices, names, data / "speech" / "noise", seed):
            heard = recogniser.hear_recording(command.samples, RATE_HZ, command.known)
            right = list(map(sound_key, heard.intent)) == list(map(sound_key, command.intent))
            spoken = [name for name in command.intent[1:] if name]
            new = [name for name in spoken if name not in command.known]
            listed = all(name.split()[-1] in recogniser.language.things for name in new)
            groups = {"all", command.voice, "held-back names" if seed > 100 else "tuning names"}
            groups.add(
                f"a new name, {'listed' if listed else 'unlisted'}" if new else "no new name"
            )
            rows.append((right, groups))
            if not right:
                print(f"  {command.sentence!r} gave {tuple(heard.intent)}")
    for group in sorted(set().union(*(groups for _, groups in rows))):
        results = [right for right, groups in rows if group in groups]
        print(f"{group:26}{np.mean(results):7.1%} of {len(results)}")


@app.command
def real(data: Path = clips.DATA) -> None:
    """Print the results on single words, with each word known and left out, and on other sound."""
    hear, folder = Recogniser(ListenerSettings()).hear_recording, data / "speech"
    right, confused = {"tuning half": [], "held-back half": []}, []
    for words in (folder / "fruit-words", folder / "speech-commands"):
        known = sorted({path.name for path in words.iterdir()} - {"yes", "no", "stop"})
        for index, path in enumerate(sorted(words.glob("*/*.wav"))):
            word, sound = path.parent.name, read_sound(path)
            kind, name, _ = hear(*sound, known).intent
            right["held-back half" if index % 2 else "tuning half"].append(word in (kind, name))
            if word in known:
                others = [name for name in known if name != word]
                confused.append(hear(*sound, others).intent.name in others)
    for title, results in (right | {"all": np.concatenate(list(right.values()))}).items():
        print(f"right, {title:19}{np.mean(results):7.1%} of {len(results)}")
    print(f"{'left out, taken as known':26}{np.mean(confused):7.1%} of {len(confused)}")
    for name in ("off-topic", "noise"):
        kinds = [hear(*read_sound(path), []).intent.kind for path in (folder / name).iterdir()]
        print(f"{name}: {kinds.count('none')} of {len(kinds)} give none")


@app.command
def speed(data: Path = clips.DATA) -> None:
    """Print the median time for an utterance on one thread, beside whisper-base in transformers."""
    import torch
    import transformers

    torch.set_num_threads(1)
    transformers.logging.set_verbosity_error()
    recogniser, model = Recogniser(ListenerSettings()), ListenerSettings.model
    processor = transformers.WhisperProcessor.from_pretrained(model)
    whisper = transformers.WhisperForConditionalGeneration.from_pretrained(model)
    noise, times = data / "speech" / "noise", []
    for command in commands.commands(
        12, commands.TUNING_VOICES, commands.HELD_BACK_NAMES, noise, 7
    ):
        marks = [time.perf_counter()]
        recogniser.hear_recording(command.samples, RATE_HZ, command.known)
        marks.append(time.perf_counter())
        features = processor(command.samples[:, 0], sampling_rate=RATE_HZ, return_tensors="pt")
        whisper.generate(**features, language="en")
        times.append(np.diff([*marks, time.perf_counter()]))
    ours, theirs = np.median(times, 0)
    print(f"ours {ours:.2f} s, transformers {theirs:.2f} s: {theirs / ours:.1f} times as fast")


if __name__ == "__main__":
    app()
