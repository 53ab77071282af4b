"""The command that says which representation suits a labelled file."""

import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option, Typer

import wordspace as ws
from wordspace.cli import options as opt
from wordspace.cli.errors import say
from wordspace.cli.output import report, save_figure
from wordspace.cli.reading import Reading, reads_text

if TYPE_CHECKING:
    from wordspace.evaluate.comparison import Comparison
    from wordspace.text.documents import Documents

commands = Typer()

_BAR = 30  # characters
_METHODS = "counts, tfidf, bigrams, lsa, ppmi, glove, skipgram, fasttext, static or dense"


@commands.command(rich_help_panel=opt.OWN_TEXT)
@reads_text
def compare(
    file: Annotated[Path, Argument(help="A CSV, TSV, Excel or JSON file of labelled texts.")],
    label: Annotated[str, Option(help="The column of labels: its name or number.")] = "label",
    methods: Annotated[
        list[str] | None,
        Option("--method", help=f"Repeat it for each: {_METHODS}. Default: all but the last two."),
    ] = None,
    pretrained: Annotated[
        bool, Option("--pretrained", help="Add static and dense, which download an encoder.")
    ] = False,
    model: Annotated[str | None, Option(help="That encoder's name or folder.")] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Draw the chart in a .png, .svg or .pdf file.")
    ] = None,
    seed: Annotated[int, Option(min=0, help="Fixes the split and the training.")] = 0,
    as_json: opt.Json = False,
    *,
    reading: Reading,
) -> None:
    """Find which representation of your texts best predicts their labels."""
    from wordspace.evaluate.representations import PRETRAINED, USUAL, representation

    names = [*(methods or USUAL), *PRETRAINED * pretrained]
    if model is not None and not set(names) & set(PRETRAINED):
        raise ValueError("--model is for --pretrained, or --method dense or static. Add one.")
    try:
        documents = reading.documents(file, label)
        if output:
            output = opt.picture_file(output, documents.files)
        texts, labels = _labelled(documents)
    except ValueError as error:  # the labels are read as a table's ids
        message = str(error).replace("--id-column (in Python, id_column=)", "--label")
        raise ValueError(message.replace("no id column", "no column")) from None
    tokenizer = reading.tokenizer()
    chosen = {name: representation(name, len(texts), tokenizer, seed) for name in names}
    for name in chosen.keys() & PRETRAINED:
        chosen[name].set_params(**opt.given(model=model, cache=name == "dense" or None))
    result = ws.evaluate.compare(texts, labels, chosen, tokenizer=tokenizer, seed=seed)
    tested = len(result.right[result.best])
    say(
        f"Left out {result.copies:,} copies and near-copies. Tested {tested:,} of the other "
        f"{result.kept:,} texts. low and high bound the accuracy's 95% interval."
    )
    report(_rows(result, as_json), as_json)
    (say if as_json else print)(result.advice)
    if output:
        _draw(result, output, tested)


def _labelled(documents: "Documents[Any]") -> tuple[list[Any], list[str]]:
    """Labels that differ only in case or spacing are one label."""
    from wordspace.text.spelling import as_phrase, normalize

    rows = list(documents.records())
    if missing := [place for place, _, label in rows if not label]:
        warnings.warn(
            f"Left out {len(missing):,} with no label, the first at {missing[0]}.", stacklevel=1
        )
    if not (rows := [row for row in rows if row[2]]):
        raise ValueError(f"{documents.path} has no labels in that column.")
    return [text for _, text, _ in rows], [as_phrase(normalize(label)) for _, _, label in rows]


def _rows(result: "Comparison", as_json: bool) -> list[dict[str, Any]]:
    table, level = result.table(), result.level
    verdicts = dict.fromkeys(result.seconds, "behind") | dict.fromkeys(level, "level")
    verdicts[result.best] = "best"
    floor, ceiling = table["low"].min(), table["high"].max()
    rows = []
    for name, numbers in table.to_dict("index").items():
        row = {"method": name, **numbers, "verdict": verdicts.get(name, "baseline")}
        if not as_json:
            low, middle, high = (
                round(_BAR * (row[key] - floor) / (ceiling - floor or 1))
                for key in ("low", "accuracy", "high")
            )
            row = {key: value for key, value in row.items() if not key.startswith("gap")}
            row["chart"] = " " * low + "-" * (middle - low) + "o" + "-" * (high - middle)
        rows.append(row)
    return rows


def _draw(result: "Comparison", output: Path, tested: int) -> None:
    from matplotlib.figure import Figure  # not pyplot's, which would look for a screen

    figure = Figure((7, 1.4 + 0.35 * len(result.right)), dpi=150, layout="constrained")
    title = f"{tested:,} held-out texts, with 95% intervals. Orange is level with the best."
    ws.display.comparison_chart(result, title=title, ax=figure.subplots())
    save_figure(figure, output)
