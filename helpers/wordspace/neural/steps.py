"""Single steps of the compiled trainers, on copies and with every index checked."""

from collections.abc import Sequence

import numpy as np

from wordspace.neural import kernels
from wordspace.neural.layout import (
    Labels,
    Model,
    in_blocks,
    in_floats,
    make_pieces,
    make_scratch,
    make_side,
    padded,
)
from wordspace.support.arrays import Floats
from wordspace.support.checks import require_choice
from wordspace.text.ids import Ids


def word2vec_step(
    architecture: str,
    V: Floats,
    inputs: Sequence[int],
    U: Floats,
    outputs: Sequence[int],
    labels: Sequence[int],
    rate: float,
) -> tuple[Floats, Floats, float]:
    """Run the trainer's own step once, on copies. Returns the new V and U, and the loss before.

    `inputs` are the rows of V in one window. `outputs` are rows of U, with `labels` of 1 or 0.
    """
    require_choice(["skipgram", "cbow"], architecture=architecture)
    dim = _shared_width(V, U)
    input_ids, output_ids = _ids("inputs", inputs, len(V)), _ids("outputs", outputs, len(U))
    answers = _labels(labels, len(outputs))
    V, U = padded(V), padded(U)
    scratch = make_scratch(len(inputs), len(outputs), dim)
    step = kernels.cbow_step if architecture == "cbow" else kernels.skipgram_step
    step(in_blocks(V), input_ids, in_blocks(U), output_ids, answers, np.float32(rate), scratch)
    scored = len(outputs) * (1 if architecture == "cbow" else len(inputs))
    return V[:, :dim], U[:, :dim], kernels.decision_loss(scratch.scores[:scored], answers)


def fasttext_step(
    V: Floats,
    inputs: Sequence[Sequence[int]],
    U: Floats,
    outputs: Sequence[int],
    labels: Sequence[int],
    rate: float,
) -> tuple[Floats, Floats, float]:
    """As `word2vec_step` for skip-gram, but each input is a list of n rows: their sum over √n."""
    dim, m = _shared_width(V, U), len(inputs)
    rows = np.concatenate([_ids("inputs", word, len(V)) for word in inputs])
    output_ids, answers = _ids("outputs", outputs, len(U)), _labels(labels, len(outputs))
    V, U, scratch = padded(V), padded(U), make_scratch(m, len(outputs), dim)
    pieces = make_pieces(rows, [len(word) for word in inputs])
    model, words = Model(in_blocks(V), in_blocks(U), False, pieces), np.arange(m, dtype=np.int32)
    kernels.subword_step(model, words, output_ids, answers, np.float32(rate), scratch)
    loss = kernels.decision_loss(scratch.scores[: m * len(outputs)], answers)
    return V[:, :dim], U[:, :dim], loss


def glove_steps(
    V: Floats,
    U: Floats,
    b: Floats,
    c: Floats,
    cells: Sequence[tuple[int, int, float, float]],
    rate: float,
) -> tuple[Floats, Floats, Floats, Floats]:
    """Run the trainer's own step on each cell (i, j, X_ij, f) in turn. Returns new V, U, b, c."""
    dim = _shared_width(V, U)
    if np.shape(b) != (len(V),) or np.shape(c) != (len(U),):
        raise ValueError("b and c must hold one bias for each row of V and of U.")
    rows = _ids("rows", [cell[0] for cell in cells], len(V))
    columns = _ids("columns", [cell[1] for cell in cells], len(U))
    x, f = (np.array([cell[n] for cell in cells], dtype=np.float32) for n in (2, 3))
    if not (x > 0).all():
        raise ValueError("Every count X_ij must be above 0. Leave the empty cells out.")
    words, contexts = make_side(V, b), make_side(U, c)
    kernels.train_cells(words, contexts, rows, columns, np.log(x), f, np.float32(rate))
    V, U = in_floats(words.vectors), in_floats(contexts.vectors)
    return V[:, :dim], U[:, :dim], words.biases, contexts.biases


def _shared_width(V: Floats, U: Floats) -> int:
    if np.ndim(V) != 2 or np.shape(V)[1:] != np.shape(U)[1:]:
        raise ValueError(
            f"V and U must be equally wide matrices; got {np.shape(V)}, {np.shape(U)}."
        )
    return np.shape(V)[1]


def _labels(labels: Sequence[int], outputs: int) -> Labels:
    answers = _ids("labels", labels, 2).astype(np.int8)
    if len(answers) != outputs:
        raise ValueError(f"Got {len(answers)} labels for {outputs} outputs. Give one each.")
    return answers


def _ids(name: str, values: Sequence[int], size: int) -> Ids:
    ids = np.asarray(values)
    if (
        ids.ndim != 1
        or ids.dtype.kind not in "iu"
        or not ids.size
        or not 0 <= ids.min() <= ids.max() < size
    ):
        raise ValueError(f"{name} must be whole numbers from 0 to {size - 1}; got {values}.")
    return ids.astype(np.int32)
