"""Walk from the root of a Huffman tree to a word."""

from collections.abc import Mapping
from itertools import pairwise

from wordspace.display.explorables.page import Explorable, explorable
from wordspace.language import tr

_MOST_WORDS = 5000


def huffman(
    codes: Mapping[str, str], counts: Mapping[str, float], *, title: str = ""
) -> Explorable:
    """Walk the tree that gives up to 5,000 words their codes, such as {"the": "0", "tea": "10"}.

    Each turn shows its share of the counts, and the shares multiply to the word's frequency.

    title: a heading.
    """
    if not 2 <= len(codes) <= _MOST_WORDS:
        raise ValueError(f"Give codes for 2 to {_MOST_WORDS:,} words; got {len(codes):,}.")
    written = {word: "".join(map(str, code)) for word, code in codes.items()}
    for word, code in written.items():
        if not code or code.strip("01") or not counts.get(word, 0) > 0:
            raise ValueError(f"{word!r} needs a code of 0s and 1s, and a count above 0.")
    for first, second in pairwise(sorted(written, key=written.__getitem__)):
        if written[second].startswith(written[first]):
            raise ValueError(f"The code of {first!r} begins that of {second!r}, so it is no leaf.")
    commonest_first = sorted(written, key=lambda word: -counts[word])
    data = {
        "words": commonest_first,
        "codes": " ".join(written[word] for word in commonest_first),
        "counts": " ".join(f"{counts[word]:.9g}" for word in commonest_first),
    }
    hint = tr("Type a word or pick a branch, or turn by 0 and 1. Which words are quick to reach?")
    return explorable("huffman", data, title=title or tr("A walk to a word"), hint=hint)
