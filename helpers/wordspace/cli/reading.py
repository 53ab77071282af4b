"""The options that say how a command reads its text."""

import inspect
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Option

import wordspace as ws
from wordspace.cli.errors import say
from wordspace.cli.options import READING
from wordspace.language import LANGUAGES

if TYPE_CHECKING:
    from wordspace.text.documents import Documents

_option = partial(Option, rich_help_panel=READING)


@dataclass(frozen=True)
class Reading:
    column: Annotated[
        str | None,
        _option(
            help="A table's text column: its name (default: text), or its number if no header."
        ),
    ] = None
    encoding: Annotated[str, _option(help="Such as gbk or utf-16.")] = "utf-8"
    paragraphs: Annotated[
        bool, _option("--paragraphs", help="A document ends at a blank line, as in a book.")
    ] = False
    pretokenized: Annotated[
        bool,
        _option("--pretokenized", help="Split at spaces only, and keep the tokens as they are."),
    ] = False
    unit: Annotated[Literal["word", "char"], _option(help="What a token is.")] = "word"
    stop_words: Annotated[
        str | None, _option(help="Words to drop: en, zh, or a file with one a line.")
    ] = None
    user_words: Annotated[
        Path | None, _option(help="A jieba dictionary of words to keep whole.")
    ] = None
    stem: Annotated[
        str | None, _option(help="Cut words to their stems in this language, such as english.")
    ] = None

    def documents(self, path: Path, id_column: str | None = None) -> "Documents[Any]":
        """They say what they were, on standard error, once they have been read through."""
        documents = ws.read_documents(
            path,
            column=_column(self.column),
            encoding=self.encoding,
            pretokenized=self.pretokenized,
            id_column=_column(id_column),
            paragraphs=self.paragraphs,
        )
        documents.when_read.append(_describe)
        return documents

    def tokenizer(self) -> "ws.Tokenizer":
        if self.user_words and (self.pretokenized or self.unit == "char"):
            raise ValueError("--user-words has no effect with --pretokenized or --unit char.")
        if self.pretokenized and self.unit == "char":
            raise ValueError("--unit char has no effect with --pretokenized.")
        if self.stem and (self.pretokenized or self.unit == "char"):
            raise ValueError("--stem has no effect with --pretokenized or --unit char.")
        stops: list[str] | Path = []
        if name := self.stop_words:
            stops = ws.datasets.stop_words(name) if name in LANGUAGES else Path(name)
        return ws.Tokenizer(self.unit, stops, self.user_words or (), self.stem)


def reads_text(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command an option for each field of `Reading`, which it receives as `reading`."""
    own = [p for p in inspect.signature(command).parameters.values() if p.name != "reading"]
    shared = inspect.signature(Reading).parameters

    @wraps(command)
    def gathered(**typed: Any) -> None:
        reading = Reading(**{name: typed.pop(name) for name in shared})
        command(**typed, reading=reading)

    every = [*own, *(p.replace(kind=p.KEYWORD_ONLY) for p in shared.values())]
    gathered.__signature__ = inspect.Signature(every)  # type: ignore[attr-defined]
    gathered.__annotations__ = {p.name: p.annotation for p in every}
    return gathered


def _column(typed: str | None) -> str | int | None:
    return int(typed) if typed and typed.isdecimal() else typed


def _describe(documents: "Documents[Any]", lengths: Counter[int]) -> None:
    count, ordered = lengths.total(), sorted(lengths.elements())
    median, measure = ordered[count // 2], "tokens" if documents.pretokenized else "characters"
    summary = (
        f"Read {count:,} document{'s' * (count != 1)} from {documents.path}: "
        f"one a {documents.unit}, typically {median:,} {measure}."
    )
    # Wrapped lines are nearly all as long as the longest.
    if (
        documents.unit == "line"
        and count >= 20
        and 25 <= 0.8 * ordered[count * 19 // 20] <= median <= 100
    ):
        summary += " If its lines are wrapped, add --paragraphs."
    say(summary)
