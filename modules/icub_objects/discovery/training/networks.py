"""The networks of both methods."""

import torch
from torch import Tensor, nn

from icub_objects.discovery.context import EMBEDDING


def _mlp(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, outputs))


def _of_partners(values: Tensor, partners: Tensor) -> Tensor:
    if torch.onnx.is_in_onnx_export():
        return nn.functional.embedding(partners, values)  # one Gather, with no reshaping
    # Its gradient is a plain scatter, where indexing's is a sort.
    return values.index_select(0, partners.flatten()).unflatten(0, partners.shape)


class _Round(nn.Module):
    """Each pair hears from both its ends, and each region from all its pairs."""

    def __init__(self, node_width: int, pair_width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(node_width)
        self.own = nn.Linear(node_width, pair_width)
        self.other = nn.Linear(node_width, pair_width, bias=False)
        self.pair = nn.Linear(pair_width, pair_width, bias=False)
        self.update = _mlp(node_width + 2 * pair_width, node_width, node_width)

    def forward(self, nodes: Tensor, pairs: Tensor, partners: Tensor) -> tuple[Tensor, Tensor]:
        steady = self.norm(nodes)
        heard = self.pair(pairs) + self.own(steady) + _of_partners(self.other(steady), partners)
        heard = heard.relu()
        gathered = torch.cat([steady, heard.amax(0), heard.sum(0) * (2 / len(heard))], -1)
        return nodes + self.update(gathered), pairs + heard


class GraphMetric(nn.Module):
    """Embeds every region in one pass. Two are of one object if their distance is under a bound.

    The bound is learned for each pair, from what the two have between them.
    """

    def __init__(
        self, node_numbers: int, pair_numbers: int, node_width: int, pair_width: int, rounds: int
    ) -> None:
        super().__init__()
        self.nodes = _mlp(node_numbers, node_width, node_width)
        self.pairs = _mlp(pair_numbers, 2 * pair_width, pair_width)
        self.rounds = nn.ModuleList(_Round(node_width, pair_width) for _ in range(rounds))
        self.head = nn.Sequential(
            nn.LayerNorm(node_width), _mlp(node_width, node_width, EMBEDDING + 1)
        )
        self.bound = _mlp(pair_width, pair_width, 1)

    def forward(self, nodes: Tensor, pairs: Tensor, partners: Tensor) -> tuple[Tensor, ...]:
        nodes, pairs = self.nodes(nodes), self.pairs(pairs)
        for step in self.rounds:
            nodes, pairs = step(nodes, pairs, partners)
        is_object, embedding = self.head(nodes).float().split([1, EMBEDDING], -1)
        apart = _of_partners(embedding, partners) - embedding
        same = self.bound(pairs)[..., 0].float() - (apart * apart).sum(-1)
        return same, is_object[:, 0], embedding


def voxnet() -> nn.Sequential:
    """Maturana and Scherer's network (IROS 2015), up to its 128 features."""
    return nn.Sequential(
        nn.Conv3d(1, 32, 5, 2),
        nn.LeakyReLU(0.1),
        nn.Conv3d(32, 32, 3),
        nn.LeakyReLU(0.1),
        nn.MaxPool3d(2),
        nn.Flatten(),
        nn.Linear(32 * 6**3, 128),
        nn.ReLU(),
    )
