"""Splitting Chinese, English and mixed text into tokens."""

import warnings
from functools import cache, lru_cache
from itertools import accumulate, groupby, pairwise
from typing import Literal

import regex
import Stemmer

from wordspace.support.checks import require_choice
from wordspace.text.runs import Runs
from wordspace.text.sentences import sentence_parts
from wordspace.text.sentences import split_sentences as split_sentences
from wordspace.text.spelling import as_phrase, prepare
from wordspace.text.spelling import normalize as normalize
from wordspace.text.word_lists import WordList, dictionary_entries, stop_entries
from wordspace.text.words import HAN_RUN, alphabetic_words, any_of, plain_words, split_words

Unit = Literal["word", "char"]

_NONE = ()
_MOST_STEMS = 2**17
_CHARACTER = regex.compile(r"[\p{L}\p{N}]\p{M}*")


class Tokenizer:
    """Turns a string into normalised tokens, without spaces or punctuation.

    unit: "word" (jieba's cuts for Chinese, letter runs for the rest) or "char". Other scripts that
        are written without spaces, such as Japanese and Thai, are not cut into words.
    stop_words: words or phrases to drop. A list, or the `Path` of a file with one a line.
    user_words: words to keep whole; "New York" becomes new_york. A list, or the `Path` of a jieba
        dictionary. A Chinese one counts as a very common word, so it is cut only where the
        sentence clearly reads otherwise.
    stem: a language, such as "english", whose Snowball stemmer turns "running" into "run".

    >>> Tokenizer(stop_words=["in"], user_words=["New York"], stem="english")("Running in New York")
    ['run', 'new_york']
    """

    def __init__(
        self,
        unit: Unit = "word",
        stop_words: WordList = (),
        user_words: WordList = (),
        stem: str | None = None,
    ) -> None:
        require_choice(["word", "char"], unit=unit)
        if stem is not None:
            require_choice(Stemmer.algorithms(), stem=stem)
        self.unit, self.stem = unit, stem
        entries = dictionary_entries(user_words)
        counts = {word: count for typed, count in entries if (word := as_phrase(prepare(typed)))}
        self._user_words = frozenset(counts)
        self._chinese_words = tuple(item for item in counts.items() if HAN_RUN.fullmatch(item[0]))
        # The segmenter sees only runs of Chinese characters, so words like gpt-4 are matched first.
        self._whole_words = frozenset(
            w for w in counts if not HAN_RUN.fullmatch(w) and plain_words(w) != [w]
        )
        self.stop_words, self._stop_phrases = self._cut_stops(stop_entries(stop_words))

    def __call__(self, text: str) -> list[str]:
        if not isinstance(text, str):
            raise TypeError(
                f"Expected one string, got {type(text).__name__}. "
                "For many texts, write [tokenize(text) for text in texts]."
            )
        if not self.stop_words and not self.stem:
            return self._split(text)
        return list(filter(None, self._with_gaps(text)))

    def stretches(self, document: str | list[str]) -> list[list[str]]:
        """A document's tokens in runs that stood side by side: a stop word ends a run."""
        if isinstance(document, str):
            tokens = self._with_gaps(document)
        else:
            tokens = ["" if normalize(token) in self.stop_words else token for token in document]
        return [list(run) for is_kept, run in groupby(tokens, bool) if is_kept]

    def spaced(self, text: str) -> bytes:
        """The tokens of `text` in UTF-8, with one space or more between them.

        Whole corpora are numbered from this form, which for most English needs no list of strings.
        """
        is_plain = not (self.unit == "char" or self.stop_words or self.stem or self._whole_words)
        return (is_plain and alphabetic_words(text)) or " ".join(self(text)).encode()

    def sentences(self, text: str) -> list[str]:
        """As `split_sentences`, but `text` is never cut inside a user word like "Yahoo! News"."""
        if not self._whole_words:
            return split_sentences(text)
        parts = sentence_parts(text)
        prepared = list(map(prepare, parts))
        matches = any_of(self._whole_words).finditer("".join(prepared))
        inside = {i for match in matches for i in range(match.start() + 1, match.end())}
        ends = enumerate(accumulate(map(len, prepared)), start=1)
        cuts = [0, *(n for n, end in ends if end not in inside)]
        return [sentence for a, b in pairwise(cuts) if (sentence := "".join(parts[a:b]).strip())]

    def drop_stop_words(self, tokens: list[str]) -> list[str]:
        """For tokens that were cut elsewhere, and may be in any case."""
        if not self.stop_words:
            return tokens
        return [token for token in tokens if normalize(token) not in self.stop_words]

    def _with_gaps(self, text: str) -> list[str]:
        """The tokens, with "" in place of each stop word or phrase."""
        tokens, stops = self._stop_phrases.replace(self._split(text)), self.stop_words
        if self.stem:
            return list(map(_stems(self.stem, stops, self._user_words).__getitem__, tokens))
        return ["" if token in stops else token for token in tokens]

    def _split(self, text: str) -> list[str]:
        if self.unit == "char":
            return _CHARACTER.findall(prepare(text))
        if not self._whole_words and (words := alphabetic_words(text)):
            return words.decode().split()
        return split_words(prepare(text), self._whole_words, self._chinese_words)

    def _cut_stops(self, entries: tuple[str, ...]) -> tuple[frozenset[str], Runs]:
        """An entry is cut as the text is, so "e-mail" and "of course" match too."""
        words = set(map(normalize, entries))
        cuts = list(map(self._split, entries))
        words.update(cut[0] for cut in cuts if len(cut) == 1)
        phrases = [cut for cut in cuts if len(cut) > 1]
        if phrases and self.unit == "char":
            warnings.warn(
                f"A token is one character, so {len(phrases):,} of the stop words, such as "
                f"{''.join(phrases[0])!r}, can never match.",
                stacklevel=3,
            )
            phrases = []
        return frozenset(words), Runs((phrase, [""]) for phrase in phrases)

    def __repr__(self) -> str:
        stems = f", {self.stem} stems" if self.stem else ""
        lists = f"{len(self.stop_words)} stop and {len(self._user_words)} user words"
        return f"<Tokenizer: {self.unit}, {lists}{stems}>"


