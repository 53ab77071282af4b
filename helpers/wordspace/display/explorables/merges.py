"""A text on its way from bytes to tokens, one merge at a time."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from wordspace.counts.bpe import BPE, merge_steps, spelling
from wordspace.display.explorables.page import Explorable, explorable
from wordspace.language import tr

_MOST_BYTES = 200


def merges(tokenizers: Mapping[str, BPE], texts: Iterable[str], *, title: str = "") -> Explorable:
    """Step through the merges that each fitted tokenizer applies to each text.

    tokenizers: {name: fitted `BPE`}.
    texts: a few short strings.
    title: a heading.
    """
    texts = [texts] if isinstance(texts, str) else list(texts)
    if not tokenizers or not texts:
        raise ValueError("Give at least one tokenizer and one text.")
    for text in texts:
        if not 0 < (size := len(text.encode())) <= _MOST_BYTES:
            raise ValueError(f"A text needs 1 to {_MOST_BYTES} bytes; {text[:20]!r} has {size}.")
    stages = [[list(_stages(bpe, text)) for text in texts] for bpe in tokenizers.values()]
    return explorable(
        "merges",
        {"names": list(tokenizers), "texts": texts, "stages": stages},
        title=title or tr("From bytes to tokens"),
        hint=tr("Step through the merges that apply to this text, in the order they were learnt."),
    )


def _stages(tokenizer: BPE, text: str) -> Iterator[dict[str, Any]]:
    """The tokens at the start and after each merge, with its rank and what it joined."""
    for rank, tokens in merge_steps(tokenizer, text):
        stage: dict[str, Any] = {"tokens": list(map(spelling, tokens))}
        if rank is not None:
            left, right = tokenizer.merges_[rank]
            stage |= {"rank": rank + 1, "joined": list(map(spelling, (left, right, left + right)))}
        yield stage
