"""How high a search puts the documents that it should find."""

import math
import warnings
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any, NamedTuple

from wordspace.language import tr
from wordspace.support.checks import require_int

Gains = dict[Any, float]

_SHORTEST_CUT = 5  # plain lists shorter than this may well be all that matched


class Retrieval(NamedTuple):
    """Means over all the `queries`. Only the first `top` results of each count.

    mrr: 1 / the rank of the first relevant document, or 0 if there is none.
    recall: the share of the relevant documents that were found.
    ndcg: the gains found, each divided by log2(rank + 1), over the most that was possible.
    """

    mrr: float
    recall: float
    ndcg: float
    top: int
    queries: int

    def __repr__(self) -> str:
        line = tr("MRR {:.3f}, recall {:.3f}, nDCG {:.3f} in the top {}, on {:,} queries")
        return line.format(self.mrr, self.recall, self.ndcg, self.top, self.queries)


def retrieval(
    rankings: Iterable[Iterable[Any]], relevant: Iterable[Any], top: int = 10
) -> Retrieval:
    """Mean reciprocal rank, recall and normalised discounted cumulative gain.

    rankings: what `search_many` returns; or for each query, its documents, best first, or
        {document: score}.
    relevant: for each query, its one right document, a collection of them, or {document: gain}.
        Name them as the rankings do: by the ids that `fit` was given, or else by position.
    top: how far down each ranking to look. Search for at least as many.

    >>> retrieval([["b", "a"], ["c", "a"]], relevant=["a", "c"])
    MRR 0.750, recall 1.000, nDCG 0.815 in the top 10, on 2 queries
    """
    require_int(top=top)
    if isinstance(rankings, Mapping) or isinstance(relevant, Mapping):
        raise TypeError("Give rankings and relevant as lists, with the queries in the same order.")
    rankings, wanted = list(rankings), list(map(_gains, relevant))
    if len(rankings) != len(wanted) or not rankings:
        raise ValueError(
            "Give a ranking and the relevant documents for each query, and at least one; "
            f"got {len(rankings)} and {len(wanted)}."
        )
    ranked = list(map(_documents, rankings))
    rows = []
    for number, (documents, gains) in enumerate(zip(ranked, wanted, strict=True)):
        found = documents[:top]
        if not gains or len(set(found)) < len(found):
            raise ValueError(f"Query {number} has no relevant document, or ranks one twice.")
        ranks = [rank for rank, document in enumerate(found, start=1) if document in gains]
        ideal = _dcg(sorted(gains.values(), reverse=True)[:top])
        earned = _dcg(gains.get(document, 0) for document in found)
        rows.append((1 / ranks[0] if ranks else 0, len(ranks) / len(gains), earned / ideal))
    _require_one_naming(set().union(*ranked), set().union(*wanted))
    _require_uncut(rankings, ranked, wanted, top)
    mrr, recall, ndcg = (math.fsum(column) / len(rows) for column in zip(*rows, strict=True))
    return Retrieval(mrr, recall, ndcg, top, len(rows))


def _documents(ranking: Iterable[Any]) -> list[Any]:
    if isinstance(ranking, str) or not isinstance(ranking, Iterable):
        raise TypeError(f"Each query's ranking is a list of documents; got {ranking!r}.")
    if isinstance(ranking, Mapping):
        return sorted(ranking, key=ranking.__getitem__, reverse=True)
    hits = ranking.tolist() if hasattr(ranking, "tolist") else ranking
    return [hit[0] if isinstance(hit, tuple | list) else hit for hit in hits]


def _gains(right: Any) -> Gains:
    if isinstance(right, Mapping):
        return {document: gain for document, gain in right.items() if gain > 0}
    right = right.tolist() if hasattr(right, "tolist") else right
    is_one = isinstance(right, str) or not isinstance(right, Iterable)
    return dict.fromkeys([right] if is_one else right, 1.0)


def _require_one_naming(ranked: set[Any], relevant: set[Any]) -> None:
    """A search would seem to find nothing if the two sides named documents differently."""
    if not ranked:
        return
    kinds = set(map(_kind, ranked))
    if "score" in kinds:
        raise ValueError("The rankings hold scores, not documents. Give what search_many returns.")
    advice = "Name them alike: fit(documents, ids=...) makes a search give your own ids."
    if strays := [document for document in relevant if _kind(document) not in kinds]:
        raise ValueError(
            f"The rankings name documents like {min(ranked, key=str)!r}, and relevant names them "
            f"like {min(strays, key=str)!r}. {advice}"
        )
    if ranked.isdisjoint(relevant) and min(len(ranked), len(relevant)) > 1:
        warnings.warn(f"No relevant document is in any query's ranking. {advice}", stacklevel=3)


def _kind(document: Any) -> str:
    if isinstance(document, Real):
        return "number" if float(document).is_integer() else "score"
    return "text" if isinstance(document, str) else type(document).__name__


def _require_uncut(
    rankings: list[Any], ranked: list[list[Any]], wanted: list[Gains], top: int
) -> None:
    """Refuse rankings that stop short of `top` where more results could have raised the score.

    Hits know where they were cut. Plain lists were cut if half of them end at the greatest length.
    """
    lengths = list(map(len, ranked))
    longest = max(lengths)
    is_shared = longest >= _SHORTEST_CUT and 2 * lengths.count(longest) >= len(lengths)
    for ranking, documents, gains in zip(rankings, ranked, wanted, strict=True):
        cut = getattr(ranking, "top", longest if is_shared else top)
        if len(documents) == cut < top and gains.keys() - documents:
            raise ValueError(
                f"The rankings stop at {cut} documents, so they cannot be scored in the top {top}. "
                f"Search with top={top}, or score with top={cut}."
            )


def _dcg(gains: Iterable[float]) -> float:
    return sum(gain / math.log2(rank + 1) for rank, gain in enumerate(gains, start=1))
