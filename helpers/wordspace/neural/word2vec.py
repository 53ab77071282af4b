"""word2vec: CBOW and skip-gram (Mikolov et al. 2013).

Each word has an input vector, a row of V, and an output vector, a row of U. Training is one small
update, repeated at every token. Here it is for skip-gram with negative sampling, in plain NumPy:

>>> V, U = np.random.default_rng(0).normal(size=(2, 6, 4))  # 6 words, 4 dimensions
>>> window, rate = [0, 2], 0.1  # the words around the centre, which is word 1
>>> outputs, labels = [1, 4, 5], [1, 0, 0]  # yes to the centre, and no to two noise words
>>> H, U_out = V[window], U[outputs]  # (2, 4) and (3, 4)
>>> scores = H @ U_out.T  # (2, 3): a dot product for each pair
>>> predictions = 1 / (1 + np.exp(-scores))  # the sigmoid
>>> E = rate * (labels - predictions)  # truth minus prediction, so adding goes down the gradient
>>> new_V, new_U = V.copy(), U.copy()
>>> new_V[window] += E @ U_out
>>> new_U[outputs] += E.T @ H

The library runs a compiled form of those lines, which gives the same vectors:

>>> from wordspace.neural.steps import word2vec_step
>>> fast_V, fast_U, loss = word2vec_step("skipgram", V, window, U, outputs, labels, rate)
>>> np.allclose(fast_V, new_V, atol=1e-5), np.allclose(fast_U, new_U, atol=1e-5)
(True, True)

In the lessons, skip-gram's centre predicts each neighbour. Here each neighbour predicts the centre.
Over a whole text those are the same pairs, and this way a window can share its noise words.
In CBOW, H is one row, the window's mean, and each word gets an equal share of that row's change.
In hierarchical softmax, the outputs are the nodes on the centre's path, and the labels its turns.

Where each step of the lessons lives:

    tokens to ids, and the random start    `Word2Vec.fit`, below
    dropping tokens of common words        `keep_probability` and `subsample` in sampling.py
    the noise distribution                 `noise_distribution` in sampling.py
    Huffman's tree                         huffman.py
    choosing the outputs and labels        `NoiseDecisions` and `PathDecisions` in window_trainer.py
    the epochs, and the falling rate       `WindowTrainer.train` in window_trainer.py
    each window's random radius            `WindowTrainer._job` in window_trainer.py
    the update above, compiled             `skipgram_step` and `cbow_step` in kernels.py
    the full softmax, in torch             `Word2Vec._train_softmax`, below
"""

from typing import Literal, NamedTuple, Self

import numpy as np

from wordspace.neural import continuing
from wordspace.neural.examples import cbow_examples, skipgram_pairs
from wordspace.neural.layout import WHOLE_WORDS, Pieces, padded_width, random_start, unpadded
from wordspace.neural.outcome import Mask, fingerprint, require_learnt
from wordspace.neural.sampling import keep_probability, subsample
from wordspace.neural.window_trainer import NoiseDecisions, PathDecisions, WindowTrainer
from wordspace.support.arrays import Floats
from wordspace.support.checks import require_between, require_choice, require_int, require_positive
from wordspace.support.memory import require_memory
from wordspace.support.model import Model
from wordspace.text.corpus import Corpus, Splitter
from wordspace.text.ids import Ids, require_neighbours
from wordspace.text.numbered import Numbered, encode
from wordspace.text.vocabulary import Vocabulary
from wordspace.vectors.word_vectors import WordVectors

Auto = Literal["auto"]

_DEFAULT_DIM = 100


class Inputs(NamedTuple):
    """The input vectors before training."""

    V: Floats
    pieces: Pieces = WHOLE_WORDS
    fresh: Mask | bool = True  # which rows are random


