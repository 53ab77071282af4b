"""Cutting long documents into passages of a size that suits a search."""

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterable, Iterator
from itertools import accumulate
from typing import Any

import regex

from wordspace.support.checks import require_int
from wordspace.text.corpus import Corpus, each_document, text_of
from wordspace.text.documents import Documents
from wordspace.text.named import separate_ids
from wordspace.text.sections import sections
from wordspace.text.sentences import sentence_parts

_USUAL_OVERLAP = 0.15
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
# One character of a script without spaces, with the marks that close after it; or a run of others.
_WORD = regex.compile(
    rf"[\p{{Ps}}\p{{Pi}}]{{0,4}}[{_UNSPACED}][\p{{M}}\p{{Po}}\p{{Pe}}\p{{Pf}}]{{0,30}}"
    rf"|[^\s{_UNSPACED}]{{1,100}}"
)


class Chunk(str):
    """A passage. It is a string, so every model takes it, and it knows where it came from.

    source: the id of its document, or that document's position.
    number: which of that document's chunks it is, counting from 1.
    heading: the headings that it starts with, a line each, or "".
    """

    source: Any
    number: int
    heading: str

    @property
    def id(self) -> str:
        """A name that no other chunk has, such as "guide.md #2"."""
        return f"{self.source} #{self.number}"


def chunks(
    documents: Corpus,
    size: int = 200,
    overlap: int | None = None,
    *,
    ids: Iterable[Hashable] | None = None,
) -> list[Chunk]:
    """Documents cut into overlapping passages, at the ends of sentences where possible.

    No passage crosses a heading, and each starts with the headings that it stands under. Each is a
    string that also has `source` (its document's id), `number`, `heading` and `id`.

    documents: texts, or what `read_documents` gives. A Markdown file, or a file that is read by
        paragraphs, is one document here, so that its headings stay with their text.
    size: the most words in a passage, besides its headings. A Chinese character counts as a word.
    overlap: the most words that a passage repeats from the one before; by default 15% of `size`.
    ids: a name for each document. By default those of `read_documents`, or else positions.

    >>> guide = "# Tea\\nBoil water. Add leaves. Wait a while."
    >>> parts = chunks([guide], size=5, overlap=2, ids=["guide"])
    >>> parts
    ['# Tea\\nBoil water. Add leaves.', '# Tea\\nAdd leaves. Wait a while.']
    >>> parts[1].source, parts[1].id
    ('guide', 'guide #2')
    """
    require_int(size=size)
    overlap = int(_USUAL_OVERLAP * size) if overlap is None else overlap
    require_int(0, overlap=overlap)
    if overlap > size // 2:
        raise ValueError(f"overlap must be at most half of size={size}; got {overlap}.")
    if isinstance(documents, Documents) and ids is None:
        documents = documents.unbroken().named()
    documents, names = separate_ids(documents, ids)
    found = []
    for position, document in enumerate(list(each_document(documents))):
        passages = (
            (heading, passage)
            for heading, text in sections(text_of(document))
            for passage in _passages(text, size, overlap)
        )
        for number, (heading, passage) in enumerate(passages, start=1):
            chunk = Chunk(f"{heading}\n{passage}" if heading else passage)
            chunk.source = position if names is None else names[position]
            chunk.number, chunk.heading = number, heading
            found.append(chunk)
    return found


def _passages(text: str, size: int, overlap: int) -> Iterator[str]:
    """Below, `first`, `last` and each of `stops` count words from the start of the text."""
    starts = [word.start() for word in _WORD.finditer(text)]
    if len(starts) <= size:
        yield from [text] if text else []
        return
    stops = [bisect_left(starts, end) for end in accumulate(map(len, sentence_parts(text)))]
    first = 0
    while first + size < len(starts):
        # End with the last whole sentence, unless that would leave the passage half empty.
        fitting = bisect_right(stops, first + size)
        is_whole = fitting and stops[fitting - 1] > first + size // 2
        last = stops[fitting - 1] if is_whole else first + size
        yield text[starts[first] : starts[last]].strip()
        # Go back by as many whole sentences as the overlap holds or, failing that, by words.
        sentence = stops[bisect_left(stops, last - overlap)]
        first = sentence if sentence < last else last - overlap
    yield text[starts[first] :]
