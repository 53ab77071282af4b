"""GloVe: weighted least squares on log counts (Pennington, Socher and Manning 2014)."""

from itertools import pairwise
from typing import Literal, NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from wordspace.counts.cooccurrence import Cooccurrence
from wordspace.neural.kernels import train_cells
from wordspace.neural.layout import Side, in_floats, make_side, random_start
from wordspace.neural.outcome import fingerprint, require_learnt, require_stable
from wordspace.neural.workers import thread_map
from wordspace.support.arrays import Floats
from wordspace.support.checks import require_between, require_int, require_positive
from wordspace.support.memory import require_memory
from wordspace.support.model import Model
from wordspace.support.progress import progress
from wordspace.text.corpus import Corpus, Splitter
from wordspace.text.ids import Ids
from wordspace.vectors.word_vectors import WordVectors

_WORK_PER_CALL = 50_000_000  # values updated; compiled code cannot be interrupted


def glove_weight(X: Floats, x_max: float, power: float = 0.75) -> Floats:
    """f(x) = min(1, (x / x_max)^¾): rare pairs count less, and common ones no more than 1."""
    return np.minimum(1, (X / x_max) ** power)


def starting_biases(X: csr_array) -> Floats:
    """Half of log(X_i / √total), with which b_i + c_j would explain all that frequency can.

    Rare words get few updates, and from zero they spend them all on learning that they are rare.
    Starting at zero scores lower on English similarity, and at the full value on Chinese.
    """
    totals = X.sum(axis=1)
    return np.log(np.where(totals > 0, totals / np.sqrt(totals.sum()), 1)) / 2


class Block(NamedTuple):
    """Non-zero cells in the order in which they are trained."""

    rows: Ids
    columns: Ids
    log_x: Floats
    f: Floats


