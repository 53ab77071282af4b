"""Running a sentence encoder's BERT on many windows of ids, to get a vector for each."""

import hashlib
import math
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
import torch

from wordspace.datasets.pretrained import model_folder
from wordspace.pretrained.bert import Bert
from wordspace.pretrained.recipe import Recipe, read_recipe
from wordspace.pretrained.static_table import StaticTable
from wordspace.pretrained.subwords import Subwords
from wordspace.pretrained.vector_cache import VectorCache
from wordspace.support.arrays import Floats
from wordspace.support.progress import progress
from wordspace.text.files import FilePath
from wordspace.text.ids import Ids
from wordspace.vectors.geometry import unit_rows

_BATCH_TOKENS = 1024  # enough for fast matrix products, few enough for the processor's cache
_MOST_PADDING = 0.05  # the share of a batch that may be padding
_ARITHMETIC = 1  # raise this if the same weights and ids come to give another vector


class Runner:
    """One model in memory, which every encoder that names it shares."""

    def __init__(self, model: FilePath, recipe: Recipe) -> None:
        self.recipe, self.bert = recipe, Bert.load(model)
        self.start, self.end = self.bert.tokenizer.encode("").ids
        room = int(min(recipe.limit or math.inf, len(self.bert.positions))) - 2
        self.subwords = Subwords(str(model), self.bert.tokenizer, room, recipe.lower_case)
        self.dim = len(self.bert.segment[: recipe.dim])

    def encode(self, windows: Sequence[Ids]) -> Floats:
        """A unit row for each window. An empty one gets zeros."""
        rows = np.zeros((len(windows), self.dim), np.float32)
        for batch, vectors in self._in_batches(windows):
            rows[batch] = vectors
        return rows

    def encode_cached(self, windows: Sequence[Ids]) -> Floats:
        """`encode`, which runs BERT only on windows that the cache lacks."""
        keys = [hashlib.sha256(self._identity + window.tobytes()).digest() for window in windows]
        with VectorCache() as cache:
            known = cache.get(keys, self.dim)
            new = {key: ids for key, ids in zip(keys, windows, strict=True) if key not in known}
            new_keys = list(new)
            for batch, vectors in self._in_batches(list(new.values())):
                fresh = {new_keys[i]: vector for i, vector in zip(batch, vectors, strict=True)}
                cache.put(fresh)  # now, so that an interrupted run keeps its work
                known |= fresh
        zeros = np.zeros(self.dim, np.float32)
        return np.array([known.get(key, zeros) for key in keys]).reshape(-1, self.dim)

    @cached_property
    def static_table(self) -> StaticTable:
        return StaticTable(self.bert)

    @cached_property
    def probe(self) -> Floats:
        """The vector of a fixed text, by which a fitted encoder knows its model again."""
        return self.encode(self.subwords.cut(["Green tea is hot"], warn=False)[0])

    @cached_property
    def _identity(self) -> bytes:
        """A hash of everything that decides a window's vector, besides its own ids."""
        shape = self.bert.blocks[0].heads, self.bert.norm.eps, self.start, self.end
        digest = hashlib.sha256(repr((_ARITHMETIC, shape, self.recipe.pooling, self.dim)).encode())
        for weights in self.bert.parameters():
            digest.update(weights.contiguous().numpy().data)
        return digest.digest()

    def _in_batches(self, windows: Sequence[Ids]) -> Iterator[tuple[list[int], Floats]]:
        """The positions of some windows and their vectors, until all but the empty are done."""
        lengths = np.array([len(window) + 2 for window in windows], int)
        with progress("Encoding", total=int(lengths.sum()), unit=" tokens") as bar:
            for batch in _batches(lengths):
                yield batch, self._pooled([windows[i] for i in batch])
                bar.update(int(lengths[batch].sum()))

    @torch.inference_mode()
    def _pooled(self, windows: list[Ids]) -> Floats:
        lengths = torch.tensor([len(window) + 2 for window in windows])
        ids = np.full((len(windows), int(lengths.max())), self.end)  # end marks serve as padding
        ids[:, 0] = self.start
        for row, window in zip(ids, windows, strict=True):
            row[1 : 1 + len(window)] = window
        real = torch.arange(ids.shape[1]) < lengths[:, None]
        states = self.bert(torch.from_numpy(ids), None if real.all() else real)
        if self.recipe.pooling == "first":
            return unit_rows(states[:, 0, : self.dim].numpy())
        return unit_rows((states * real[..., None]).sum(dim=1)[:, : self.dim].numpy())


def recipe_of(model: FilePath) -> Recipe:
    """A model's settings, which can be had before its weights are downloaded."""
    return _recipe(*_version(model))


def runner_of(model: FilePath) -> Runner:
    """Encoders look their model up and do not hold it, so they are cheap to copy and pickle."""
    return _runner(*_version(model))


def _version(model: FilePath) -> tuple[str | Path, Hashable]:
    """A model, and something that changes when its folder is saved over."""
    if (folder := model_folder(model)) is None:
        return str(model), None
    files = filter(lambda file: file.is_file(), [*folder.glob("*"), *folder.glob("*/config.json")])
    states = [file.stat() for file in files]
    # On Windows a new file can inherit the times of the one that it replaces, but not its number.
    return folder, tuple((s.st_ino, s.st_mtime_ns, s.st_ctime_ns, s.st_size) for s in states)


@lru_cache(maxsize=8)
def _recipe(model: str | Path, version: Hashable) -> Recipe:
    return read_recipe(model)


@lru_cache(maxsize=2)
def _runner(model: str | Path, version: Hashable) -> Runner:
    return Runner(model, _recipe(model, version))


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
