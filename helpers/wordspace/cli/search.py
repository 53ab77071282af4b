"""Commands that find documents in a user's text: search, similar and chunks."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option, Typer

import wordspace as ws
from wordspace.cli import options as opt
from wordspace.cli.errors import say
from wordspace.cli.output import report
from wordspace.cli.reading import Reading, reads_text

commands = Typer()

Method = Literal["bm25", "tfidf", "lsa", "dense", "hybrid"]
Text = str | list[str]
_LSA_DIM = 100


@commands.command(rich_help_panel=opt.OWN_TEXT)
@reads_text
def search(
    file: opt.Text,
    query: Annotated[str, Argument(help="What to look for. Put several words in quotes.")],
    method: Annotated[
        Method, Option(help="dense and hybrid download a pretrained encoder.")
    ] = "bm25",
    model: Annotated[
        str | None, Option(help="That encoder's name or folder. The default reads 50 languages.")
    ] = None,
    query_prompt: Annotated[
        str | None, Option(help='What the encoder wants before a query, such as "query: ".')
    ] = None,
    document_prompt: Annotated[
        str | None, Option(help='What it wants before a document, such as "passage: ".')
    ] = None,
    cache: Annotated[
        bool, Option(help="Keep the encoder's vectors, and next time encode only what is new.")
    ] = True,
    in_chunks: Annotated[
        bool, Option("--chunks", help="Search passages of long documents, with their headings.")
    ] = False,
    size: opt.Size = None,
    overlap: opt.Overlap = None,
    top: opt.Top = 10,
    id_column: opt.IdColumn = None,
    as_json: opt.Json = False,
    *,
    reading: Reading,
) -> None:
    """List the documents that best match a query."""
    if not query.strip():
        raise ValueError("The query is empty. Give the words to look for.")
    encoder = opt.given(model=model, query_prompt=query_prompt, document_prompt=document_prompt)
    if encoder and method not in ("dense", "hybrid"):
        option = next(iter(encoder)).replace("_", "-")
        raise ValueError(f"--{option} is for --method dense or hybrid. Add one of those.")
    if in_chunks or size or overlap is not None:
        parts = _chunks(reading.documents(file, id_column), size, overlap)
        names = [part.id for part in parts]
        texts: list[Text] = [part.split() if reading.pretokenized else part for part in parts]
    else:
        names, texts = _read(file, id_column, reading)
    asked = query.split() if reading.pretokenized else query
    index = _fitted(method, texts, reading.tokenizer(), encoder | {"cache": cache})
    [hits] = index.search_many([asked], top)
    if not hits:
        say(f"No document matches {query!r}.")
    rows = [
        {"document": names[i], "score": score, "text": _shown(texts[i], as_json)}
        for i, score in hits
    ]
    report(rows, as_json)


@commands.command(rich_help_panel=opt.OWN_TEXT)
@reads_text
def similar(
    file: opt.Text,
    threshold: Annotated[
        float, Option(min=0.01, max=1, help="The least TF-IDF cosine that counts.")
    ] = 0.8,
    id_column: opt.IdColumn = None,
    as_json: opt.Json = False,
    *,
    reading: Reading,
) -> None:
    """List near-duplicate documents, each beside the earlier one that it is most like."""
    names, texts = _read(file, id_column, reading)
    model = ws.TfIdf(tf="sublinear", tokenizer=reading.tokenizer()).fit(texts)
    rows = [
        {
            "document": names[later],
            "similar_to": names[earlier],
            "cosine": cosine,
            "text": _shown(texts[later], as_json),
        }
        for later, earlier, cosine in model.near_duplicates(threshold)
    ]
    if not rows:
        say(f"No two documents reach a cosine of {threshold}. Lower --threshold to see more.")
    report(rows, as_json)


@commands.command(rich_help_panel=opt.OWN_TEXT)
@reads_text
def chunks(
    file: opt.Text,
    size: opt.Size = None,
    overlap: opt.Overlap = None,
    id_column: opt.IdColumn = None,
    as_json: opt.Json = False,
    *,
    reading: Reading,
) -> None:
    """Cut documents into overlapping passages that keep their headings."""
    rows = [
        {"id": part.id}
        | ({"source": part.source, "heading": part.heading} if as_json else {})
        | {"text": _shown(part, as_json)}
        for part in _chunks(reading.documents(file, id_column), size, overlap)
    ]
    report(rows, as_json)


def _chunks(documents: Any, size: int | None, overlap: int | None) -> list[Any]:
    settings: dict[str, Any] = opt.given(size=size, overlap=overlap)
    return ws.chunks(documents, **settings)


def _fitted(
    method: Method, texts: list[Text], tokenizer: "ws.Tokenizer", encoder: dict[str, Any]
) -> Any:
    """A model that has `search_many`."""
    match method:
        case "bm25":
            return ws.BM25(tokenizer=tokenizer).fit(texts)
        case "tfidf":
            return ws.TfIdf(tf="sublinear", tokenizer=tokenizer).fit(texts)
        case "lsa":  # with every dimension kept, it would link no documents
            rank = min(len(texts), len(ws.build_vocabulary(texts, tokenizer=tokenizer)))
            dim = min(_LSA_DIM, max(rank // 2, min(rank, 2)))
            return ws.LSA(dim=dim, tokenizer=tokenizer).fit(texts)
    dense = ws.SentenceEncoder(**encoder)
    model = dense if method == "dense" else ws.Hybrid(ws.BM25(tokenizer=tokenizer), dense)
    return model.fit(texts)


def _read(file: Path, id_column: str | None, reading: Reading) -> tuple[list[str], list[Text]]:
    named = list(reading.documents(file, id_column).named())
    return [name for name, _ in named], [text for _, text in named]


def _shown(text: Text, whole: bool, width: int = 60) -> str:
    text = text if isinstance(text, str) else " ".join(text)
    if whole:
        return text
    line = " ".join(text.split())
    return line if len(line) <= width else f"{line[: width - 1]}…"
