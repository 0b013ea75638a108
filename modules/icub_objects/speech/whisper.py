"""Whisper on short utterances: the likeliest transcripts, and the likelihood of any other."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from icub_objects.errors import UserError
from icub_objects.networks.runtime import Network
from icub_objects.speech.utterances import RATE_HZ

_HOP, _WINDOW = 160, 400
_SHORTEST_S = 8.0  # Whisper was trained on 30 s, and starts to stammer on much less than this
_TAIL_S = 2.0
_BEAMS = 4
_BEAM_REACH = 6.0  # nats behind the best, beyond which a beam is dropped
_MOST_TOKENS = 28
_MOST_AT_ONCE, _MOST_NODES = 64, 500


class Whisper:
    def __init__(self, folder: Path, language: str) -> None:
        self.encoder, self.decoder = (Network(folder / f"{n}.onnx") for n in ("encoder", "decoder"))
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.token_vectors = np.load(folder / "tokens.npy", mmap_mode="r")
        self.position_vectors = np.load(folder / "positions.npy")
        self._bands = np.load(folder / "bands.npy")
        names = (
            "startofprev",
            "startoftranscript",
            language,
            "transcribe",
            "notimestamps",
            "endoftext",
        )
        self._previous, *self._start, self.end = (
            self.tokenizer.token_to_id(f"<|{name}|>") for name in names
        )
        if None in self._start:
            raise UserError(f"the speech model does not know the language {language!r}")

    def tokens(self, text: str) -> list[int]:
        return self.tokenizer.encode(f" {text}", add_special_tokens=False).ids

    def listen(self, samples: np.ndarray, context: str) -> "Hearing":
        """Take mono float32 samples at RATE_HZ, 28 s at most.

        `context` is taken as said just before, and suggests spellings.
        """
        seconds = max(_SHORTEST_S, len(samples) / RATE_HZ + _TAIL_S)
        steps = int(seconds * RATE_HZ / _HOP) // 2 * 2
        padded = np.zeros(steps * _HOP + _WINDOW, np.float32)
        padded[_WINDOW // 2 :][: len(samples)] = samples * (0.5 / (np.abs(samples).max() + 1e-6))
        windows = np.lib.stride_tricks.sliding_window_view(padded, _WINDOW)[::_HOP][:steps]
        power = np.abs(np.fft.rfft(windows * np.hanning(_WINDOW + 1)[:-1])) ** 2
        levels = np.log10(np.maximum(power @ self._bands, 1e-10))
        spectrogram = (np.maximum(levels, levels.max() - 8) + 4) / 4
        heard = self.encoder(np.ascontiguousarray(spectrogram.T, np.float32))
        prompt = [self._previous, *self.tokens(context)] if context else []
        return Hearing(self, heard, (*prompt, *self._start))


class Hearing:
    """One utterance. Transcripts form a tree of tokens, so a shared start is decoded only once."""

    def __init__(self, whisper: Whisper, heard: list[np.ndarray], prompt: tuple[int, ...]) -> None:
        self._whisper, self._heard = whisper, heard
        self._past = [part[:, :0] if i % 2 else part[..., :0] for i, part in enumerate(heard)]
        self._ancestry: dict[tuple[int, ...], list[int]] = {(): []}
        self._next: dict[tuple[int, ...], np.ndarray] = {}
        self._root = prompt

    def _grow(self, paths: Sequence[tuple[int, ...]]) -> None:
        """Make `_next`, the log probabilities of the following token, known along each path."""
        for node in (new := self._unknown(paths)):
            self._ancestry[node] = [*self._ancestry[node[:-1]], len(self._ancestry) - 1]
        if not new:
            return
        mask = np.full((len(new), len(self._ancestry) - 1), -1e9, np.float32)
        for row, node in enumerate(new):
            mask[row, self._ancestry[node]] = 0
        whisper = self._whisper
        embedded = whisper.token_vectors[[node[-1] for node in new]]
        embedded = embedded + whisper.position_vectors[[len(node) - 1 for node in new]]
        following, *self._past = whisper.decoder(embedded, mask, *self._heard, *self._past)
        self._next.update(zip(new, following, strict=True))

    def transcripts(self) -> list[str]:
        """The likeliest ones, by beam search."""
        whisper, finished = self._whisper, []
        beams = [(0.0, self._root)]
        for _ in range(_MOST_TOKENS):
            self._grow([path for _, path in beams])
            grown = []
            for score, path in beams:
                following = self._next[path][: whisper.end + 1]  # special tokens come after it
                for token in np.argpartition(following, -_BEAMS)[-_BEAMS:].tolist():
                    entry = (score + float(following[token]), (*path, token))
                    if token == whisper.end:
                        finished.append(entry)
                    elif self._stammers(entry[1]):
                        finished.append((entry[0], path))
                    else:
                        grown.append(entry)
            least = max(score for score, _ in finished + grown) - _BEAM_REACH
            beams = [beam for beam in sorted(grown, reverse=True)[:_BEAMS] if beam[0] > least]
            if not beams:
                break
        ranked = sorted(finished + beams, reverse=True)[: 2 * _BEAMS]
        return [whisper.tokenizer.decode(path[len(self._root) :]).strip() for _, path in ranked]

    def _stammers(self, path: tuple[int, ...]) -> bool:
        """Whether the newest token starts the transcript all over again."""
        pieces = [self._whisper.tokenizer.decode([t]).lower() for t in path[len(self._root) :]]
        return len(pieces) > 1 and pieces[-1] == pieces[0] and len(pieces[0].strip()) > 1

    def likelihoods(self, texts: Sequence[str], least: float = -np.inf) -> list[float]:
        """The log probability that each text is all that was said, however it is punctuated.

        A text that has fallen below `least` within the tokens decoded so far gets -inf.
        """
        paths = [(*self._root, *self._whisper.tokens(text)) for text in texts]
        hopeful = dict.fromkeys(path for path in paths if self._so_far(path) > least)
        # With many names known, most are ruled out by their first tokens, and a token takes 200 kB.
        while len(self._unknown(hopeful)) > _MOST_AT_ONCE:
            firsts = dict.fromkeys(
                self._unknown([path])[0] for path in hopeful if path not in self._next
            )
            self._grow(sorted(firsts, key=self._so_far, reverse=True)[:_MOST_AT_ONCE])
            hopeful = dict.fromkeys(path for path in hopeful if self._so_far(path) > least)
            if len(self._next) > _MOST_NODES:
                hopeful = dict.fromkeys(sorted(hopeful, key=self._so_far, reverse=True)[:_BEAMS])
                break
        self._grow(list(hopeful))
        endings = [self._whisper.end, *map(self._whisper.tokenizer.token_to_id, ".!?")]
        return [
            self._so_far(p) + np.logaddexp.reduce(self._next[p][endings])
            if p in hopeful
            else -np.inf
            for p in paths
        ]

    def _unknown(self, paths: Iterable[tuple[int, ...]]) -> list[tuple[int, ...]]:
        """The nodes along these paths that are still to be decoded, each after its ancestors."""
        nodes = (path[:length] for path in paths for length in range(1, len(path) + 1))
        return list(dict.fromkeys(node for node in nodes if node not in self._next))

    def _so_far(self, path: tuple[int, ...]) -> float:
        steps = (i for i in range(len(self._root), len(path)) if path[:i] in self._next)
        return sum(float(self._next[path[:i]][path[i]]) for i in steps)
