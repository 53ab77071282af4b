"""The compiled updates of word2vec, fastText and GloVe: minus the rate times a derived gradient.

With H the vectors of a window's m words, and U the k output vectors that they are scored against:

    E = rate × (labels - σ(H Uᵀ))        H += E U        U += Eᵀ H

A row of 100 dimensions is one block (see support/simd.py). A longer one has several parts.

Start at `train_windows` for word2vec and fastText, and at `train_cells` for GloVe.
Nothing here checks an index or draws a random number, and every matrix comes from `layout`.
"""

from functools import partial
from typing import Any

import numpy as np
from numpy import float32, uintp

from wordspace.neural.layout import Job, Labels, Model, Pieces, Scratch, Side
from wordspace.support import compiling
from wordspace.support.arrays import Floats
from wordspace.support.simd import LINE, Blocks, load, prefetch, store, total
from wordspace.text.ids import Ids

# _nrt=False forbids allocation, which spares every row slice its reference counting.
compiled = partial(compiling.compiled, fastmath=True, error_model="numpy", _nrt=False)
inlined = partial(compiled, forceinline=True)


@inlined
def fetch(M: Blocks, row: int) -> None:
    for part in range(M.shape[1]):
        prefetch(M, row, part)


@inlined
def gather(H: Blocks, i: int, weight: float32, V: Blocks, rows: Ids) -> None:
    """H[i] = weight × Σ V[rows]"""
    for part in range(V.shape[1]):
        h = load(V, rows[0], part)
        for n in range(1, len(rows)):
            h += load(V, rows[n], part)
        store(H, i, part, weight * h)


@inlined
def scatter(V: Blocks, rows: Ids, part: int, change: Any) -> None:
    """V[rows] += change"""
    for n in range(len(rows)):
        store(V, rows[n], part, load(V, rows[n], part) + change)


@inlined
def sigmoid(x: Any) -> Any:
    """σ of a number or a block, within 1e-6: e^-x = (e^(-x/16))^16, by a short Taylor series."""
    z = min(max(x, -16), 16) * (-1 / 16)
    e = 1 + z * (1 + z * (1 / 2 + z * (1 / 6 + z * (1 / 24 + z * (1 / 120 + z * (1 / 720))))))
    for _ in range(4):
        e = e * e
    return 1 / (1 + e)


