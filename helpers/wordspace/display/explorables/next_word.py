"""Write a sentence word by word, and see what several language models expect next."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice

from wordspace.display.explorables.page import Explorable, explorable, rounded
from wordspace.language import tr
from wordspace.support.checks import require_between, require_int

History = tuple[str, ...]
_SEEN, _UNSEEN = 6, 2  # words on offer that did and did not follow the history in the text
_MOST_NUMBERS = 50_000


def next_word(
    models: Mapping[str, Callable[[str, History], float]],
    sentences: Iterable[Sequence[str]],
    start: str | Sequence[str],
    *,
    context: int = 1,
    title: str = "",
) -> Explorable:
    """Each model is `p(word, history)`, where history is a tuple of the last `context` words.

    models: {name: model}, up to six.
    title: a heading.

    On offer are the commonest words after the history in `sentences`, and common ones never seen
    there. Every history that can be reached from `start` is prepared. If those are too many for
    one page, the rarest words are not offered. `title` stands above the picture.
    """
    require_int(context=context)
    if not 1 <= len(models) <= 6:
        raise ValueError(f"Give 1 to 6 models; got {len(models)}.")
    opening = tuple(start.split() if isinstance(start, str) else start)
    followers, common = _count(sentences, context)
    if opening[-context:] not in followers:
        raise ValueError(
            f"Nothing follows {opening[-context:]} in the sentences. "
            f"Start with {context} or more tokens that they contain."
        )
    most = _MOST_NUMBERS // (_SEEN + _UNSEEN) // (len(models) + 2)
    while len(offers := _offers(opening[-context:], followers, common, most)) > most and common:
        common = common[: len(common) * 2 // 3]
    ids = {history: n for n, history in enumerate(offers)}
    states = []
    for history, words in offers.items():
        rows = []
        for word in words:
            chances = {name: rounded(p(word, history), 3) for name, p in models.items()}
            require_between(0, 1, **{f"{name}'s p({word!r})": p for name, p in chances.items()})
            after_id = ids.get((*history[1:], word), -1)
            rows.append([word, followers[history][word], after_id, *chances.values()])
        states.append(rows)
    data = {"models": list(models), "start": opening, "context": context, "states": states}
    hint = tr("Pick the next word. What does each model give to one that was never seen here?")
    return explorable("next_word", data, title=title or tr("What comes next?"), hint=hint)


def _offers(
    first: History, followers: Mapping[History, Counter[str]], common: list[str], most: int
) -> dict[History, list[str]]:
    """The `common` words to offer after each history that they lead to. It stops past `most`."""
    allowed, waiting = set(common), [first]
    offers: dict[History, list[str]] = {}
    while waiting and len(offers) <= most:
        if (history := waiting.pop()) in offers or history not in followers:
            continue
        seen, tail = followers[history], history[1:]
        old = (word for word, _ in seen.most_common() if word in allowed)
        new = (w for w in common if w.isalpha() and w not in seen and (*tail, w) in followers)
        # Where only rare words follow, one of them is better than a dead end.
        offers[history] = [*islice(old, _SEEN), *islice(new, _UNSEEN)] or [next(iter(seen))]
        waiting += [(*tail, word) for word in offers[history]]
    return offers


def _count(
    sentences: Iterable[Sequence[str]], context: int
) -> tuple[dict[History, Counter[str]], list[str]]:
    """The words after each history, and all words that follow anything, commonest first."""
    followers: dict[History, Counter[str]] = defaultdict(Counter)
    totals: Counter[str] = Counter()
    for sentence in sentences:
        if isinstance(sentence, str):
            raise TypeError("sentences must be lists of tokens. Cut each with ws.tokenize first.")
        totals.update(sentence[context:])
        for at in range(context, len(sentence)):
            followers[tuple(sentence[at - context : at])][sentence[at]] += 1
    return dict(followers), [word for word, _ in totals.most_common()]
