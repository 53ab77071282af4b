"""The neural network language model (Bengio, Ducharme, Vincent and Jauvin 2003)."""

from collections.abc import Iterable
from typing import Literal, Self

import numpy as np
import torch
from torch import Tensor, nn

from wordspace.neural.examples import nnlm_examples
from wordspace.neural.objectives import nnlm_scores, softmax_loss
from wordspace.neural.training import as_dataset, batches, find_device, train
from wordspace.prediction.language_model import UNKNOWN_ID, LanguageModel
from wordspace.support.arrays import Floats
from wordspace.support.checks import require_fitted, require_int
from wordspace.support.memory import require_memory
from wordspace.support.progress import progress
from wordspace.text.corpus import Corpus, Splitter
from wordspace.text.ids import Ids
from wordspace.vectors.word_vectors import WordVectors


class NNLMNetwork(nn.Module):
    """The parameters, under the paper's names. Calling the network returns its loss."""

    def __init__(
        self, V: int, context: int, dim: int, hidden: int, direct: bool = False, seed: int = 0
    ) -> None:
        super().__init__()
        generator = torch.Generator().manual_seed(int(seed))

        def matrix(rows: int, columns: int) -> nn.Parameter:
            return nn.Parameter(torch.randn(rows, columns, generator=generator) / columns**0.5 / 2)

        self.C = matrix(V + 1, dim)  # the last row is <s>
        self.H, self.d = matrix(hidden, context * dim), nn.Parameter(torch.zeros(hidden))
        self.U, self.b = matrix(V, hidden), nn.Parameter(torch.zeros(V))
        self.W = nn.Parameter(torch.zeros(V, context * dim)) if direct else None

    def scores(self, contexts: Tensor) -> Tensor:
        """Look up each context word's row of C, lay the rows side by side, score every word."""
        x = nn.functional.embedding(contexts, self.C).flatten(1)  # (batch, context × dim)
        return nnlm_scores(x, self.H, self.d, self.U, self.b, self.W)  # (batch, V)

    def forward(self, contexts: Tensor, targets: Tensor) -> Tensor:
        return softmax_loss(self.scores(contexts), targets)


class NNLM(LanguageModel):
    """Predicts a token from the vectors of the `context` tokens before it.

    dim, hidden: the length of a word's vector, and the size of the hidden layer.
    direct: also connect the word vectors straight to the output.
    min_count, max_words: rarer words become <unk>. `vocabulary` lists the words instead.
        Time grows in step with the vocabulary, so a few thousand words suit a CPU.
    epochs: "auto" is 3, or on a small corpus as many as make 300 updates.
    batch_size, learning_rate, weight_decay: for Adam. The rate falls to 0 as training goes on.
    tokenizer: a `Tokenizer`, or any function from a string to its tokens.
    seed: for the random start and the order of the examples.
    device: where torch computes, such as "cpu", "cuda" or "mps".

    After `fit`: `network_`, `vectors_` (the rows of C), `losses_` (an epoch), `batch_losses_`.
    """

    def __init__(
        self,
        *,
        context: int = 4,
        dim: int = 64,
        hidden: int = 128,
        direct: bool = False,
        epochs: int | Literal["auto"] = "auto",
        batch_size: int = 512,
        learning_rate: float = 0.005,
        weight_decay: float = 1e-5,
        min_count: int = 1,
        max_words: int | None = 10_000,
        vocabulary: Iterable[str] | None = None,
        tokenizer: Splitter | None = None,
        device: str = "cpu",
        seed: int = 0,
    ) -> None:
        self.context = context
        self.dim = dim
        self.hidden = hidden
        self.direct = direct
        self.epochs = epochs
        self.batch_size = batch_size
        self.learning_rate = learning_rate
        self.weight_decay = weight_decay
        self.min_count = min_count
        self.max_words = max_words
        self.vocabulary = vocabulary
        self.tokenizer = tokenizer
        self.device = device
        self.seed = seed

    def fit(self, corpus: Corpus, y: object = None) -> Self:
        """Train the network. Each document of the `corpus` is one sentence. `y` is ignored."""
        require_int(context=self.context, dim=self.dim, hidden=self.hidden)
        require_int(batch_size=self.batch_size)
        require_int(0, seed=self.seed)
        device = find_device(self.device)
        ids, vocabulary = self._prepare(corpus, self.min_count, self.max_words, self.vocabulary)
        V = len(vocabulary)
        inputs = self.context * self.dim
        weights = V * (self.dim + self.hidden + self.direct * inputs) + self.hidden * inputs
        require_memory(
            16 * (weights + V * min(self.batch_size, len(ids))) + 24 * self.context * len(ids),
            f"An NNLM with {V:,} words on {len(ids):,} tokens",
            "Lower max_words, dim, hidden, context or batch_size.",
        )
        dataset = as_dataset(*nnlm_examples(ids, self.context, start=V))
        network = NNLMNetwork(V, self.context, self.dim, self.hidden, self.direct, self.seed)
        history = train(
            network.to(device),
            dataset,
            self.epochs,
            self.batch_size,
            self.learning_rate,
            self.weight_decay,
            self.seed,
        )
        self.vocabulary_, self.network_ = vocabulary, network
        self.losses_, self.batch_losses_ = history.epochs, history.batches
        return self

    @property
    def vectors_(self) -> WordVectors:
        """The rows of C for the real words that training saw."""
        require_fitted(self, "vocabulary_")
        seen = [i for i in np.flatnonzero(self.vocabulary_.counts).tolist() if i > UNKNOWN_ID]
        return WordVectors(self.vocabulary_.take(seen), self.network_.C.numpy(force=True)[seen])

    @torch.no_grad()
    def _log_softmax(self, contexts: Tensor) -> Tensor:
        return self.network_.scores(contexts.to(self.network_.C.device)).log_softmax(dim=-1)

    def _log_probs(self, ids: Ids) -> Floats:
        dataset = as_dataset(*nnlm_examples(ids, self.context, start=len(self.vocabulary_)))
        log_probs, done = np.empty(len(dataset)), 0
        for contexts, targets in progress("Scoring", batches(dataset, self.batch_size)):
            chosen = self._log_softmax(contexts)[torch.arange(len(targets)), targets]
            log_probs[done : done + len(targets)] = chosen.numpy(force=True)
            done += len(targets)
        return log_probs

    def _next(self, history: list[int]) -> Floats:
        context = (history[:1] * self.context + history)[-self.context :]
        p = np.exp(self._log_softmax(torch.tensor([context]))[0].numpy(force=True).astype(float))
        return p / p.sum()
