import psutil

from icub_objects.speech import voice
from tests.rig import until


def test_a_long_list_is_spoken_in_little_memory(tmp_path, monkeypatch):
    sound = tmp_path / "sound.raw"
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(sound))
    with voice.loudspeaker(voice.VOICES["en"]) as speak:
        speak("I see " + "a yellow banana, " * 40 + "and a mug.")
        until(lambda: sound.exists() and any(sound.read_bytes()))
        (piper,) = [p for p in psutil.Process().children() if "piper" in p.cmdline()]
        assert piper.memory_info().rss < 500e6  # in one breath, it takes over 1 GB
