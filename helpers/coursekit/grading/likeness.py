"""Finding answers that are unusually alike. It is a prompt to look, and never a verdict."""

import builtins
import keyword
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import combinations

_RUN = 5  # tokens
_LEAST_SHARED = 20  # rare runs, which a short answer does not have
_LEAST_SHARE = 0.8  # of the rare runs of the answer that has fewer
_LEAST_TELLING = 30  # runs of a solution that the task does not give away
_LEAST_FOLLOWED = 0.9
_TOKEN = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+|\S")
_KEPT_NAMES = {*keyword.kwlist, *dir(builtins)}


def alike(answers: Mapping[str, str], ours: Iterable[str], *, is_code: bool) -> list[list[str]]:
    """Groups of students. What `ours` holds, or much of the class wrote, counts for nothing."""
    expected = set().union(*(_runs(text, is_code) for text in ours))
    writers = defaultdict(list)
    for student, text in answers.items():
        for run in _runs(text, is_code) - expected:
            writers[run].append(student)
    most = max(2, min(len(answers) // 2, 4 + len(answers) // 20))
    rare = [students for students in writers.values() if len(students) <= most]
    sizes = Counter(student for students in rare for student in students)
    shared = Counter(pair for students in rare for pair in combinations(students, 2))
    groups: list[set[str]] = []
    for pair, count in shared.items():
        if count >= max(_LEAST_SHARED, _LEAST_SHARE * min(sizes[student] for student in pair)):
            joined = set(pair).union(*(group for group in groups if group & set(pair)))
            groups = [*(group for group in groups if not group & joined), joined]
    return sorted(map(sorted, groups))


def follows(answer: str, solution: str, given: tuple[str, ...], *, is_code: bool) -> bool:
    """Whether it holds nearly all of a solution that is long enough to be written otherwise."""
    telling = _telling_runs(solution, given, is_code)
    if len(telling) < _LEAST_TELLING:
        return False
    return len(telling & _runs(answer, is_code)) >= _LEAST_FOLLOWED * len(telling)


@cache
def _telling_runs(solution: str, given: tuple[str, ...], is_code: bool) -> set[tuple[str, ...]]:
    return _runs(solution, is_code).difference(*(_runs(text, is_code) for text in given))


def _runs(text: str, is_code: bool) -> set[tuple[str, ...]]:
    """In code, comments and the choice of names are left out, since those are easy to change."""
    tokens = _TOKEN.findall(re.sub(r"#.*", "", text) if is_code else text.casefold())
    if is_code:
        tokens = [
            "_" if token.isidentifier() and token not in _KEPT_NAMES and before != "." else token
            for before, token in zip(["", *tokens], tokens, strict=False)
        ]
    return {tuple(tokens[i : i + _RUN]) for i in range(len(tokens) - _RUN + 1)}
