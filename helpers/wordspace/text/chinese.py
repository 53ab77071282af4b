"""Cutting Chinese into words with rjieba, which is jieba's method and dictionary in Rust."""

from collections.abc import Callable
from functools import cache, lru_cache
from itertools import accumulate, pairwise
from typing import Any

UserWords = tuple[tuple[str, int | None], ...]

# The words of jieba's dictionary that are not all Chinese characters, in lower case.
LATIN_WORDS = ("c++", "c#", "at&t")
MIXED_WORDS = frozenset(
    """
    a座 a股 a型 a轮 aa制 ab型 b座 b股 b型 b超 b轮 bb机 bp机 c盘 c座 c语言 cd盒 cd机 call机 d盘 d座
    d版 e盘 e座 e化 e通 f盘 f座 g盘 h盘 h股 i盘 ic卡 ip卡 ip电话 ip地址 k党 k歌之王 n年 o型 pc机
    ph值 q版 qq号 rss订阅 sim卡 t盘 t恤 t恤衫 t型台 t台 u盘 visa卡 x光 x光线 x射线 z盘 γ射线 4s店
    1号店 江南style 小s 大s 阿q
    """.split()  # noqa: SIM905
)
# The count for a user's word that has none. jieba's own choice is just enough for the word to win
# when it stands alone, and loses inside a sentence.
_COMMON = 100_000


def cutter(text: str, user_words: UserWords) -> Callable[[str], list[str]]:
    """The function that cuts this text's runs of Chinese characters."""
    cut: Callable[[str], list[str]] = _segmenter(user_words).cut
    if _is_simplified(text):
        return cut

    def cut_traditional(run: str) -> list[str]:
        """The dictionary is in simplified characters, which serve only to find the cuts."""
        ends = accumulate(map(len, cut(_simplified(run))), initial=0)
        return [run[start:end] for start, end in pairwise(ends)]

    return cut_traditional


def reads_as_word(text: str, start: int, end: int) -> bool:
    """Whether text[start:end] is a word here. In 维生素e化妆品, e化 is not: 化 starts 化妆品."""
    before, after = text[max(start - 4, 0) : start], text[end : end + 4]
    words = _segmenter(()).cut(f"{before}{text[start:end]}{after}", False)
    cuts = set(accumulate(map(len, words), initial=0))
    return {len(before), len(before) + end - start} <= cuts


@lru_cache(maxsize=4)
def _segmenter(user_words: UserWords) -> Any:
    """A private segmenter: words added to rjieba's shared one would change other code's cuts."""
    import rjieba  # it loads its dictionary on import

    segmenter = rjieba.Jieba()
    for word, count in user_words:
        for spelling in {word, word if _is_simplified(word) else _simplified(word)}:
            segmenter.add_word(spelling, count or max(_COMMON, segmenter.suggest_freq(word)), None)
    return segmenter


def _is_simplified(text: str) -> bool:
    """GB2312 holds the simplified characters of everyday use, and is quick to try."""
    return b"?" not in text.encode("gb2312", "replace")


def _simplified(run: str) -> str:
    """OpenCC's t2s gives one character for each."""
    return _converter().convert(run)


@cache
def _converter() -> Any:
    import opencc

    return opencc.OpenCC("t2s")