class Word2Vec(Model):
    """Word vectors learnt by predicting which words stand near which.

    architecture: "skipgram" predicts from one word, "cbow" from the mean of a window.
    output: "negative" sampling or "hierarchical" softmax, both compiled; or the full "softmax"
        in torch, which is for teaching: it is slow, and its window does not shrink.
    dim: the length of each vector.
    window: the farthest context. Each centre word draws its radius from 1 to `window`.
    negatives: how many noise words each prediction is set against.
    min_count, max_words: keep words seen this often, and at most this many.
    sample: the sub-sampling threshold; 0 keeps every token.
    sample, epochs, learning_rate: "auto" suits them to the corpus and the variant.
    init: trained vectors to go on from, which also set `dim`. Their words keep their rows in
        `vectors_` and new words follow; `vocabulary_` holds only the words of this corpus.
    tokenizer: a `Tokenizer`, or any function from a string to its tokens.
    seed: for the random start and every draw.
    threads: with 1, a seed always gives the same vectors on one machine. With more, threads
        update shared vectors without locks, so runs are faster and no two are identical.

    After `fit`: `vectors_` (the input vectors), `output_matrix_`, `vocabulary_`, `losses_` (the
    mean for a prediction, each epoch), and the `sample_` and `learning_rate_` that were used.

    >>> vectors = ws.Word2Vec(dim=20, min_count=1).fit(ws.datasets.toy("en").texts).vectors_
    >>> vectors["team"].shape
    (20,)
    """

    def __init__(
        self,
        architecture: Literal["skipgram", "cbow"] = "skipgram",
        output: Literal["negative", "hierarchical", "softmax"] = "negative",
        *,
        dim: int = _DEFAULT_DIM,
        window: int = 10,
        negatives: int = 5,
        sample: float | Auto = "auto",
        min_count: int = 5,
        max_words: int | None = None,
        epochs: int | Auto = "auto",
        learning_rate: float | Auto = "auto",
        init: WordVectors | None = None,
        tokenizer: Splitter | None = None,
        threads: int = 1,
        seed: int = 0,
    ) -> None:
        self.architecture = architecture
        self.output = output
        self.dim = dim
        self.window = window
        self.negatives = negatives
        self.sample = sample
        self.min_count = min_count
        self.max_words = max_words
        self.epochs = epochs
        self.learning_rate = learning_rate
        self.init = init
        self.tokenizer = tokenizer
        self.threads = threads
        self.seed = seed

    def fit(self, corpus: Corpus, y: object = None) -> Self:
        """Learn vectors from a `corpus` of strings or token lists. `y` is ignored."""
        self._check_settings()
        # 1. Turn the tokens into ids.
        if self.init is None:
            ids, vocabulary = encode(corpus, self.min_count, self.max_words, self.tokenizer)
        else:  # only for going on from trained vectors
            text = continuing.respelt(Numbered.read(corpus, self.tokenizer), self.init)
            vocabulary = continuing.words_to_train(text, self.init, self.min_count, self.max_words)
            ids = text.translate(vocabulary)
        require_neighbours(ids)
        size, tokens = len(vocabulary), int(vocabulary.counts.sum())
        if size < 2:
            raise ValueError(
                f"Only {vocabulary.words[0]!r} is kept, and prediction needs two words or more. "
                f"Lower min_count={self.min_count}, raise max_words or add text."
            )
        # 2. Start from random input vectors. V has extra columns of zeros, for speed.
        # `pieces` matters only to FastText, which builds each word from subwords.
        dim = int(self.dim) if self.init is None else self.init.matrix.shape[1]
        rng = np.random.default_rng(self.seed)
        V, pieces, is_random_row = self._inputs(vocabulary, dim, rng)
        untrained = fingerprint(V[:, :dim])  # to check afterwards that the vectors moved
        # 3. Settle the "auto" settings, and each word's chance of surviving sub-sampling.
        # A small corpus has no tokens to spare. A word is kept whole up to a share of 2.6 × sample,
        # so 50 / tokens keeps all of a word seen under 130 times.
        self.sample_ = max(2e-4, 50 / tokens) if self.sample == "auto" else self.sample
        epochs = _epochs_for(tokens) if self.epochs == "auto" else self.epochs
        rate = self.learning_rate
        self.learning_rate_ = self._rate(epochs) if rate == "auto" else rate
        keep = keep_probability(vocabulary.counts, self.sample_)
        # 4. Train. This changes V in place, and makes the output vectors U.
        if self.output == "softmax":
            U, losses = self._train_softmax(V[:, :dim], ids, keep)
        else:
            U, losses = self._trainer(vocabulary, pieces, epochs).train(V, ids, keep, rng)
        # 5. Drop the extra columns, check, and keep the result.
        V = unpadded(V, dim)
        require_learnt(
            V,
            untrained,
            f"sample={self.sample_:.2g} keeps about {keep @ vocabulary.counts:,.0f} of "
            f"{tokens:,} tokens, for {len(losses)} epochs. "
            "Set sample=0, raise epochs or learning_rate, or add text.",
            is_random_row,
        )
        self.vectors_, self.output_matrix_ = self._word_vectors(vocabulary, V), unpadded(U, dim)
        self.vocabulary_, self.losses_ = vocabulary, losses
        return self

    def _inputs(self, vocabulary: Vocabulary, dim: int, rng: np.random.Generator) -> Inputs:
        self._require_room(2 * len(vocabulary) + len(self.init or ()), len(vocabulary), dim)
        V = random_start(len(vocabulary), dim, rng)
        if self.init is None:
            return Inputs(V)
        return Inputs(V, fresh=~continuing.copy_known(self.init, vocabulary, V[:, :dim]))

    def _require_room(self, rows: int, words: int, dim: int) -> None:
        copies = 4 if self.output == "softmax" else 1  # the gradient, and Adam's two averages
        require_memory(
            4.0 * copies * rows * padded_width(dim) + 200 * words,
            f"{type(self).__name__} with {words:,} words and dim={dim}",
            "Lower dim or max_words, or raise min_count.",
        )

    def _word_vectors(self, vocabulary: Vocabulary, V: Floats) -> WordVectors:
        if self.init is None:
            return WordVectors.adopt(vocabulary, V)
        return continuing.merged(self.init, vocabulary, V)

    def _check_settings(self) -> None:
        require_choice(["skipgram", "cbow"], architecture=self.architecture)
        require_choice(["negative", "hierarchical", "softmax"], output=self.output)
        require_int(dim=self.dim, window=self.window, threads=self.threads)
        require_int(int(self.output == "negative"), negatives=self.negatives)
        require_int(0, seed=self.seed)
        require_between(0, 1000, window=self.window, negatives=self.negatives, threads=self.threads)
        if self.sample != "auto":
            require_between(0, 1, sample=self.sample)
        if self.epochs != "auto":
            require_int(epochs=self.epochs)
        if self.learning_rate != "auto":
            require_positive(learning_rate=self.learning_rate)
        if self.init is None:
            return
        if not isinstance(self.init, WordVectors):
            raise TypeError(
                "init must be word vectors, such as model.vectors_ or WordVectors.load(path); "
                f"got a {type(self.init).__name__}."
            )
        if self.dim not in (_DEFAULT_DIM, width := self.init.matrix.shape[1]):
            raise ValueError(f"dim={self.dim}, but init has {width} dimensions. Leave dim out.")

    def _rate(self, epochs: int) -> float:
        if self.output == "softmax":
            return 0.01  # Adam's steps do not depend on the size of the gradient
        if self.architecture == "cbow":
            return 0.12  # each word gets only its share of the mean's gradient
        rate = float(np.clip(0.07 / epochs**0.5, 0.02, 0.03))  # few passes need longer steps
        # One step adds up the gradients of all its pairs, so many pairs need a lower rate.
        return min(rate, 0.32 / self.window, 0.4 / max(self.negatives, 1))

    def _trainer(self, vocabulary: Vocabulary, pieces: Pieces, epochs: int) -> WindowTrainer:
        counts = vocabulary.counts
        negative = self.output == "negative"
        return WindowTrainer(
            decide=NoiseDecisions(counts, int(self.negatives))
            if negative
            else PathDecisions(counts),
            cbow=self.architecture == "cbow",
            pieces=pieces,
            window=int(self.window),
            learning_rate=self.learning_rate_,
            epochs=epochs,
            threads=self.threads,
        )

    def _train_softmax(self, V: Floats, ids: Ids, keep: Floats) -> tuple[Floats, list[float]]:
        from wordspace.neural.modules import FullSoftmax  # only this variant needs torch
        from wordspace.neural.training import as_dataset, train

        ids = subsample(ids, keep, np.random.default_rng(self.seed))
        examples = cbow_examples if self.architecture == "cbow" else skipgram_pairs
        model = FullSoftmax(len(V), V.shape[1], seed=self.seed)
        inputs, U = model.input.weight.detach().numpy(), model.output.weight.detach().numpy()
        inputs[:], dataset = V, as_dataset(*examples(ids, self.window))
        if not len(dataset):
            return U, []
        history = train(model, dataset, self.epochs, 512, self.learning_rate_, seed=self.seed)
        V[:] = inputs
        return U, history.epochs


def _epochs_for(tokens: int) -> int:
    """More passes over less text: 5 for 20 million tokens or more, 9 for 8 million, 35 for one."""
    most = max(150, 10_000 // tokens)  # a toy corpus still needs thousands of steps
    return int(np.clip(round(35 * (tokens / 1e6) ** (-2 / 3)), 5, most))
