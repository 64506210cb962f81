"""The best pairs, by maximum-weight matching."""

from collections.abc import Mapping
from itertools import chain

import rustworkx


def cheapest_pairs(costs: Mapping[tuple[int, int], tuple[int, ...]]) -> list[tuple[int, int]]:
    """As many pairs as can be made, at the least sum of their first costs, then of their second…

    Costs are not negative. The pairs come sorted, each with its lower number first.
    """
    nodes = 1 + max(chain.from_iterable(costs), default=-1)
    totals = [0] * len(costs)
    for column in zip(*costs.values(), strict=True):
        scale = max(column) * (nodes // 2) + 1
        totals = [total * scale + cost for total, cost in zip(totals, column, strict=True)]
    graph, top = rustworkx.PyGraph[int, int](), max(totals, default=0) + 1
    graph.add_nodes_from(range(nodes))
    graph.add_edges_from([(i, j, top - total) for (i, j), total in zip(costs, totals, strict=True)])
    matched = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return sorted((min(pair), max(pair)) for pair in matched)
