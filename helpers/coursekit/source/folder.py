"""A source as a folder: a file for each use, and a folder of words for each language."""

import re
from pathlib import Path
from typing import Any

import tomli_w
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from coursekit.source import formulas
from coursekit.source.blocks import MARKER, Block, Code, read_blocks
from coursekit.source.labels import Labels
from coursekit.source.languages import ORIGINAL, Language, language, languages
from coursekit.source.tags import CLAIM, require_known
from coursekit.source.text import Place, read_text, read_toml

LESSON, SLIDES, EXERCISES, APPENDIX = USES = (
    "lesson.md",
    "slides.md",
    "exercises.md",
    "appendix.md",
)
_UNSEEN = {CLAIM, "check", "hidden"}
_SETTINGS = re.compile(r"(?s)\s*```toml[ \t]*\n(.*)```\s*")
_HEADING = re.compile(r"(#{1,6}) +(.*)")


def is_in_folder(source: Path) -> bool:
    """A one-file source may be called lesson.md too, but it has no blocks."""
    return source.name in USES and source.is_file() and bool(MARKER.search(read_text(source)))


def parts_of(source: Path) -> list[Block | Code]:
    parts = read_blocks(source, code=source.name != SLIDES)
    known = languages(source.parents[1])
    for part in parts:
        require_known([part.only] if part.only else [], known, "language", part.place)
    return parts


def translation_of(source: Path, lang: str) -> dict[str, Block]:
    path = source.parent / lang / source.name
    if lang == ORIGINAL or not path.is_file():
        return {}
    names = {part.name for part in parts_of(source) if isinstance(part, Block)}
    blocks = [part for part in read_blocks(path, code=False) if isinstance(part, Block)]
    for block in blocks:
        if not block.made_from:  # one with a hash had its English once, which was then removed
            advice = "If you removed the English, remove this block too."
            require_known([block.name], names, "English block", block.place, advice)
        if block.flags or block.only:
            raise block.place.mistake("flags stand in the English file only.")
    return {block.name: block for block in blocks}


def labels_of(source: Path, lang: str) -> Labels:
    return Labels(None if lang == ORIGINAL else source.parent / lang / "labels.toml")


def edition_cells(source: Path, lang: str, labels: Labels | None = None) -> list[NotebookNode]:
    """One file's cells in one language. What is not translated yet stays English."""
    labels, translation = labels or labels_of(source, lang), translation_of(source, lang)
    parts, lesson = parts_of(source), source.with_name(LESSON)
    prose = parts_of(lesson) if source.name == SLIDES else parts
    written = formulas.written_in(part.text for part in prose if isinstance(part, Block))
    cells = []
    for part in (part for part in parts if part.only in (None, lang)):
        if isinstance(part, Code):
            cells.append(_code_cell(part, labels))
            continue
        words = translation.get(part.name)
        if _SETTINGS.fullmatch(part.text):
            cells.append(new_markdown_cell(_settings(part, words, lang)))
            continue
        text = formulas.complete(part.text, part.place, written)
        if words:
            in_order = formulas.DISPLAY_FORMULA.findall(text)
            text = formulas.complete(words.text, words.place, written, in_order)
        flags = [*part.flags, "slides"] if source.name == SLIDES else part.flags
        cells += _prose_cells(text.strip(), flags, (words or part).place, source, lang)
    return cells


def _code_cell(code: Code, labels: Labels) -> NotebookNode:
    metadata = {key: value for key, value in code.options.items() if key != "only"}
    seen = not _UNSEEN & set(metadata.get("tags", []))
    if "alt" in metadata:
        metadata["alt"] = labels.get("labels", metadata["alt"], code.place) or metadata["alt"]
    return new_code_cell(labels.put_into(code.text, code.place, seen=seen), metadata=metadata)


def _prose_cells(
    text: str, flags: list[str], place: Place, source: Path, lang: str
) -> list[NotebookNode]:
    if not text:
        raise place.mistake("this block is empty.")
    if "question" in flags:
        text = _with_hidden_answer(text, place, language(lang, source.parents[1]))
    if "optional" not in flags:
        return [new_markdown_cell(text, metadata={"tags": flags} if flags else {})]
    # JupyterLab folds the cells under a heading, but shows all of the heading's own cell.
    first, _, rest = text.partition("\n")
    if not (heading := _HEADING.fullmatch(first)):
        raise place.mistake("an optional block must begin with a heading.")
    title = language(lang, source.parents[1]).say("{} (optional)", heading[2])
    folded = {"tags": ["optional"], "jp-MarkdownHeadingCollapsed": True}
    others = [flag for flag in flags if flag != "optional"]
    below = _prose_cells(rest.strip(), others, place, source, lang) if rest.strip() else []
    return [new_markdown_cell(f"{heading[1]} {title}", metadata=folded), *below]


def _with_hidden_answer(text: str, place: Place, lang: Language) -> str:
    question, _, answer = (part.strip() for part in text.partition("\n???\n"))
    if not answer:
        raise place.mistake("a question needs a line ??? and then its answer.")
    lead, caption = lang.say("Check yourself"), lang.say("Show the answer")
    fold = f"<details><summary>{caption}</summary>\n\n{answer}\n\n</details>"
    return f"**{lead}**\n\n{question}\n\n{fold}"


def _settings(english: Block, words: Block | None, lang: str) -> str:
    """An exercise's toml block, with the edition's words beside each `en`."""
    settings = _table(english)
    if lang == ORIGINAL:
        return english.text.strip()
    translated = _table(words) if words else {}
    worded = {
        kind: entries
        for kind, entries in settings.items()
        if isinstance(entries, list) and all(isinstance(e, dict) and "en" in e for e in entries)
    }
    place = (words or english).place
    if wrong := [option for option in worded.get("option", []) if "why" in option]:
        reasons = translated.pop("why", [option["why"] for option in wrong])
        if not isinstance(reasons, list) or len(reasons) != len(wrong):
            raise place.mistake(f"why needs {len(wrong)} texts, one for each wrong option.")
        for option, reason in zip(wrong, reasons, strict=True):
            option[f"why_{lang}"] = reason
    require_known(translated, worded, "list", place)
    for kind, entries in worded.items():
        texts = translated.get(kind, [entry[ORIGINAL] for entry in entries])
        if isinstance(texts, dict):
            require_known(texts, [entry.get("name", "") for entry in entries], kind, place)
            texts = [texts.get(entry["name"], entry[ORIGINAL]) for entry in entries]
        if not isinstance(texts, list) or len(texts) != len(entries):
            raise place.mistake(f"{kind} needs {len(entries)} texts, as the English has.")
        for entry, text in zip(entries, texts, strict=True):
            entry[lang] = text
    return f"```toml\n{tomli_w.dumps(settings)}```"


def _table(block: Block) -> dict[str, Any]:
    if not (match := _SETTINGS.fullmatch(block.text)):
        raise block.place.mistake("this block must be one ```toml fence, as the English is.")
    start: Place = block.place.after(block.text[: match.start(1)])
    return read_toml(match[1], start)
