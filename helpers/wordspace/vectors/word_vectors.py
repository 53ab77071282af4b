"""A table of word vectors and the questions one can ask of it."""

import math
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from wordspace.support.arrays import Floats
from wordspace.support.checks import require_choice, require_int
from wordspace.text.corpus import Corpus, Splitter
from wordspace.text.files import FilePath
from wordspace.text.vocabulary import Vocabulary
from wordspace.vectors.analogy import ANALOGY_RULES, multiplied
from wordspace.vectors.geometry import best_first, cosine, row_lengths, unit_rows
from wordspace.vectors.reading import read_vectors
from wordspace.vectors.saving import write_projector, write_vectors

if TYPE_CHECKING:
    from torch.nn import Embedding

Ranking = list[tuple[str, float]]
Term = str | ArrayLike

_NO_NEIGHBOURS = "is zero, so it has no neighbours. Try another word."


class WordVectors:
    """A vector for each word. The table is a read-only float32 copy, so no answer can go stale.

    words: a list of distinct words, or a `Vocabulary`.
    matrix: a row for each of them.

    >>> vectors = ws.WordVectors(["tea", "coffee", "car"], [[1, 0], [4, 3], [0, 1]])
    >>> [(word, round(cosine, 2)) for word, cosine in vectors.most_similar("tea")]
    [('coffee', 0.8), ('car', 0.0)]
    """

    def __init__(self, words: Iterable[str], matrix: ArrayLike) -> None:
        self._vocabulary = words if isinstance(words, Vocabulary) else Vocabulary(words)
        self._matrix = _read_only(np.array(matrix, dtype=np.float32, order="C"))
        if self._matrix.ndim != 2 or len(self._matrix) != len(self) or not self._matrix.size:
            raise ValueError(
                f"The matrix needs one row for each of the {len(self)} words, and at least one "
                f"value; its shape is {self._matrix.shape}."
            )
        if np.isfinite(self._lengths).all():
            return
        if not (finite := np.isfinite(self._matrix).all(axis=1)).all():
            word = self.words[finite.argmin()]
            raise ValueError(f"The vector of {word!r} holds NaN or infinity. Mend or remove it.")

    @classmethod
    def load(cls, path: FilePath, limit: int | None = None) -> Self:
        """Read word2vec, GloVe or fastText text, or word2vec binary if `path` ends in .bin.

        Either may also end in .gz. With `limit`, only that many words are read, from the top.
        """
        if limit is not None:
            require_int(limit=limit)
        words, matrix = read_vectors(Path(path).expanduser(), limit)
        return cls.adopt(Vocabulary(words), matrix)

    @classmethod
    def adopt(cls, vocabulary: Vocabulary, matrix: Floats) -> Self:
        """Take over a `vocabulary` and a finite float32 `matrix` that nobody else holds."""
        vectors = cls.__new__(cls)
        vectors._vocabulary, vectors._matrix = vocabulary, _read_only(matrix)
        return vectors

    def save(self, path: FilePath) -> None:
        """Write word2vec's text format, or binary if `path` ends in .bin. Add .gz to compress."""
        write_vectors(Path(path).expanduser(), self._vocabulary.words, self._matrix)

    def save_projector(self, folder: FilePath) -> None:
        """Write vectors.tsv and metadata.tsv in a `folder`, for the Embedding Projector."""
        write_projector(Path(folder).expanduser(), self._vocabulary.words, self._matrix)

    def to_torch(self, freeze: bool = True) -> "Embedding":
        """A `torch.nn.Embedding` with a copy of the matrix. A word's id is `vocabulary[word]`.

        freeze: keep the copy as it is while the rest of a network trains.
        """
        import torch  # slow to import, and nothing else here needs it

        return torch.nn.Embedding.from_pretrained(torch.tensor(self._matrix), freeze=freeze)

    @property
    def vocabulary(self) -> Vocabulary:
        """The words, with each one's row and count."""
        return self._vocabulary

    @property
    def words(self) -> list[str]:
        """The word of each row."""
        return list(self._vocabulary)

    @property
    def matrix(self) -> Floats:
        """A row for each word. It cannot be changed."""
        return self._matrix

    @cached_property
    def unit(self) -> Floats:
        """The matrix with every row scaled to length 1."""
        return _read_only(unit_rows(self._matrix))

    def similarity(self, a: str, b: str) -> float:
        """The cosine between the vectors of the words `a` and `b`."""
        return cosine(self[a], self[b])

    def most_similar(
        self,
        query: Term | None = None,
        top: int = 10,
        *,
        positive: Iterable[Term] = (),
        negative: Iterable[Term] = (),
    ) -> Ranking:
        """The nearest words, each with its cosine. Words that are given are left out.

        query: a word or a vector.
        top: the most words to give.
        positive, negative: words or vectors to add and to subtract, each scaled to length 1.
        """
        terms: list[tuple[np.ufunc, Term]] = [(np.add, query)] if query is not None else []
        for combine, given in ((np.add, positive), (np.subtract, negative)):
            terms += [(combine, term) for term in ([given] if isinstance(given, str) else given)]
        if not terms:
            raise TypeError("Give a word or a vector, or lists of them as positive= and negative=.")
        direction, inputs = np.zeros(self._matrix.shape[1], np.float32), []
        for operation, term in terms:
            if isinstance(term, str):
                inputs.append(row := self._vocabulary[term])
                if not self._matrix[row].any():
                    raise ValueError(f"The vector of {term!r} {_NO_NEIGHBOURS}")
            unit = self._unit_row(row) if isinstance(term, str) else self._unit_query(term)
            operation(direction, unit, out=direction)
        if (length := math.sqrt(direction.dot(direction))) < 1e-6:
            raise ValueError(
                "positive and negative cancel out, so there is no direction to follow."
            )
        return self._best(self._cosines(direction / length), top, inputs)

    def analogy(
        self,
        a: str,
        b: str,
        c: str,
        top: int = 10,
        rule: Literal["add", "mul"] = "add",
        exclude_inputs: bool = True,
    ) -> Ranking:
        """The `top` answers to "`a` is to `b` as `c` is to what?", each with its score.

        rule: "add" is 3CosAdd, the cosine with b - a + c. "mul" is 3CosMul.
        exclude_inputs: leave out a, b and c, one of which would often win.
        """
        require_choice(ANALOGY_RULES, rule=rule)
        inputs = [self._vocabulary[word] for word in (a, b, c)]
        units, excluded = list(map(self._unit_row, inputs)), inputs if exclude_inputs else []
        if rule == "mul":
            return self._best(multiplied(*map(self._cosines, units)), top, excluded)
        direction = units[1] - units[0] + units[2]
        direction /= math.sqrt(direction.dot(direction)) or 1
        return self._best(self._cosines(direction), top, excluded)

    def subset(self, words: Iterable[str]) -> "WordVectors":
        """The vectors of just these words, in this order."""
        rows = [self._vocabulary[word] for word in Vocabulary(words)]
        return WordVectors(self._vocabulary.take(rows), self._matrix[rows])

    def average(self, corpus: Corpus, tokenizer: Splitter | None = None) -> Floats:
        """For each document of a `corpus`, the mean vector of its known words, or else zeros.

        tokenizer: a `Tokenizer`, or any function from a string to its tokens.
        """
        from wordspace.vectors.averaging import average  # loads SciPy

        return average(corpus, tokenizer, self._vocabulary, self._matrix)

    @cached_property
    def _lengths(self) -> Floats:
        """Each row's length, or 1 for a row of zeros, so that it can divide."""
        lengths = row_lengths(self._matrix)
        return np.where(lengths == 0, 1, lengths)

    def _cosines(self, direction: Floats) -> Floats:
        return self._matrix @ direction / self._lengths

    def _best(self, scores: Floats, top: int, excluded: list[int]) -> Ranking:
        scores[excluded] = -np.inf
        return [(self._vocabulary.words[row], scores.item(row)) for row in best_first(scores, top)]

    def _unit_row(self, row: int) -> Floats:
        return self._matrix[row] / self._lengths[row]

    def _unit_query(self, term: ArrayLike) -> Floats:
        vector = np.asarray(term)
        is_numbers = vector.shape == self._matrix.shape[1:] and vector.dtype.kind in "biuf"
        if not is_numbers or not math.isfinite(length := math.hypot(*vector.tolist())):
            raise ValueError(
                f"The query must be a word or {self._matrix.shape[1]} finite numbers. "
                "For several words, pass positive=[...]."
            )
        if not length:
            raise ValueError(f"The query {_NO_NEIGHBOURS}")
        return (vector / length).astype(np.float32)

    def __getitem__(self, word: str) -> Floats:
        return self._matrix[self._vocabulary[word]]

    def __contains__(self, word: object) -> bool:
        return word in self._vocabulary

    def __iter__(self) -> Iterator[str]:
        return iter(self._vocabulary)

    def __len__(self) -> int:
        return len(self._vocabulary)

    def __reduce__(self) -> tuple[Any, ...]:
        return WordVectors, (self._vocabulary, self._matrix)  # a copy must be read-only too

    def __sklearn_clone__(self) -> Self:
        return self  # it cannot change, so a grid search need not copy it for every fit

    def __repr__(self) -> str:
        return f"<WordVectors: {len(self):,} words, {self._matrix.shape[1]} dimensions>"


def _read_only(matrix: Floats) -> Floats:
    matrix.flags.writeable = False
    if isinstance(matrix.base, np.ndarray):
        matrix.base.flags.writeable = False
    return matrix.view()  # NumPy refuses to make a view of a read-only array writeable again
