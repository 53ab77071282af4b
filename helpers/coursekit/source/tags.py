"""The tags that a cell may carry. Any other is a mistake, since it would do nothing."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches

from nbformat import NotebookNode

from coursekit.source.text import Place

CLAIM = "claim"
EXERCISE_ROLES = {"stub", "solution", "check", "hidden"}
_NBVAL = {"nbval-ignore-output", "nbval-check-output", "nbval-skip", "raises-exception"}
CODE_TAGS = {CLAIM, "folded", "answer"} | _NBVAL | EXERCISE_ROLES
PROSE_TAGS = {"optional", "predict", "answer", "question"} | EXERCISE_ROLES


def tags(cell: NotebookNode) -> set[str]:
    return set(cell.metadata.get("tags", []))


def require_known(
    used: Iterable[str], known: Collection[str], noun: str, place: Place, advice: str = ""
) -> None:
    for word in map(str, used):
        if word not in known:
            close = get_close_matches(word, known, 1)
            hint = f"Did you mean {close[0]!r}? {advice}".strip() if close else advice
            hint = hint or f"Use one of {sorted(known)}."
            raise place.mistake(f"there is no {noun} {word!r} here. {hint}")
