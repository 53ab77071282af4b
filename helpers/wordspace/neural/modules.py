"""word2vec as torch modules that a learner can train. Calling one returns its loss.

`inputs` holds one word an example for skip-gram, shape (batch,), or a context for CBOW, shape
(batch, places) with -1 in the empty places. `targets` holds the word to predict.
"""

import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn

from wordspace.neural.huffman import HuffmanTree
from wordspace.neural.objectives import (
    combine_context,
    full_softmax_loss,
    hierarchical_loss,
    negative_sampling_loss,
)
from wordspace.neural.sampling import noise_distribution
from wordspace.support.checks import require_choice, require_int
from wordspace.text.ids import BREAK


class TwoEmbeddings(nn.Module):
    """Small random input vectors and zero output vectors, as word2vec starts."""

    def __init__(self, words: int, outputs: int, dim: int, combine: str, seed: int) -> None:
        super().__init__()
        require_int(words=words, dim=dim)
        require_choice(["mean", "sum"], combine=combine)
        self.combine = combine
        self.generator = torch.Generator().manual_seed(int(seed))
        start = (torch.rand(words, dim, generator=self.generator) - 0.5) / dim
        self.input = nn.Embedding.from_pretrained(start, freeze=False)
        self.output = nn.Embedding.from_pretrained(torch.zeros(outputs, dim), freeze=False)

    def hidden(self, inputs: Tensor) -> Tensor:
        """h: the word's input vector for skip-gram, the combined context for CBOW."""
        if inputs.ndim == 1:
            return self.input(inputs)  # (batch, dim)
        return combine_context(self.input(inputs.clamp(min=0)), inputs != BREAK, self.combine)


class FullSoftmax(TwoEmbeddings):
    """One output vector a word, and all of them scored for every example."""

    def __init__(self, words: int, dim: int, combine: str = "mean", seed: int = 0) -> None:
        super().__init__(words, words, dim, combine, seed)

    def forward(self, inputs: Tensor, targets: Tensor) -> Tensor:
        return full_softmax_loss(self.hidden(inputs), self.output.weight, targets)


class HierarchicalSoftmax(TwoEmbeddings):
    """One output vector for each inner node of the Huffman tree of `counts`."""

    def __init__(self, counts: ArrayLike, dim: int, combine: str = "mean", seed: int = 0) -> None:
        tree = HuffmanTree(counts)
        super().__init__(len(tree.lengths), len(tree.children), dim, combine, seed)
        self.nodes = nn.Buffer(torch.tensor(tree.nodes))  # (V, depth)
        self.signs = nn.Buffer(torch.tensor(tree.signs))  # (V, depth)

    def forward(self, inputs: Tensor, targets: Tensor) -> Tensor:
        path = self.output(self.nodes[targets])  # (batch, depth, dim)
        return hierarchical_loss(self.hidden(inputs), path, self.signs[targets])


class NegativeSampling(TwoEmbeddings):
    """One output vector a word, but only the target and a few noise words are scored."""

    def __init__(
        self, counts: ArrayLike, dim: int, negatives: int = 5, combine: str = "mean", seed: int = 0
    ) -> None:
        require_int(negatives=negatives)
        noise = torch.tensor(noise_distribution(counts))  # (V,)
        super().__init__(len(noise), len(noise), dim, combine, seed)
        self.noise, self.negatives = noise, negatives

    def forward(self, inputs: Tensor, targets: Tensor, noise: Tensor | None = None) -> Tensor:
        if noise is None:
            draws = len(targets) * self.negatives
            noise = torch.multinomial(self.noise, draws, True, generator=self.generator)
            noise = noise.view(len(targets), -1).to(targets.device)  # (batch, K)
        return negative_sampling_loss(self.hidden(inputs), self.output(targets), self.output(noise))