@inlined
def find_errors(m: int, U: Blocks, outputs: Ids, labels: Labels, rate: float32, s: Scratch) -> None:
    """E = rate × (labels - σ(H Uᵀ)), for the first m hidden vectors."""
    k = len(outputs)
    for part in range(U.shape[1]):
        for i in range(m):
            h = load(s.H, i, part)
            for j in range(k):
                n = uintp(i * k + j)  # unsigned, or numba would test for a negative index
                so_far = s.scores[n] if part else float32(0)
                s.scores[n] = so_far + total(h * load(U, outputs[j], part))
                s.E[n] = labels[j]
    for line in range((m * k + LINE - 1) // LINE):  # sixteen sigmoids at a time
        error = load(s.E_lines, 0, line) - sigmoid(load(s.score_lines, 0, line))
        store(s.E_lines, 0, line, rate * error)


@inlined
def hidden_change(i: int, part: int, U: Blocks, outputs: Ids, s: Scratch) -> Any:
    """Row i of E U."""
    k = len(outputs)
    change = s.E[uintp(i * k)] * load(U, outputs[0], part)
    for j in range(1, k):
        change += s.E[uintp(i * k + j)] * load(U, outputs[j], part)
    return change


@inlined
def update_outputs(m: int, U: Blocks, outputs: Ids, s: Scratch) -> None:
    """U += Eᵀ H. It comes last, so that the inputs' changes saw U as it was."""
    k = len(outputs)
    for part in range(U.shape[1]):
        for j in range(k):
            u = load(U, outputs[j], part)
            for i in range(m):
                u += s.E[uintp(i * k + j)] * load(s.H, i, part)
            store(U, outputs[j], part, u)


@inlined
def skipgram_step(
    V: Blocks, inputs: Ids, U: Blocks, outputs: Ids, labels: Labels, rate: float32, s: Scratch
) -> None:
    """Each word of a window makes the same decisions (Ji et al. 2016)."""
    m = len(inputs)
    for part in range(V.shape[1]):
        for i in range(m):
            store(s.H, i, part, load(V, inputs[i], part))  # U's update needs V as it was
    find_errors(m, U, outputs, labels, rate, s)
    for part in range(V.shape[1]):
        for i in range(m):
            change = hidden_change(i, part, U, outputs, s)
            store(V, inputs[i], part, load(V, inputs[i], part) + change)
    update_outputs(m, U, outputs, s)


@inlined
def cbow_step(
    V: Blocks, inputs: Ids, U: Blocks, outputs: Ids, labels: Labels, rate: float32, s: Scratch
) -> None:
    """The window's mean h makes the decisions, and each word gets its share of h's change."""
    share = float32(1) / float32(len(inputs))
    gather(s.H, 0, share, V, inputs)
    find_errors(1, U, outputs, labels, rate, s)
    for part in range(V.shape[1]):
        scatter(V, inputs, part, share * hidden_change(0, part, U, outputs, s))
    update_outputs(1, U, outputs, s)


@inlined
def pieces_of(word: int, pieces: Pieces) -> tuple[Ids, float32]:
    """The rows that add up to a fastText word, and the weight of each."""
    return pieces.rows[pieces.starts[word] : pieces.starts[word + 1]], pieces.weights[word]


@inlined
def subword_step(
    model: Model, inputs: Ids, outputs: Ids, labels: Labels, rate: float32, s: Scratch
) -> None:
    """Skip-gram in which a word is a weighted sum of pieces, and passes its change on to them."""
    V, U, m = model.V, model.U, len(inputs)
    for i in range(m):
        rows, weight = pieces_of(inputs[i], model.pieces)
        gather(s.H, i, weight, V, rows)
    find_errors(m, U, outputs, labels, rate, s)
    for i in range(m):
        rows, weight = pieces_of(inputs[i], model.pieces)
        for part in range(V.shape[1]):
            scatter(V, rows, part, weight * hidden_change(i, part, U, outputs, s))
    update_outputs(m, U, outputs, s)


@inlined
def decision_loss(scores: Floats, labels: Labels) -> float:
    """-Σ log σ(±score), in a form that cannot overflow. The labels repeat along the scores."""
    loss, product = 0.0, 1.0
    for first in range(0, len(scores), len(labels)):
        for j, label in enumerate(labels):
            z = scores[first + j] if label else -scores[first + j]
            loss, product = loss + max(-z, 0), product * (1.0 + np.exp(-abs(z)))
            if product > 1e200:  # one logarithm serves many factors, each at most 2
                loss, product = loss + np.log(product), 1.0
    return loss + np.log(product)


@inlined
def read_window(ids: Ids, centre: int, radius: int, window: Ids) -> int:
    """Write into `window` the words within `radius` of a place in its document, and count them."""
    m = 0
    for side in (-1, 1):
        for distance in range(1, radius + 1):
            word = ids[centre + side * distance]
            if word < 0:
                break
            window[m] = word
            m += 1
    return m


@compiled
def train_windows(model: Model, job: Job, s: Scratch) -> tuple[float, int, int]:
    """One step at each centre. Returns the loss, predictions and decisions of those measured."""
    V, U, ids, decisions = model.V, model.U, job.ids, job.decisions
    loss, predictions, decided, next_measured = 0.0, 0, 0, 0
    for n, centre in enumerate(job.centres):
        following = min(n + 1, len(job.centres) - 1)
        for row in decisions.outputs[following, : decisions.lengths[following]][-6:]:
            fetch(U, row)  # the rows near a Huffman tree's root are in the cache already
        fetch(V, max(ids[min(centre + len(s.window) // 2 + 1, len(ids) - 1)], 0))
        m, k = read_window(ids, centre, job.radii[n], s.window), decisions.lengths[n]
        if m == 0:
            continue
        inputs, outputs, labels = s.window[:m], decisions.outputs[n, :k], decisions.labels[n, :k]
        if len(model.pieces.rows):
            subword_step(model, inputs, outputs, labels, job.rate, s)
        elif model.cbow:
            cbow_step(V, inputs, U, outputs, labels, job.rate, s)
            m = 1
        else:
            skipgram_step(V, inputs, U, outputs, labels, job.rate, s)
        if n >= next_measured:  # a sample gives the loss well enough
            loss += decision_loss(s.scores[: m * k], labels)
            predictions, decided = predictions + m, decided + m * k
            next_measured += job.measure_every
    return loss, predictions, decided


@inlined
def adagrad(value: Any, squares: Any, gradient: Any, rate: float32) -> tuple[Any, Any]:
    """Steps shrink for a parameter that has had large gradients (Duchi et al. 2011)."""
    squares += gradient * gradient
    return value - rate * gradient * squares ** float32(-0.5), squares


@inlined
def glove_step(
    words: Side, contexts: Side, i: int, j: int, log_x: float32, f: float32, rate: float32
) -> float32:
    """One AdaGrad step on ½ f (v_i·u_j + b_i + c_j - log X_ij)². Returns that loss."""
    error = words.biases[i] + contexts.biases[j] - log_x
    for part in range(words.vectors.shape[1]):
        error += total(load(words.vectors, i, part) * load(contexts.vectors, j, part))
    g = f * error
    for part in range(words.vectors.shape[1]):
        v, u = load(words.vectors, i, part), load(contexts.vectors, j, part)
        descend(words, i, part, g * u, rate)
        descend(contexts, j, part, g * v, rate)
    for side, n in ((words, i), (contexts, j)):
        b, squares = side.biases, side.bias_squares
        b[n], squares[n] = adagrad(b[n], squares[n], g, rate)
    return float32(0.5) * g * error


@inlined
def descend(side: Side, i: int, part: int, gradient: Any, rate: float32) -> None:
    v, squares = load(side.vectors, i, part), load(side.vector_squares, i, part)
    v, squares = adagrad(v, squares, gradient, rate)
    store(side.vectors, i, part, v)
    store(side.vector_squares, i, part, squares)


@compiled
def train_cells(
    words: Side, contexts: Side, rows: Ids, columns: Ids, log_x: Floats, f: Floats, rate: float32
) -> float:
    """One step on each cell, in order. Returns the total loss."""
    loss = 0.0
    for n in range(len(rows)):
        following = min(n + 1, len(rows) - 1)
        for side, row in ((words, rows[following]), (contexts, columns[following])):
            fetch(side.vectors, row)
            fetch(side.vector_squares, row)
        loss += glove_step(words, contexts, rows[n], columns[n], log_x[n], f[n], rate)
    return loss