def schedule(
    X: csr_array, x_max: float, power: float, rng: np.random.Generator
) -> list[list[Block]]:
    """The cells in rounds of shuffled blocks. Within a round no two blocks share a row or column.

    So threads never touch the same vector, and the result does not depend on how many there are.
    A block's few vectors also stay in the processor's cache.
    """
    # Word i is in group i % groups. With an even number, its rows would crowd the same cache slots.
    groups = min(X.shape[0] // 1200, 63) | 1
    rounds: list[list[Block]] = [[] for _ in range(groups)]
    for row_group in range(groups):
        band = X[row_group::groups].tocoo()
        rows = (band.row * groups + row_group).astype(np.int32)
        columns, x = band.col.astype(np.int32), band.data.astype(np.float32)
        turn = ((columns - row_group) % groups).astype(np.uint8)
        order = np.argsort(turn, kind="stable")
        ends = np.cumsum([0, *np.bincount(turn, minlength=groups)])
        for blocks, (a, b) in zip(rounds, pairwise(ends), strict=True):
            cells = rng.permutation(order[a:b])
            f = glove_weight(x[cells], x_max, power).astype(np.float32)
            blocks.append(Block(rows[cells], columns[cells], np.log(x[cells]), f))
    return rounds


class GloVe(Model):
    """Fits v_i·u_j + b_i + c_j to log X_ij, where a pair at distance d adds 1/d to X_ij.

    dim: the length of each vector.
    window, min_count, max_words, tokenizer: as in `Cooccurrence`.
    x_max, power: the weighting function; power=0 weighs all non-zero cells alike.
    epochs: "auto" takes more passes over a smaller table of counts.
    learning_rate: the size of AdaGrad's first steps.
    seed: for the random start and the order of the cells.
    threads: changes the speed and never the result.

    After `fit`: `vectors_` (v + u), `word_vectors_` (v), `context_vectors_` (u), `word_biases_`,
    `context_biases_`, `counts_` (X), `vocabulary_` and `losses_` (the mean a cell, each epoch).

    >>> ws.GloVe(dim=20, min_count=1).fit(ws.datasets.toy("en").texts).vectors_["team"].shape
    (20,)
    """

    def __init__(
        self,
        *,
        dim: int = 100,
        window: int = 10,
        x_max: float = 10,
        power: float = 0.75,
        min_count: int = 5,
        max_words: int | None = None,
        epochs: int | Literal["auto"] = "auto",
        learning_rate: float = 0.2,
        tokenizer: Splitter | None = None,
        threads: int = 1,
        seed: int = 0,
    ) -> None:
        self.dim = dim
        self.window = window
        self.x_max = x_max
        self.power = power
        self.min_count = min_count
        self.max_words = max_words
        self.epochs = epochs
        self.learning_rate = learning_rate
        self.tokenizer = tokenizer
        self.threads = threads
        self.seed = seed

    def fit(self, corpus: Corpus, y: object = None) -> Self:
        """Learn vectors from a `corpus` of strings or token lists. `y` is ignored."""
        require_int(dim=self.dim, threads=self.threads)
        require_int(0, seed=self.seed)
        require_positive(x_max=self.x_max, learning_rate=self.learning_rate)
        require_between(0, power=self.power)
        if self.epochs != "auto":
            require_int(epochs=self.epochs)
        counter = Cooccurrence(
            window=self.window,
            decay=True,
            min_count=self.min_count,
            max_words=self.max_words,
            tokenizer=self.tokenizer,
        ).fit(corpus)
        X, vocabulary = counter.matrix_, counter.vocabulary_
        words, contexts, start, losses = self._train(X)
        V, U = (in_floats(side.vectors)[:, : self.dim] for side in (words, contexts))
        advice = (
            f"{len(losses)} epochs over {X.nnz:,} cells from {vocabulary.counts.sum():,} tokens. "
            "Add text, or raise epochs or learning_rate."
        )
        require_learnt(V, start, advice)
        U[~V.any(axis=1)] = 0
        self.counts_, self.vocabulary_, self.losses_ = X, vocabulary, losses
        self.word_vectors_ = WordVectors(vocabulary, V)
        self.context_vectors_ = WordVectors(vocabulary, U)
        self.word_biases_, self.context_biases_ = words.biases, contexts.biases
        self.vectors_ = WordVectors(vocabulary, V + U)
        return self

    def _train(self, X: csr_array) -> tuple[Side, Side, Floats, list[float]]:
        rng, size = np.random.default_rng(self.seed), X.shape[0]
        epochs = _epochs_for(X.nnz) if self.epochs == "auto" else self.epochs
        require_memory(
            16 * X.nnz + 56.0 * size * self.dim,
            f"GloVe with {X.nnz:,} cells, {size:,} words and dim={self.dim}",
            "Lower dim, window or max_words, or raise min_count.",
        )
        rounds = schedule(X, self.x_max, self.power, rng)
        biases = starting_biases(X)
        words, contexts = (make_side(random_start(size, self.dim, rng), biases) for _ in range(2))
        rate, cells_per_call = np.float32(self.learning_rate), _WORK_PER_CALL // self.dim + 1

        def train_block(block: Block) -> float:
            rows, columns, log_x, f = block
            calls = (slice(a, a + cells_per_call) for a in range(0, len(rows), cells_per_call))
            return sum(
                train_cells(words, contexts, rows[c], columns[c], log_x[c], f[c], rate)
                for c in calls
            )

        V, U = in_floats(words.vectors), in_floats(contexts.vectors)
        start = fingerprint(V[:, : self.dim])
        untrained = sum(_loss_of_biases(block, biases) for r in rounds for block in r) / X.nnz
        losses = []
        bar = progress("GloVe", total=epochs * X.nnz, unit=" cells")
        with bar, thread_map(self.threads) as each:
            for _ in range(epochs):
                loss = 0.0
                for turn in rng.permutation(len(rounds)):
                    loss += sum(each(train_block, rounds[turn]))
                    bar.update(sum(len(block.rows) for block in rounds[turn]))
                losses.append(loss / X.nnz)
                require_stable(losses[-1], untrained, self.learning_rate, V, U)
        return words, contexts, start, losses


def _loss_of_biases(block: Block, biases: Floats) -> float:
    error = biases[block.rows] + biases[block.columns] - block.log_x
    return float(np.sum(block.f * error**2)) / 2


def _epochs_for(cells: int) -> int:
    """More passes over a smaller table: 10 for 50 million cells or more, 15 for 22 million."""
    most = max(100, 20_000 // cells)  # a toy table still needs thousands of steps
    return int(np.clip(round((5e9 / cells) ** 0.5), 10, most))
