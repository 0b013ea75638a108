import json

import numpy as np
import pytest
import soundfile
import soxr

from icub_objects.formats.sound import read_sound
from icub_objects.speech import voice
from icub_objects.speech.recogniser import Recogniser
from icub_objects.speech.settings import ListenerSettings
from icub_objects.speech.utterances import Cutter
from icub_objects.teaching.language import Intent
from tests.builders import cli, refusal

SENTENCES = {
    "This is a red mug.": Intent("teach", "red mug"),
    "This is a bell.": Intent("teach", "bell"),
    "Forget the cup.": Intent("forget", "Cup"),
    "What am I holding?": Intent("what"),
    "We usually have lunch at noon.": Intent(),
}


@pytest.fixture(scope="module")
def spoken():
    return dict(zip(SENTENCES, voice.synthesise(list(SENTENCES), voice.VOICES["en"]), strict=True))


@pytest.fixture(scope="module")
def recogniser():
    return Recogniser(ListenerSettings())


@pytest.mark.parametrize("sentence", SENTENCES)
def test_commands_are_understood_and_a_similar_name_stays_new(recogniser, spoken, sentence):
    assert (
        recogniser.hear_recording(*spoken[sentence], ["Cup", "ball"]).intent == SENTENCES[sentence]
    )


@pytest.mark.parametrize(
    ("rate_hz", "channels", "packet"), [(8000, 1, 7), (44100, 2, 11250), (48000, 6, 10**6)]
)
def test_utterances_are_found_at_any_rate_and_packet_size(spoken, rate_hz, channels, packet):
    samples, rate = spoken["This is a red mug."]
    once = np.pad(soxr.resample(samples, rate, rate_hz), ((rate_hz // 2, rate_hz), (0, 0)))
    stream, cutter = np.tile(once, (2, channels)), Cutter()
    packets = (stream[i : i + packet] for i in range(0, len(stream), packet))
    found = [utterance for part in packets for utterance in cutter.feed(part, rate_hz, 0.35)]
    assert [0 < len(utterance) / 16_000 - len(samples) / rate < 0.9 for utterance in found] == [
        True
    ] * 2


def test_real_words_are_matched_by_sound(data, recogniser):
    folder = data / "speech" / "fruit-words"
    fruit = sorted(path.name for path in folder.iterdir())
    limes = [read_sound(path) for path in sorted((folder / "lime").iterdir())]
    assert [recogniser.hear_recording(*clip, fruit).intent.name for clip in limes].count(
        "lime"
    ) >= 7
    fruit.remove("lime")
    assert {recogniser.hear_recording(*clip, fruit).intent.name for clip in limes}.isdisjoint(fruit)


def test_noise_and_other_talk_mean_nothing(data, recogniser):
    paths = [*(data / "speech" / "noise").iterdir(), *(data / "speech" / "off-topic").iterdir()]
    assert {recogniser.hear_recording(*read_sound(path), ["mug"]).intent for path in paths} == {
        Intent()
    }


def test_hear(spoken, tmp_path):
    soundfile.write(tmp_path / "a.wav", *spoken["Forget the cup."], "PCM_24")
    soundfile.write(tmp_path / "empty.wav", np.zeros(0), 16_000)
    printed = cli("hear", tmp_path / "a.wav", tmp_path / "empty.wav", "--known", "ball, cup").stdout
    lines = list(map(json.loads, printed.splitlines()))
    assert [(line["intent"], line["name"]) for line in lines] == [("forget", "cup"), ("none", "")]
    (tmp_path / "b.wav").write_text("no sound")
    assert "b.wav cannot be read as sound" in refusal("hear", tmp_path / "b.wav")
