"""The loop around word2vec's compiled step: it draws the samples and lowers the rate.

Read `NoiseDecisions`, `PathDecisions` and `WindowTrainer.train`. The rest shares the work among
threads and compiled calls. The top of word2vec.py has the step itself in plain NumPy.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from queue import SimpleQueue

import numpy as np
from numpy.typing import NDArray

from wordspace.neural.huffman import HuffmanTree
from wordspace.neural.kernels import train_windows
from wordspace.neural.layout import Decisions, Job, Model, Pieces, in_blocks, make_scratch, zeros
from wordspace.neural.outcome import require_stable
from wordspace.neural.sampling import noise_distribution, sampling_table, subsample
from wordspace.neural.workers import thread_map
from wordspace.support.arrays import Floats
from wordspace.support.progress import progress
from wordspace.text.ids import BREAK, Ids

_RUN = 128  # neighbouring centres are trained together, and these runs are shuffled
_WORK_PER_CALL = 200_000_000  # multiplications; compiled code cannot be interrupted
_RATE_STEPS = 40  # at least: the rate falls from one call to the next
_MEASURED_PER_EPOCH = 20_000
_TREE_TOP = 64
_NOISE_CYCLE, _NOISE_USES = 32, 4


class NoiseDecisions:
    """Yes to the centre word, and no to words drawn from the noise distribution.

    Fetching a noise word's row is slow, so each draw serves a few centres while it is in the cache.
    They stand far apart: when neighbours share noise, a word meets less of it and analogies suffer.
    """

    def __init__(self, counts: NDArray[np.int64], negatives: int) -> None:
        self.rows, self.longest, self.busy_rows = len(counts), negatives + 1, 0
        slots = max(100_000, min(30 * len(counts), 5 * len(counts) + 5_000_000))
        self._table = sampling_table(noise_distribution(counts), slots)

    def __call__(self, words: Ids, rng: np.random.Generator) -> Decisions:
        # Plainly: outputs[i] = [words[i], noise, noise, ...], and labels[i] = [1, 0, 0, ...].
        cycles = len(words) // (_NOISE_CYCLE * _NOISE_USES) + 1
        slots = rng.integers(len(self._table), size=(cycles, _NOISE_CYCLE, self.longest))
        noise = self._table.take(slots).repeat(_NOISE_USES, axis=0)
        outputs = noise.reshape(-1, self.longest)[: len(words)]
        labels = np.zeros(outputs.shape, dtype=np.int8)
        outputs[:, 0], labels[:, 0] = words, 1
        return Decisions(outputs, labels, np.full(len(words), self.longest, dtype=np.int32))


class PathDecisions:
    """Yes for each left turn on the centre word's Huffman path, and no for each right turn."""

    def __init__(self, counts: NDArray[np.int64]) -> None:
        tree = HuffmanTree(counts)
        self.rows, self.longest = len(tree.children), tree.nodes.shape[1]
        self.busy_rows = min(self.rows, _TREE_TOP)  # the last nodes made are nearest the root
        self._paths = (tree.nodes, 1 - tree.bits, tree.lengths)

    def __call__(self, words: Ids, rng: np.random.Generator) -> Decisions:
        return Decisions._make(table.take(words, axis=0) for table in self._paths)


class OutputVectors:
    """The output matrix, followed by one copy of its last, busiest rows for each thread.

    Every Huffman path starts at the root, and threads that all write there spend their time
    passing those rows between their caches. So a job trains a copy, and then merges it back.
    """

    def __init__(self, rows: int, busy_rows: int, dim: int, threads: int) -> None:
        self._rows, self._threads = rows, threads
        self._busy = busy_rows if threads > 1 else 0
        self.matrix = zeros(rows + threads * self._busy, dim)
        self._free: SimpleQueue[int] = SimpleQueue()
        for copy in range(1, threads + 1):
            self._free.put(copy * self._busy)

    @contextmanager
    def private_top(self, outputs: Ids) -> Iterator[None]:
        """Point `outputs` at a free copy of the busy rows while a job runs."""
        if not self._busy:
            yield
            return
        offset, first = self._free.get(), self._rows - self._busy
        shared, own = self.matrix[first : self._rows], self.matrix[first + offset :][: self._busy]
        own[:] = before = shared.copy()
        outputs += (outputs >= first) * np.int32(offset)
        try:
            yield
            shared += (own - before) / self._threads  # a sum would overshoot
        finally:
            self._free.put(offset)


