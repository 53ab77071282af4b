"""How high a search puts the documents that it should find."""

import math
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from wordspace.support.checks import require_int


class Retrieval(NamedTuple):
    """Means over all the queries. Only the first `top` results of each count."""

    mrr: float
    recall: float
    ndcg: float
    top: int
    queries: int

    def __repr__(self) -> str:
        return (
            f"MRR {self.mrr:.3f}, recall {self.recall:.3f}, nDCG {self.ndcg:.3f} "
            f"in the top {self.top}, on {self.queries:,} queries"
        )


def retrieval(
    rankings: Iterable[Iterable[Any]], relevant: Iterable[Any], top: int = 10
) -> Retrieval:
    """Mean reciprocal rank, recall and normalised discounted cumulative gain.

    rankings: for each query, its documents, best first, or what `search_many` returns.
    relevant: for each query, its one right document, a collection of them, or {document: gain}.
    """
    require_int(top=top)
    rankings, relevant = list(rankings), list(relevant)
    if len(rankings) != len(relevant) or not rankings:
        raise ValueError(
            "Give a ranking and the relevant documents for each query, and at least one; "
            f"got {len(rankings)} and {len(relevant)}."
        )
    rows = []
    for number, (ranking, right) in enumerate(zip(rankings, relevant, strict=True)):
        gains = _gains(right)
        found = [hit[0] if isinstance(hit, tuple | list) else hit for hit in ranking][:top]
        if not gains or len(set(found)) < len(found):
            raise ValueError(f"Query {number} has no relevant document, or ranks one twice.")
        ranks = [rank for rank, document in enumerate(found, start=1) if document in gains]
        ideal = _dcg(sorted(gains.values(), reverse=True)[:top])
        earned = _dcg(gains.get(document, 0) for document in found)
        rows.append((1 / ranks[0] if ranks else 0, len(ranks) / len(gains), earned / ideal))
    mrr, recall, ndcg = (math.fsum(column) / len(rows) for column in zip(*rows, strict=True))
    return Retrieval(mrr, recall, ndcg, top, len(rows))


def _gains(right: Any) -> dict[Any, float]:
    if isinstance(right, Mapping):
        return {document: gain for document, gain in right.items() if gain > 0}
    is_one = isinstance(right, str) or not isinstance(right, Iterable)
    return dict.fromkeys([right] if is_one else right, 1.0)


def _dcg(gains: Iterable[float]) -> float:
    return sum(gain / math.log2(rank + 1) for rank, gain in enumerate(gains, start=1))
