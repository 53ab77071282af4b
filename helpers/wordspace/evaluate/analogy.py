"""Scoring vectors on a : b :: c : ? questions."""

import math
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from wordspace.evaluate.resampling import Outcomes
from wordspace.evaluate.score import Score
from wordspace.support.checks import require_choice, require_int
from wordspace.support.progress import progress
from wordspace.vectors.analogy import ANALOGY_RULES
from wordspace.vectors.word_vectors import WordVectors


def analogy_answers(
    vectors: WordVectors,
    questions: Iterable[Sequence[str]],
    rule: str = "add",
    exclude_inputs: bool = True,
    top_words: int = 15_000,
) -> list[str | None]:
    """The best answer to each question, or None if one of its words is not among `top_words`.

    vectors: the word vectors to ask.
    questions: each is (a, b, c, d), read as a is to b as c is to d.
    rule: "add" for 3CosAdd, or "mul" for 3CosMul.
    exclude_inputs: never answer with a, b or c.
    top_words: only this many of the vectors' first words take part.
    """
    require_choice(ANALOGY_RULES, rule=rule)
    require_int(top_words=top_words)
    unit, vocabulary = vectors.unit[:top_words], vectors.vocabulary
    ids, find = [], cache(vocabulary.find)  # a set asks about the same few words again and again
    for question in questions:
        if isinstance(question, str) or len(question) < 4:
            raise ValueError(f"A question is four words, (a, b, c, d); got {question!r}.")
        ids.append([find(w) if isinstance(w, str) else vocabulary.find(w) for w in question[:4]])
    known = [n for n, row in enumerate(ids) if all(i is not None and i < len(unit) for i in row)]
    answers: list[str | None] = [None] * len(ids)
    for start in progress("Analogies", range(0, len(known), 256), unit=" batches"):
        batch = known[start : start + 256]
        inputs = np.array([ids[n][:3] for n in batch])
        a, b, c = unit[inputs.T]
        scores = ANALOGY_RULES[rule](a, b, c, unit)
        if exclude_inputs:
            np.put_along_axis(scores, inputs, -np.inf, axis=1)
        for n, best in zip(batch, scores.argmax(axis=1), strict=True):
            answers[n] = vocabulary.words[best]
    return answers


def analogy_accuracy(
    vectors: WordVectors,
    questions: Iterable[Sequence[str]],
    rule: str = "add",
    exclude_inputs: bool = True,
    top_words: int = 15_000,
) -> Score:
    """The share of answerable questions whose best answer is d.

    vectors, questions, rule, exclude_inputs, top_words: as in `analogy_answers`.

    >>> rows = [[1, 0, 0], [1, 0.2, 0], [1, 0, 1], [0.6, 0.6, 1]]
    >>> royals = WordVectors(["man", "woman", "king", "queen"], rows)
    >>> analogy_accuracy(royals, [("man", "king", "woman", "queen"), ("a", "b", "c", "d")])
    accuracy 1.000 on 1 of 2 (coverage 50%)
    """
    questions = list(questions)
    answers = analogy_answers(vectors, questions, rule, exclude_inputs, top_words)
    right = [
        vectors.vocabulary[answer] == vectors.vocabulary[question[3]]
        for question, answer in zip(questions, answers, strict=True)
        if answer is not None
    ]
    accuracy = sum(right) / len(right) if right else math.nan
    # A set asks for the same word in dozens of questions, which are far from independent.
    wanted = [q[3] for q, answer in zip(questions, answers, strict=True) if answer is not None]
    outcomes = Outcomes(wanted, np.array(right, dtype=float))
    return Score("accuracy", accuracy, len(right), len(questions), outcomes)
