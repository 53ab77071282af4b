"""Documents that come with ids of the user's own."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sized
from itertools import chain, islice
from typing import Any, NamedTuple


class Named(NamedTuple):
    """A document with its id. A plain pair will not do: it could be a document of two tokens."""

    id: Any
    text: Any

    def __repr__(self) -> str:
        return repr((self.id, self.text))


def separate_ids(corpus: Any, ids: Iterable[Hashable] | None) -> tuple[Any, list[Any] | None]:
    """The documents alone, and their ids: those given, those of `Named` documents, or None.

    The corpus is still streamed, so the ids are complete and checked once it has been read.
    """
    first = corpus[:1] if isinstance(corpus, list | tuple) else []
    if isinstance(corpus, Iterator):
        first = list(islice(corpus, 1))
        corpus = chain(first, corpus)
    if first and isinstance(first[0], Named):
        if ids is not None:
            raise ValueError("These documents come with their ids. Leave out ids=.")
        found: list[Any] = []
        return _noting_ids(corpus, found), found
    if ids is None:
        return corpus, None
    if isinstance(ids, str | Mapping | set | frozenset) or not isinstance(ids, Iterable):
        raise TypeError(f"ids must be a list in the documents' order, not a {type(ids).__name__}.")
    given = ids.tolist() if hasattr(ids, "tolist") else list(ids)
    _require_distinct(given)
    if isinstance(corpus, str | Mapping) or not isinstance(corpus, Iterable):
        return corpus, given  # no corpus: the model that reads it says so
    if isinstance(corpus, Sized):
        _require_one_each(len(corpus), given)
        return corpus, given
    return _counting(corpus, given), given


def _noting_ids(documents: Iterable[Named], ids: list[Any]) -> Iterator[Any]:
    for document in documents:
        if not isinstance(document, Named):
            raise TypeError(f"Document {len(ids)} has no id, though those before it have.")
        ids.append(document.id)
        yield document.text
    _require_distinct(ids)


def _counting(documents: Iterable[Any], ids: list[Any]) -> Iterator[Any]:
    size = 0
    for size, document in enumerate(documents, start=1):  # noqa: B007 (the last size is used)
        yield document
    _require_one_each(size, ids)


def _require_one_each(size: int, ids: list[Any]) -> None:
    if size != len(ids):
        raise ValueError(f"Got {len(ids):,} ids for {size:,} documents. Give one each.")


def _require_distinct(ids: list[Any]) -> None:
    if len(set(ids)) < len(ids):
        [(repeated, times)] = Counter(ids).most_common(1)
        raise ValueError(f"{times} documents have the id {repeated!r}. Give each its own.")
