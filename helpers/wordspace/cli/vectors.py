"""Commands that ask questions of a vector file: neighbours, analogy, evaluate and plot."""

import warnings
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option, Typer

import wordspace as ws
from wordspace.cli import options as opt
from wordspace.cli.output import report, save_figure
from wordspace.support.escapes import printable
from wordspace.text.files import read_lines

_PAIRS = ("wordsim353", "simlex999", "wordsim240", "wordsim297")
_SETS = (*_PAIRS, "google", "ca8_semantic", "ca8_morphological")
_SCORE = ("measure", "value", "answered", "total", "coverage")

commands = Typer()


@commands.command(rich_help_panel=opt.OWN_TEXT)
def neighbours(
    vectors: opt.Vectors,
    word: Annotated[str, Argument(help="The word to look up.")],
    top: opt.Top = 10,
    limit: opt.Limit = None,
    as_json: opt.Json = False,
) -> None:
    """List the words nearest to a word, by cosine."""
    nearest = ws.WordVectors.load(vectors, limit).most_similar(word, top)
    report([{"word": other, "cosine": cosine} for other, cosine in nearest], as_json)


@commands.command(rich_help_panel=opt.OWN_TEXT)
def analogy(
    vectors: opt.Vectors,
    a: Annotated[str, Argument(help="Such as man.")],
    b: Annotated[str, Argument(help="Such as king.")],
    c: Annotated[str, Argument(help="Such as woman.")],
    top: opt.Top = 10,
    rule: Annotated[Literal["add", "mul"], Option(help="3CosAdd or 3CosMul.")] = "add",
    limit: opt.Limit = None,
    as_json: opt.Json = False,
) -> None:
    """A is to B as C is to what?"""
    answers = ws.WordVectors.load(vectors, limit).analogy(a, b, c, top, rule)
    report([{"word": word, "score": score} for word, score in answers], as_json)


@commands.command(rich_help_panel=opt.OWN_TEXT)
def evaluate(
    vectors: opt.Vectors,
    sets: Annotated[
        list[str] | None, Option("--set", help=f"A built-in set: {', '.join(_SETS)}.")
    ] = None,
    pairs: Annotated[
        list[Path] | None, Option(help="Your own file of two words and a rating a line.")
    ] = None,
    analogies: Annotated[
        list[Path] | None, Option(help="Your own file of four words a line.")
    ] = None,
    encoding: Annotated[str, Option(help="Of your own sets, such as gbk.")] = "utf-8",
    top_words: Annotated[
        int, Option(min=1, help="Analogies use only this many of the first words.")
    ] = 15_000,
    limit: opt.Limit = None,
    as_json: opt.Json = False,
) -> None:
    """Score vectors on word pairs and analogies. The default is each set that needs no download."""
    if unknown := [name for name in sets or [] if name not in _SETS]:
        raise ValueError(f"There is no set {unknown[0]!r}. Choose from {', '.join(_SETS)}.")
    chosen = bool(sets or pairs or analogies)
    names = (sets or []) if chosen else list(filter(ws.datasets.is_available, _SETS))
    rated = {name: ws.datasets.word_pairs(name) for name in names if name in _PAIRS}
    rated |= {str(path): ws.read_word_pairs(path, encoding=encoding) for path in pairs or []}
    asked: dict[str, Any] = {n: ws.datasets.analogies(n) for n in names if n not in _PAIRS}
    asked |= {str(path): ws.read_analogies(path, encoding=encoding) for path in analogies or []}
    table = ws.WordVectors.load(vectors, limit)
    scores = [(name, ws.evaluate.word_similarity(table, items)) for name, items in rated.items()]
    for name, questions in asked.items():
        scores.append((name, ws.evaluate.analogy_accuracy(table, questions, top_words=top_words)))
    if not chosen and max(score.coverage for _, score in scores) < 0.05:
        warnings.warn(
            "These vectors know few of the sets' words. For Chinese, --set wordsim240 or "
            "--set ca8_semantic downloads a set; --pairs and --analogies take your own.",
            stacklevel=1,
        )
    report([{"set": name, **{f: getattr(s, f) for f in _SCORE}} for name, s in scores], as_json)


@commands.command(rich_help_panel=opt.OWN_TEXT)
def plot(
    vectors: opt.Vectors,
    output: Annotated[Path, Option("--output", "-o", help="A .png, .svg or .pdf file.")],
    words: Annotated[
        list[str] | None, Argument(help="The words to draw. Default: the first in the file.")
    ] = None,
    words_file: Annotated[Path | None, Option(help="More words to draw, one a line.")] = None,
    top: Annotated[int, Option(min=2, max=500, help="How many, if you name none.")] = 100,
    method: Annotated[Literal["pca", "tsne"], Option(help="How to flatten the space.")] = "pca",
    title: Annotated[str, Option(help="Text above the map.")] = "",
    seed: Annotated[int, Option(min=0, help="For t-SNE.")] = 0,
    limit: opt.Limit = None,
    as_json: opt.Json = False,
) -> None:
    """Draw a map of up to 500 words."""
    output = opt.picture_file(output, [vectors, words_file])
    named = [*(words or []), *(read_lines(words_file) if words_file else [])]
    if words_file and not named:
        raise ValueError(f"{words_file} has no words.")
    table = ws.WordVectors.load(vectors, limit if named else min(top, limit or top))
    rows = {printable(word): table[word] for word in named or table}

    from matplotlib.figure import Figure  # not pyplot's, which would look for a screen

    side = max(5.5, len(rows) ** 0.5 * 0.8)  # inches: about the same room for each label
    figure = Figure((1.3 * side, side), dpi=150, layout="constrained")
    drawn = ws.WordVectors(list(rows), list(rows.values()))
    ax = figure.subplots()
    ws.display.word_map(drawn, list(rows), method, seed=seed, title=printable(title), ax=ax)
    save_figure(figure, output)
    report({"method": method, "words": len(rows), "file": str(output)}, as_json)
