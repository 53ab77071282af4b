"""Step through training, and watch the rows that each example moves."""

import base64
from collections.abc import Callable, Iterable, Mapping, Sequence
from numbers import Integral
from typing import Any

import numpy as np

from wordspace.display.explorables.page import Explorable, explorable, rounded
from wordspace.language import tr
from wordspace.support.arrays import Floats

_MOST_WORDS, _MOST_COLUMNS = 16, 8
_FIRST_STEPS, _LATER_STEPS = 24, 32


def training(
    step: Callable[[Any], Any],
    examples: Iterable[Any],
    tables: Mapping[str, Any],
    words: Iterable[str],
    *,
    show: Iterable[str] | None = None,
    describe: Callable[[Any], str] | None = None,
    title: str = "",
) -> Explorable:
    """Train by calling `step(example)`, which changes `tables` in place and returns the loss.

    examples: one for each step, in order.
    describe: gives the caption for an example.
    title: a heading.

    `tables` names one or two arrays or tensors with a row for each of `words`. Up to 16 words are
    drawn: the first, or those in `show`. A second table may stop short of the last words, such as
    a start token that is never predicted, if they are not drawn. The first 24 steps are kept,
    then ever sparser ones.
    """
    examples, words = list(examples), list(words)
    shown = words[:_MOST_WORDS] if show is None else list(show)
    _check(examples, tables, words, shown)
    rows = [words.index(word) for word in shown]
    later = np.geomspace(min(_FIRST_STEPS, len(examples)), len(examples), _LATER_STEPS)
    due = sorted({*range(1, _FIRST_STEPS), *later.round().astype(int).tolist()})
    frames: list[list[Any]] = []
    snapshots, losses = [], []
    for number, example in enumerate(examples, 1):
        before = _snapshot(tables) if number >= due[len(frames)] else None
        loss = step(example)
        if loss is None:
            raise ValueError("step must return the example's loss.")
        losses.append(float(loss.item() if hasattr(loss, "item") else loss))
        if not np.isfinite(losses[-1]):
            raise ValueError(f"The loss is {losses[-1]} at step {number}. Lower the learning rate.")
        if before is None:
            continue
        after = _snapshot(tables)
        # In a large vocabulary most examples are about other words. Wait for one about ours.
        if len(shown) == len(words) or not np.array_equal(before[0][rows], after[0][rows]):
            snapshots.append([[table[rows] for table in state] for state in (before, after)])
            label = describe(example) if describe else _describe(example, words)
            mean = float(np.mean(losses[-max(number // 4, 8) :]))
            moved = [
                [int((old != new).any(axis=1).sum()), len(new)]
                for old, new in zip(before, after, strict=True)
            ]
            frames.append([number, label[:80], rounded(losses[-1]), rounded(mean), moved])
    if all(np.array_equal(np.hstack(old), np.hstack(new)) for old, new in snapshots):
        raise ValueError("No row that is shown ever moved. step must change the tables in place.")
    data = {"words": shown, "frames": frames, "tables": _pack(list(tables), snapshots)}
    hint = tr("Take a step. Which rows does one example move, and which way?")
    return explorable("training", data, title=title or tr("Training, step by step"), hint=hint)


def _check(
    examples: list[Any], tables: Mapping[str, Any], words: list[str], shown: list[str]
) -> None:
    if not examples or len(tables) not in (1, 2) or not 2 <= len(shown) <= _MOST_WORDS:
        raise ValueError(f"Give some examples, one or two tables, and 2 to {_MOST_WORDS} words.")
    if unknown := [word for word in shown if word not in words]:
        raise ValueError(f"show has {unknown}, which words lacks.")
    for n, (name, table) in enumerate(tables.items()):
        fewest = max(map(words.index, shown)) + 1 if n else len(words)
        if len(table.shape) != 2 or not fewest <= len(table) <= len(words) or table.shape[1] < 2:
            raise ValueError(
                f"{name} is {tuple(table.shape)}. It needs a row for each of the {len(words)} "
                "words, and 2 or more columns."
            )


def _snapshot(tables: Mapping[str, Any]) -> list[Floats]:
    arrays = (t.numpy(force=True) if hasattr(t, "numpy") else t for t in tables.values())
    return [np.array(array, dtype=float) for array in arrays]


def _describe(example: Any, words: list[str], joint: str = " → ") -> str:
    """(context, target) as "a b → c". Whole numbers are the ids of words."""
    example = example.tolist() if hasattr(example, "tolist") else example
    if isinstance(example, Sequence) and not isinstance(example, str):
        return joint.join(_describe(part, words, " ") for part in example)
    return words[int(example)] if isinstance(example, Integral) else str(example)


def _pack(names: list[str], snapshots: list[Any]) -> list[dict[str, Any]]:
    """For each table and step: its first columns, and each row's place before and after."""
    packed, planes = [], {}
    for n, name in enumerate(names):
        table = np.array([(before[n], after[n]) for before, after in snapshots])  # step, 2, V, d
        width, last = table.shape[-1], table[-1, 1]
        if width not in planes:  # tables of one width share a plane, as their rows are multiplied
            spread = np.pad(last - last.mean(axis=0), [(0, 2), (0, 0)])
            axes = np.linalg.svd(spread, full_matrices=False)[2][:2].T
            planes[width] = np.eye(2) if width == 2 else axes
        places = table @ planes[width]
        moved = np.linalg.norm(table[:, 1] - table[:, 0], axis=-1, keepdims=True)
        cells = table[:, 1, :, :_MOST_COLUMNS]
        limit = np.abs(cells).max() or 1
        packed.append(
            {
                "name": name,
                "width": width,
                "cells": _base64(np.rint(cells / limit * 127).astype(np.int8)),
                "moves": _base64(np.dstack([places[:, 0], places[:, 1], moved]).astype("<f4")),
            }
        )
    return packed


def _base64(array: Any) -> str:
    return base64.b64encode(array.tobytes()).decode()
