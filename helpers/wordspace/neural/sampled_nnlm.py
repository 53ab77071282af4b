"""An NNLM that can afford as many passes as word2vec. Importing this loads torch."""

from typing import Self

import numpy as np
import torch
from sklearn.base import BaseEstimator
from torch import Tensor, nn

from wordspace.neural.examples import nnlm_examples
from wordspace.neural.sampling import keep_probability, noise_distribution
from wordspace.neural.training import as_dataset, train
from wordspace.support.arrays import Floats
from wordspace.support.checks import require_between, require_int
from wordspace.text.corpus import Corpus
from wordspace.text.ids import BREAK
from wordspace.text.numbered import encode
from wordspace.vectors.word_vectors import WordVectors

_DIM, _HIDDEN, _RIVALS, _BATCH = 100, 64, 64, 2048


class _Network(nn.Module):
    """Lesson 5's layers. The softmax is over the next word and a few drawn at random."""

    def __init__(self, noise: Floats, context: int) -> None:
        super().__init__()
        self.noise = torch.tensor(noise, dtype=torch.float32)
        self.C = nn.Embedding(len(noise) + 1, _DIM)  # the last row is <s>
        self.hidden = nn.Linear(context * _DIM, _HIDDEN)
        self.U = nn.Embedding(len(noise), _HIDDEN)
        for table in (self.C, self.U):
            nn.init.normal_(table.weight, std=0.01)

    def forward(self, contexts: Tensor, targets: Tensor) -> Tensor:
        a = self.hidden(self.C(contexts).flatten(1)).tanh()
        rivals = torch.multinomial(self.noise, _RIVALS, replacement=True)
        u, others = self.U(torch.cat([targets, rivals])).split([len(targets), _RIVALS])
        logits = torch.cat([(a * u).sum(1, keepdim=True), a @ others.T], dim=1)
        return -logits.log_softmax(dim=1)[:, 0].mean()


class SampledNNLM(BaseEstimator):
    """The NNLM's word vectors, learnt with word2vec's two savings.

    Common words are sub-sampled as targets, though every word stays in the contexts, and each
    target competes with 64 noise words in place of the whole vocabulary. It gives no perplexity.

    context: how many earlier words predict the next.
    epochs: passes over the corpus.
    sample: the sub-sampling threshold, as in `Word2Vec`.
    learning_rate: the size of Adam's first steps.
    seed: fixes the start, the sampling and so the vectors.
    """

    def __init__(
        self,
        *,
        context: int = 4,
        epochs: int = 5,
        sample: float = 1e-4,
        learning_rate: float = 0.005,
        seed: int = 0,
    ) -> None:
        self.context = context
        self.epochs = epochs
        self.sample = sample
        self.learning_rate = learning_rate
        self.seed = seed

    def fit(self, corpus: Corpus, y: object = None) -> Self:
        """Learn `vectors_` from `corpus`. `y` is ignored."""
        require_int(context=self.context, epochs=self.epochs)
        require_between(0, 1, sample=self.sample)
        ids, vocabulary = encode(corpus)
        V, rng = len(vocabulary), np.random.default_rng(self.seed)
        contexts, targets = nnlm_examples(np.where(ids == BREAK, V, ids), self.context, start=V)
        kept = rng.random(len(targets)) < keep_probability(vocabulary.counts, self.sample)[targets]
        dataset = as_dataset(contexts[kept], targets[kept])
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(self.seed)
            network = _Network(noise_distribution(vocabulary.counts), self.context)
            train(network, dataset, self.epochs, _BATCH, self.learning_rate, seed=self.seed)
        self.vectors_ = WordVectors(vocabulary, network.C.weight.numpy(force=True)[:V])
        return self
