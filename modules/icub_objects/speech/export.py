"""Downloading a Whisper model and exporting it for short utterances; run by `networks.cache`."""

import logging
import shutil
from pathlib import Path
from typing import Any

import numpy as np
import torch
from huggingface_hub import snapshot_download
from torch.export import Dim
from torch.nn import functional
from transformers import WhisperFeatureExtractor, WhisperForConditionalGeneration

from icub_objects.networks.cache import exporter_main
from icub_objects.networks.export import export, quantise


class Encoder(torch.nn.Module):
    """Maps a (bands, 2n) spectrogram to each decoder layer's keys and values over n steps.

    Whisper's own encoder insists on 30 s, of which a command fills a tenth.
    """

    def __init__(self, whisper: Any) -> None:
        super().__init__()
        self.net = whisper.model.encoder
        self.readers = torch.nn.ModuleList(
            layer.encoder_attn for layer in whisper.model.decoder.layers
        )

    def forward(self, spectrogram: torch.Tensor) -> list[torch.Tensor]:
        net = self.net
        x = functional.gelu(net.conv2(functional.gelu(net.conv1(spectrogram[None]))))[0].T
        x = x + net.embed_positions(torch.arange(x.shape[0]))
        for layer in net.layers:
            normed = layer.self_attn_layer_norm(x)
            x = x + _attend(layer.self_attn, normed, *_keys_values(layer.self_attn, normed))
            x = _feed_forward(layer, x)
        x = net.layer_norm(x)
        return [part for reader in self.readers for part in _keys_values(reader, x)]


class Decoder(torch.nn.Module):
    """Adds tokens to a tree of transcripts. `mask` shows each one its ancestors and itself."""

    def __init__(self, whisper: Any) -> None:
        super().__init__()
        self.net = whisper.model.decoder
        self.vocabulary = whisper.proj_out

    def forward(
        self,
        embedded: torch.Tensor,
        mask: torch.Tensor,
        heard: list[torch.Tensor],
        past: list[torch.Tensor],
    ) -> list[torch.Tensor]:
        x, present = embedded, []
        for i, layer in enumerate(self.net.layers):
            normed = layer.self_attn_layer_norm(x)
            keys, values = _keys_values(layer.self_attn, normed)
            present += [torch.cat([past[2 * i], keys], 2), torch.cat([past[2 * i + 1], values], 1)]
            x = x + _attend(layer.self_attn, normed, present[-2], present[-1], mask)
            normed = layer.encoder_attn_layer_norm(x)
            x = x + _attend(layer.encoder_attn, normed, heard[2 * i], heard[2 * i + 1])
            x = _feed_forward(layer, x)
        return [self.vocabulary(self.net.layer_norm(x)).log_softmax(1), *present]


def _heads(attention: Any, x: torch.Tensor) -> torch.Tensor:
    return x.unflatten(1, (attention.num_heads, -1)).transpose(0, 1)


def _keys_values(attention: Any, x: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """(heads, size, steps) and (heads, steps, size), ready to multiply."""
    return _heads(attention, attention.k_proj(x)).mT, _heads(attention, attention.v_proj(x))


def _attend(
    attention: Any,
    x: torch.Tensor,
    keys: torch.Tensor,
    values: torch.Tensor,
    mask: torch.Tensor | None = None,
) -> torch.Tensor:
    scores = _heads(attention, attention.q_proj(x) * attention.head_dim**-0.5) @ keys
    weights = (scores if mask is None else scores + mask).softmax(2)
    return attention.out_proj((weights @ values).transpose(0, 1).flatten(1))


def _feed_forward(layer: Any, x: torch.Tensor) -> torch.Tensor:
    return x + layer.fc2(functional.gelu(layer.fc1(layer.final_layer_norm(x))))


def main(folder: Path, model: str) -> None:
    logging.getLogger().setLevel(logging.ERROR)
    if not Path(model).is_dir():
        model = snapshot_download(model, allow_patterns=["*.json", "model.safetensors"])
    whisper = WhisperForConditionalGeneration.from_pretrained(model, dtype=torch.float32).eval()
    bands = WhisperFeatureExtractor.from_pretrained(model).mel_filters
    shutil.copyfile(Path(model) / "tokenizer.json", folder / "tokenizer.json")
    decoder = whisper.model.decoder
    np.save(folder / "bands.npy", bands.astype(np.float32))
    # Apart from the network, so that only the rows in use are ever paged in.
    np.save(folder / "tokens.npy", decoder.embed_tokens.weight.detach().half().numpy())
    np.save(folder / "positions.npy", decoder.embed_positions.weight.detach().numpy())

    spectrogram, free = torch.zeros(bands.shape[1], 40), Dim.DYNAMIC
    export(Encoder(whisper), (spectrogram,), folder / "encoder.onnx", dynamic_shapes=({1: free},))
    with torch.no_grad():
        heard, past = Encoder(whisper)(spectrogram), Encoder(whisper)(spectrogram[:, :14])
    inputs = (torch.zeros(3, whisper.config.d_model), torch.zeros(3, 10), heard, past)
    pairs = [{2: free}, {1: free}] * len(decoder.layers)
    shapes = ({0: free}, {0: free, 1: free}, pairs, pairs)
    export(Decoder(whisper), inputs, folder / "decoder.onnx", dynamic_shapes=shapes)
    for name in ("encoder.onnx", "decoder.onnx"):
        quantise(folder / name)


if __name__ == "__main__":
    exporter_main(main)
