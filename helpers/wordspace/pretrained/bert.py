"""BERT: embeddings, then blocks of attention and feed-forward layers. Lesson 10 builds it."""

from typing import Self

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional as F

from wordspace.pretrained.checkpoint import read_shape, read_tokenizer, read_weights
from wordspace.pretrained.linear import through
from wordspace.support.arrays import Floats
from wordspace.support.forking import survive_forks
from wordspace.text.files import FilePath

survive_forks()


class Block(nn.Module):
    """Each token gathers from the others by attention, and is then transformed alone.

    dim: the length of a token's vector.
    heads: how many attentions run side by side, each on dim / heads of the numbers.
    hidden: the width of the feed-forward layer.
    eps: what a layer norm adds to the variance, so that it never divides by zero.
    """

    def __init__(self, dim: int, heads: int, hidden: int, eps: float = 1e-12) -> None:
        super().__init__()
        self.heads = heads
        self.query, self.key, self.value, self.mix = (nn.Linear(dim, dim) for _ in range(4))
        self.up, self.down = nn.Linear(dim, hidden), nn.Linear(hidden, dim)
        self.norm1, self.norm2 = nn.LayerNorm(dim, eps), nn.LayerNorm(dim, eps)

    def forward(self, x: Tensor, visible: Tensor | None = None) -> Tensor:
        """x: (texts, tokens, dim). visible: True where a query may look at a key."""
        q, k, v = (  # each is (texts, heads, tokens, d)
            through(x, layer).unflatten(-1, (self.heads, -1)).transpose(1, 2)
            for layer in (self.query, self.key, self.value)
        )
        gathered = F.scaled_dot_product_attention(q, k, v, visible)  # softmax(q kᵀ / √d) v
        x = self.norm1(x + through(gathered.transpose(1, 2).flatten(2), self.mix))
        return self.norm2(x + through(x, self.up, F.gelu, self.down))


class Head(nn.Module):
    """The layer that fills blanks. Its output vectors are the model's own embeddings."""

    def __init__(self, size: int, dim: int, eps: float) -> None:
        super().__init__()
        self.transform, self.norm3 = nn.Linear(dim, dim), nn.LayerNorm(dim, eps)
        self.bias = nn.Parameter(torch.empty(size))

    def forward(self, x: Tensor, words: Tensor) -> Tensor:
        """A logit for each row of `words`, from each vector of `x`."""
        return F.linear(self.norm3(F.gelu(self.transform(x))), words, self.bias)


class Bert(nn.Module):
    """A vector for each token in its context. `Bert.load` gives one with real weights.

    size: how many subwords there are.
    limit: how many positions there are, and so the most tokens in a text.
    layers: how many blocks there are.
    dim, heads, hidden, eps: as in `Block`.

    >>> bert = Bert.load("sentence-transformers/all-MiniLM-L6-v2")
    >>> bert.tokens("Green teapots")
    ['[CLS]', 'green', 'tea', '##pot', '##s', '[SEP]']
    >>> bert.states("Green teapots").shape
    (7, 6, 384)
    """

    tokenizer: Tokenizer
    head: Head

    def __init__(
        self, size: int, limit: int, dim: int, layers: int, heads: int, hidden: int, eps: float
    ) -> None:
        super().__init__()
        self.words = nn.Parameter(torch.empty(size, dim))
        self.positions = nn.Parameter(torch.empty(limit, dim))
        self.segment = nn.Parameter(torch.empty(dim))  # marks the first of two texts; we give one
        self.norm = nn.LayerNorm(dim, eps)
        self.blocks = nn.ModuleList(Block(dim, heads, hidden, eps) for _ in range(layers))

    @classmethod
    def load(cls, model: FilePath, *, head: bool = False) -> Self:
        """Read a `model`: a folder or a name, such as "distilbert/distilbert-base-uncased".

        With `head`, also read the layer that fills blanks: `bert.head(bert(ids), bert.words)`.
        """
        with torch.device("meta"):  # shapes alone: random weights would only be replaced
            bert = cls(**read_shape(model))
            if head:
                bert.head = Head(len(bert.words), len(bert.segment), bert.norm.eps)
        bert.tokenizer = read_tokenizer(model, len(bert.words))
        bert.load_state_dict(read_weights(model, bert.state_dict()), assign=True)
        return bert.requires_grad_(False)

    def embed(self, ids: Tensor) -> Tensor:
        """The input of the first block, for ids of shape (texts, tokens)."""
        length, limit = ids.shape[1], len(self.positions)
        if length > limit:
            raise ValueError(
                f"The text has {length:,} tokens, and this model has {limit} positions. "
                "Cut it, or use SentenceEncoder, which reads a long text in windows."
            )
        return self.norm(self.words[ids] + self.segment + self.positions[:length])

    def forward(self, ids: Tensor, real: Tensor | None = None) -> Tensor:
        """The last block's output. `real` has the shape of `ids`, and is False at padding."""
        x, visible = self.embed(ids), None if real is None else real.bool()[:, None, None, :]
        for block in self.blocks:
            x = block(x, visible)
        return x

    def tokens(self, text: str) -> list[str]:
        """A text's subwords, between the model's start and end marks."""
        return self.tokenizer.encode(text).tokens

    @torch.inference_mode()
    def states(self, text: str) -> Floats:
        """A text's vectors as (layers + 1, tokens, dim): embeddings, then each block's output."""
        states = [self.embed(torch.tensor([self.tokenizer.encode(text).ids]))]
        for block in self.blocks:
            states.append(block(states[-1]))
        return torch.cat(states).numpy()