def tokenize(
    text: str,
    unit: Unit = "word",
    stop_words: WordList = _NONE,
    user_words: WordList = _NONE,
    stem: str | None = None,
) -> list[str]:
    """Split one `text` into tokens. For many texts with the same settings, make one `Tokenizer`.

    unit: "word" or "char".
    stop_words: words or phrases to drop.
    user_words: words or phrases to keep whole.
    stem: a language, such as "english", in which to cut words to their stems.

    >>> tokenize("我喜欢 Green ＴＥＡ！")
    ['我', '喜欢', 'green', 'tea']
    """
    if stop_words is _NONE and user_words is _NONE:
        return _without_lists(unit, stem)(text)
    return Tokenizer(unit, stop_words, user_words, stem)(text)


@cache
def _without_lists(unit: Unit, stem: str | None) -> Tokenizer:
    return Tokenizer(unit, stem=stem)


class _Stems(dict[str, str]):
    """Each token's stem, or "" for a stop word. A token that was seen before costs one look-up."""

    def __init__(self, language: str, stop_words: frozenset[str], kept: frozenset[str]) -> None:
        self._stem = Stemmer.Stemmer(language, 0).stemWord
        self._stop_words, self._kept = stop_words, kept

    def __missing__(self, token: str) -> str:
        if len(self) > _MOST_STEMS:
            self.clear()
        stem = token if token in self._kept else self._stem(token) or token
        return self.setdefault(token, "" if token in self._stop_words else stem)


# Kept outside the Tokenizer, so that a pickled model does not carry every word that it has met.
_stems = lru_cache(maxsize=4)(_Stems)
