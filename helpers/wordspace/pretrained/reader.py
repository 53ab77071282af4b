"""A sentence encoder's machinery: text to windows of ids, and windows to vectors."""

import math
import warnings
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import islice

import numpy as np
import torch

from wordspace.datasets.pretrained import MULTILINGUAL_ENCODER, model_folder
from wordspace.pretrained.bert import Bert
from wordspace.pretrained.checkpoint import read_recipe
from wordspace.pretrained.linear import Linear
from wordspace.support.arrays import Floats
from wordspace.support.progress import progress
from wordspace.text.corpus import Corpus, Ids, each_document, text_of
from wordspace.text.files import FilePath
from wordspace.vectors.geometry import unit_rows

_BATCH_TOKENS = 1024  # enough for fast matrix products, few enough to stay in the cache
_MOST_PADDING = 0.05
_OVERLAP = 0.25
# Outputs alone blur which word was used, and search much worse in Chinese.
_OUTPUT_SHARE = 0.25


class Reader:
    def __init__(self, model: FilePath) -> None:
        limit, self.lower = read_recipe(model)  # first, so that a refusal downloads no weights
        self.model, self.bert = model, Bert.load(model)
        for layer in self.bert.modules():
            if isinstance(layer, Linear):
                layer.pack()
        self.start, self.end = self.bert.tokenizer.encode("").ids
        self.room = int(min(limit or math.inf, len(self.bert.positions))) - 2
        self.size, self.dim = self.bert.words.shape
        self._table = np.zeros((self.size, self.dim), np.float32)
        self._distilled = np.zeros(self.size, bool)

    def ids(self, corpus: Corpus) -> list[Ids]:
        """Each document's subwords, all of them, without the start and end marks."""
        # tokenizers refuses half an emoji, which a Python string may hold.
        texts = (text_of(d).encode("utf-8", "ignore").decode() for d in each_document(corpus))
        tokenizer, found = self.bert.tokenizer, []
        while batch := [text.lower() if self.lower else text for text in islice(texts, 256)]:
            encodings = tokenizer.encode_batch_fast(batch, add_special_tokens=False)
            found += [np.array(encoding.ids, np.int32) for encoding in encodings]
        if found and (unknown := tokenizer.token_to_id("[UNK]")) is not None:
            lost = np.concatenate(found) == unknown
            if lost.sum() > max(1, 0.2 * len(lost)):
                warnings.warn(
                    f"{self.model} does not know {lost.mean():.0%} of these tokens. For text "
                    f"that is not English, use {MULTILINGUAL_ENCODER}.",
                    stacklevel=4,
                )
        return found

    def windows(self, ids: Ids) -> list[Ids]:
        """The fewest full windows that cover a text, each sharing a quarter or more of the next."""
        if len(ids) <= self.room:
            return [ids]
        last = len(ids) - self.room
        steps = math.ceil(last / (self.room * (1 - _OVERLAP)))
        return [ids[last * i // steps :][: self.room] for i in range(steps + 1)]

    @torch.inference_mode()
    def encode(self, windows: Sequence[Ids]) -> Floats:
        """A unit row a window: the mean of BERT's output. An empty window gets zeros."""
        rows = np.zeros((len(windows), self.dim), np.float32)
        lengths = np.array([len(window) + 2 for window in windows], int)
        with progress("Encoding", total=int(lengths.sum()), unit=" tokens") as bar:
            for batch in _batches(lengths):
                ids = np.full((len(batch), lengths[batch[0]]), self.end)
                ids[:, 0] = self.start
                for row, position in zip(ids, batch, strict=True):
                    row[1 : lengths[position] - 1] = windows[position]
                real = torch.from_numpy(np.arange(ids.shape[1]) < lengths[batch, None])
                states = self.bert(torch.from_numpy(ids), None if real.all() else real)
                rows[batch] = (states * real[..., None]).sum(dim=1).numpy()
                bar.update(int(real.sum()))
        return unit_rows(rows)

    def table(self, needed: Ids) -> Floats:
        """A static row for each subword, computed when it is first needed."""
        new = np.unique(needed[~self._distilled[needed]])
        with progress("Distilling", total=len(new), unit=" subwords") as bar:
            for first in range(0, len(new), _BATCH_TOKENS // 3):
                ids = new[first : first + _BATCH_TOKENS // 3]
                self._table[ids] = self._rows(ids)
                self._distilled[ids] = True
                bar.update(len(ids))
        return self._table

    @cached_property
    def _sample(self) -> Floats:
        return self._alone(np.linspace(0, self.size - 1, 256, dtype=np.int32))

    def _rows(self, ids: Ids) -> Floats:
        """Input and output, each less what all subwords share and on one scale, then mixed."""
        centre = self._sample.mean(axis=1, keepdims=True)
        spread = (self._sample - centre).std(axis=(1, 2), keepdims=True)
        before, after = (self._alone(ids) - centre) / spread
        return (1 - _OUTPUT_SHARE) * before + _OUTPUT_SHARE * after

    @torch.inference_mode()
    def _alone(self, ids: Ids) -> Floats:
        """(2, subwords, dim): each one's embedding, and BERT's output for it as a whole text."""
        texts = torch.tensor([[self.start, i, self.end] for i in ids.tolist()])
        return torch.stack([self.bert.words[texts[:, 1]], self.bert(texts)[:, 1]]).numpy()


def reader_of(model: FilePath) -> Reader:
    """Estimators share the weights and do not hold them, so they are cheap to copy and pickle."""
    if (folder := model_folder(model)) is None:
        return _shared(str(model))
    files = [*folder.glob("*.*"), *folder.glob("1_Pooling/*")]  # a folder may be saved over
    return _shared(folder, version=tuple(file.lstat().st_mtime_ns for file in files))


@lru_cache(maxsize=2)
def _shared(model: FilePath, version: object = None) -> Reader:
    return Reader(model)


def _batches(lengths: Ids) -> Iterator[list[int]]:
    """Positions of windows of nearly one length, longest first, so that little work is padding."""
    batch: list[int] = []
    real = 0
    for position in np.argsort(-lengths, kind="stable")[: (lengths > 2).sum()]:
        padded = (len(batch) + 1) * lengths[batch[0]] if batch else 0
        if padded > _BATCH_TOKENS or real + lengths[position] < (1 - _MOST_PADDING) * padded:
            yield batch
            batch, real = [], 0
        batch.append(position)
        real += lengths[position]
    if batch:
        yield batch
