"""Average linkage on a sparse graph. One wrong link is outvoted, where single linkage chains."""

import heapq

import numpy as np

from icub_objects.discovery.kernels import kernel


def link(
    count: int, pairs: np.ndarray, likeness: np.ndarray, weights: np.ndarray, threshold: float
) -> np.ndarray:
    """Merge groups, best first, while the mean likeness of the pairs between two is high enough.

    Returns each node's group, numbered from 0. `pairs` is (pairs, 2), and weights are positive.
    """
    parents = _link(count, pairs.astype(np.int64), (likeness - threshold) * weights, weights)
    return np.unique(parents, return_inverse=True)[1]


@kernel
def _link(count: int, ends: np.ndarray, gains: np.ndarray, weights: np.ndarray) -> np.ndarray:
    weights = weights.copy()  # 0 marks a pair that was folded into another
    between = {-1: -1}
    # Each node's pairs are a linked list of ends, an end being 2 * pair + side.
    head, following = np.full(count, -1), np.full(2 * len(ends), -1)
    degree, parents = np.zeros(count, np.int64), np.arange(count)
    for pair in range(len(ends)):
        a, b = ends[pair]
        first = pair if a == b else between.setdefault(min(a, b) * count + max(a, b), pair)
        if first != pair:
            gains[first] += gains[pair]
            weights[first] += weights[pair]
        if first != pair or a == b:
            weights[pair] = 0
            continue
        for side, node in enumerate((a, b)):
            following[2 * pair + side], head[node] = head[node], 2 * pair + side
            degree[node] += 1
    queue = [(-gains[p] / weights[p], p) for p in range(len(ends)) if weights[p] and gains[p] > 0]
    heapq.heapify(queue)
    while queue:
        priority, pair = heapq.heappop(queue)
        if not weights[pair] or abs(priority + gains[pair] / weights[pair]) > 1e-12:
            continue
        kept, gone = ends[pair]
        if degree[kept] < degree[gone]:
            kept, gone = gone, kept
        weights[pair], parents[gone] = 0, kept
        degree[kept] += degree[gone]
        end = head[gone]
        while end >= 0:
            pair, side, later = end // 2, end % 2, following[end]
            if weights[pair]:
                other = ends[pair, 1 - side]
                twin = between.setdefault(min(kept, other) * count + max(kept, other), pair)
                if twin == pair:
                    ends[pair, side], following[end], head[kept] = kept, head[kept], end
                else:
                    gains[twin] += gains[pair]
                    weights[twin] += weights[pair]
                    weights[pair] = 0
                    if gains[twin] > 0:
                        heapq.heappush(queue, (-gains[twin] / weights[twin], twin))
            end = later
    for node in range(count):
        while parents[node] != parents[parents[node]]:
            parents[node] = parents[parents[node]]
    return parents
