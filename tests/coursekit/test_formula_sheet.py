import re

from coursekit.source.blocks import Block
from coursekit.source.folder import parts_of, translation_of
from coursekit.source.paths import all_sources
from wordspace.support.locations import NOTEBOOKS


def rows(text):
    cells = [line.strip("| ").split(" | ") for line in text.splitlines() if line.startswith("| ")]
    return [row for row in cells if row[0] not in ("Concept", "概念")]


def test_the_formula_sheet_is_the_lessons_summaries():
    expected = []
    for source in all_sources():
        prose = [part for part in parts_of(source) if isinstance(part, Block)]
        [en] = [block for block in prose if block.text.strip().startswith("## Summary")]
        zh = translation_of(source, "zh")[en.name]
        pairs = zip(rows(en.text), rows(zh.text), strict=True)
        expected += [[english[0], chinese[0], *english[1:]] for english, chinese in pairs]
    assert len(expected) > 40
    assert rows((NOTEBOOKS.parent / "docs" / "formulas.md").read_text("utf-8")) == expected


def test_the_formula_sheet_has_nothing_that_github_drops():
    """Its Markdown takes the backslash from a sign, and it refuses \\operatorname."""
    text = (NOTEBOOKS.parent / "docs" / "formulas.md").read_text("utf-8")
    assert re.findall(r"\\[,;:!{}|\\]|\\operatorname", text) == []
