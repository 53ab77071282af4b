"""The arguments and options that several commands share."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from wordspace.support.writing import require_writable

TEXT_HELP = "A text file (a document a line), a folder, or a CSV, TSV, Excel or JSON file."
OWN_TEXT = "Your own text and vectors"
READING = "Reading the text"
_PICTURES = (".png", ".svg", ".pdf")

Lang = Literal["en", "zh"]
Text = Annotated[Path, Argument(help=TEXT_HELP)]
IdColumn = Annotated[
    str | None,
    Option(help="A table's column that names each document.", rich_help_panel=READING),
]
MinCount = Annotated[int | None, Option(min=1, help="Keep only words seen this often.")]
MaxWords = Annotated[int | None, Option(min=1, help="Keep only this many of the commonest words.")]
Size = Annotated[
    int | None, Option(min=1, help="The most words or Chinese characters in a chunk: 200.")
]
Overlap = Annotated[
    int | None, Option(min=0, help="How many of them the next chunk may repeat: 15%.")
]

Vectors = Annotated[Path, Argument(help="A word2vec, GloVe or fastText file; .bin means binary.")]
Limit = Annotated[int | None, Option(min=1, help="Load only the first N words.", metavar="N")]
Top = Annotated[int, Option(min=1, help="How many to list.")]
Json = Annotated[bool, Option("--json", help="Print JSON, not a table.")]


def given(**settings: object) -> dict[str, object]:
    """The options that were typed. The others keep the library's defaults."""
    return {name: value for name, value in settings.items() if value is not None}


def output_file(typed: Path, inputs: Iterable[Path | str | None]) -> Path:
    """Check an output before the work starts."""
    path = typed.expanduser()
    require_writable(path)
    if not os.path.lexists(path):  # only a try shows if Windows allows this name in this folder
        path.touch(exist_ok=False)
        path.unlink()
    sources = (Path(source).expanduser() for source in inputs if source)
    if path.is_file() and any(source.exists() and source.samefile(path) for source in sources):
        raise ValueError(f"{path} is also an input, and would be lost. Choose another output.")
    return path


def picture_file(typed: Path, inputs: Iterable[Path | str | None]) -> Path:
    """`output_file`, for a figure."""
    if typed.suffix.lower() not in _PICTURES:
        raise ValueError(f"{typed} must end in one of {', '.join(_PICTURES)}.")
    return output_file(typed, inputs)
