"""fastText: skip-gram in which a word is the sum of its pieces (Bojanowski et al. 2017)."""

import re
import zlib
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from scipy.sparse import csr_array

from wordspace.neural.layout import make_pieces, random_start
from wordspace.neural.word2vec import Auto, Inputs, Word2Vec
from wordspace.support.arrays import Floats
from wordspace.support.checks import require_fitted, require_int
from wordspace.text.corpus import Splitter
from wordspace.text.spelling import as_phrase, normalize
from wordspace.text.vocabulary import Vocabulary
from wordspace.vectors.word_vectors import WordVectors

_LONGEST_WORD = 100  # characters that are cut into n-grams; past that it is a link or a blob
_CHINESE = re.compile("[\u3400-\u9fff]")


def character_ngrams(word: str, ngram_range: tuple[int, int] | Auto = "auto") -> list[str]:
    """The runs of characters in <word>, shortest first. A bracket alone is not one.

    ngram_range: the shortest and longest, as in `FastText`.
    """
    if ngram_range == "auto":  # a Chinese character means about as much as an English stem
        ngram_range = (1, 2) if _CHINESE.search(word) else (3, 6)
    marked = f"<{word[:_LONGEST_WORD]}>"
    ngrams = [marked[span] for span in _spans(len(marked), *ngram_range)]
    return [ngram for ngram in ngrams if ngram not in ("<", ">")] if ngram_range[0] < 2 else ngrams


@lru_cache(256)
def _spans(length: int, shortest: int, longest: int) -> list[slice]:
    lengths = range(shortest, min(longest, length) + 1)
    return [slice(i, i + n) for n in lengths for i in range(length - n + 1)]


class FastText(Word2Vec):
    """Word vectors built from character n-grams, so that rare and unseen words get one too.

    A word's pieces are its n-grams, in lower case, and, if it is in the vocabulary, the word
    itself. Its vector is the sum of its n pieces over √n. Training is `Word2Vec`'s skip-gram with
    negative sampling.

    ngram_range: the shortest and longest n-gram. "auto" is (1, 2) in Chinese words, else (3, 6).
    buckets: n-grams are hashed into this many. Only those that the corpus uses take memory.
    dim: the length of a vector.
    window: the farthest context.
    negatives: how many noise words each real one competes with.
    sample: the sub-sampling threshold; 0 keeps every token.
    min_count, max_words: keep words seen this often, and at most this many.
    epochs, learning_rate: passes over the corpus, and the size of the first steps. "auto", here
        and for `sample`, suits them to the corpus.
    tokenizer: a `Tokenizer`, or any function from a string to its tokens.
    threads, seed: with one thread, a seed always gives the same vectors on one machine.

    After `fit`: what `Word2Vec` has, `vector(word)` and `vectors_for(words)`.

    >>> model = FastText(dim=20, min_count=1).fit(ws.datasets.toy("en").texts)
    >>> "teamz" in model.vectors_, model.vectors_.most_similar(model.vector("teamz"))[0][0]
    (False, 'team')
    """

    architecture, output, init = "skipgram", "negative", None

    def __init__(
        self,
        *,
        dim: int = 100,
        window: int = 5,
        negatives: int = 5,
        ngram_range: tuple[int, int] | Auto = "auto",
        buckets: int = 2_000_000,
        sample: float | Auto = "auto",
        min_count: int = 5,
        max_words: int | None = None,
        epochs: int | Auto = "auto",
        learning_rate: float | Auto = "auto",
        tokenizer: Splitter | None = None,
        threads: int = 1,
        seed: int = 0,
    ) -> None:
        self.dim = dim
        self.window = window
        self.negatives = negatives
        self.ngram_range = ngram_range
        self.buckets = buckets
        self.sample = sample
        self.min_count = min_count
        self.max_words = max_words
        self.epochs = epochs
        self.learning_rate = learning_rate
        self.tokenizer = tokenizer
        self.threads = threads
        self.seed = seed

    def vector(self, word: str) -> Floats:
        """The vector of any word. It is zero if training saw none of the word's n-grams."""
        require_fitted(self, "vectors_")
        if word in self.vectors_:
            return self.vectors_[word]
        if not isinstance(word, str):
            raise TypeError(f"Words must be strings; got {word!r}.")
        buckets = np.array(self._hash(word), np.int64)
        if not len(buckets) or not len(self.buckets_):
            return np.zeros(self.ngram_matrix_.shape[1], np.float32)
        rows = self.buckets_.searchsorted(buckets)
        is_seen = self.buckets_.take(rows, mode="clip") == buckets
        return is_seen.dot(self.ngram_matrix_.take(rows, 0, mode="clip")) / len(buckets) ** 0.5

    def vectors_for(self, words: Iterable[str]) -> WordVectors:
        """A table of these words, seen or not, to query, score or save."""
        require_fitted(self, "vectors_")
        chosen = Vocabulary(words if isinstance(words, str) else list(dict.fromkeys(words)))
        return WordVectors(chosen, list(map(self.vector, chosen)))

    def _hash(self, word: str) -> list[int]:
        """The buckets of a word's n-grams, which are the same in any letter case."""
        ngrams = character_ngrams(as_phrase(normalize(word)), self.ngram_range)
        buckets = int(self.buckets)
        return [zlib.crc32(n.encode("utf-8", "surrogatepass")) % buckets for n in ngrams]

    def _check_settings(self) -> None:
        super()._check_settings()
        require_int(buckets=self.buckets)
        if self.ngram_range == "auto":
            return
        if not isinstance(self.ngram_range, tuple | list) or len(self.ngram_range) != 2:
            raise ValueError(f"ngram_range must be a pair like (3, 6); got {self.ngram_range!r}.")
        require_int(ngram_range=self.ngram_range[0])
        require_int(self.ngram_range[0], ngram_range=self.ngram_range[1])

    def _inputs(self, vocabulary: Vocabulary, dim: int, rng: np.random.Generator) -> Inputs:
        """One row for each word, and after those one for each bucket in use."""
        size = len(vocabulary)
        keys = [np.array([w - size, *self._hash(word)]) for w, word in enumerate(vocabulary)]
        used, rows = np.unique(np.concatenate(keys), return_inverse=True)
        self._require_room(len(used) + 2 * size, size, dim)
        pieces = make_pieces(rows.astype(np.int32), [len(word) for word in keys])
        self._in_training = pieces, used[size:]  # public only if the fit succeeds
        return Inputs(random_start(len(used), dim, rng), pieces)

    def _word_vectors(self, vocabulary: Vocabulary, V: Floats) -> WordVectors:
        (rows, starts, weights), self.buckets_ = self._in_training
        del self._in_training
        shares = csr_array((np.repeat(weights, np.diff(starts)), rows, starts))  # (words, pieces)
        self.ngram_matrix_ = V[len(vocabulary) :]
        return WordVectors.adopt(vocabulary, shares @ V)