@dataclass
class WindowTrainer:
    decide: NoiseDecisions | PathDecisions
    cbow: bool
    pieces: Pieces
    window: int
    learning_rate: float
    epochs: int
    threads: int

    def train(
        self, V: Floats, ids: Ids, keep: Floats, rng: np.random.Generator
    ) -> tuple[Floats, list[float]]:
        """Train the padded input vectors in place. Returns the output vectors and the losses."""
        self._U = OutputVectors(self.decide.rows, self.decide.busy_rows, V.shape[1], self.threads)
        self._model = Model(in_blocks(V), in_blocks(self._U.matrix), self.cbow, self.pieces)
        self._width, losses = V.shape[1], []
        bar = progress("word2vec", total=self.epochs * len(ids), unit=" tokens")
        with bar, thread_map(self.threads) as map_in_threads:
            for epoch in range(self.epochs):
                kept = subsample(ids, keep, rng)
                jobs = self._share_out(kept, rng)  # each job is a share of the centres
                # The rate falls in a straight line towards 0, a little with each job.
                done = (epoch + np.arange(len(jobs)) / len(jobs)) / self.epochs
                rates, totals = self.learning_rate * (1 - done), np.zeros(3)
                # For each centre in a job: draw a radius and the outputs, and take one step.
                train_job = partial(self._job, kept)
                for result in map_in_threads(train_job, jobs, rates, rng.spawn(len(jobs))):
                    totals += result
                    bar.update(len(ids) // len(jobs))  # fractions could add up past the end
                loss, predictions, decisions = totals
                # With zero output vectors every decision is a coin toss, and costs ln 2.
                untrained = math.log(2) * decisions / max(predictions, 1)
                require_stable(loss / max(predictions, 1), untrained, self.learning_rate, V)
                losses.append(float(loss / predictions) if predictions else math.nan)
        return self._U.matrix[: self.decide.rows], losses

    def _share_out(self, ids: Ids, rng: np.random.Generator) -> list[NDArray[np.int64]]:
        """The first places of the runs, shuffled and dealt into jobs."""
        starts = rng.permutation(np.arange(0, len(ids), _RUN))
        rows = self.decide.longest + len(self.pieces.rows) // len(self.pieces.starts)
        work = len(ids) * self._width * self.window * rows
        jobs = max(work // _WORK_PER_CALL, len(ids) // 50_000, -(-_RATE_STEPS // self.epochs))
        jobs += -jobs % self.threads
        return np.array_split(starts, min(jobs, len(starts)))

    def _job(
        self, ids: Ids, starts: NDArray[np.int64], rate: float, rng: np.random.Generator
    ) -> tuple[float, int, int]:
        places = (starts[:, None] + np.arange(_RUN)).ravel()
        words = ids.take(places, mode="clip")  # past the end this repeats the closing break
        centres, words = places[words != BREAK], words[words != BREAK]
        radii = rng.integers(1, self.window + 1, size=len(centres), dtype=np.int32)
        decisions = self.decide(words, rng)
        measure_every = len(ids) // _MEASURED_PER_EPOCH + 1
        job = Job(ids, centres, radii, decisions, np.float32(rate), measure_every)
        scratch = make_scratch(2 * self.window, self.decide.longest, self._width)
        with self._U.private_top(decisions.outputs):
            # At each centre, this calls the compiled update, such as `skipgram_step`.
            return train_windows(self._model, job, scratch)
