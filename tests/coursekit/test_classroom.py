"""A lecturer in China can project the Chinese lessons: their examples come from everyday life."""

import html
import json
import re

import nbformat
import pytest

from coursekit.slides.outputs import is_explorable
from coursekit.source.paths import all_sources, name_of, notebook_path, with_appendices

# Names, slogans and territories that the corpora hold. The book's front page shows lesson 8's map.
POLITICAL = re.compile(
    "毛泽东|周恩来|小平|泽民|李鹏|镕基|锦涛|温家宝|蒋介石|达赖|克林顿|马克思|主席|总书记|总理"
    "|共产党|国民党|党中央|解放军|社会主义|改革开放|一国两制|文革|天安门"
    "|台湾|台北|香港|澳门|西藏|新疆|钓鱼岛"
)
GIVEN = re.compile(r'<script type="application/json" id="given">(.*?)</script>', re.DOTALL)


def shown(output):
    """With all of an explorable's data, since a reader may type any word that it knows."""
    data = output.get("data", {})
    texts = [output.get("text", ""), *(data[kind] for kind in data if kind.startswith("text/"))]
    if is_explorable(output):
        [given] = GIVEN.findall(html.unescape(data["text/html"]))
        texts.append(json.dumps(json.loads(given), ensure_ascii=False))
    return html.unescape("\n".join(texts))


@pytest.mark.parametrize(
    "source", with_appendices(all_sources()), ids=lambda path: f"{name_of(path)}-{path.stem}"
)
def test_no_prose_output_or_explorable_holds_a_political_term(source):
    cells = nbformat.read(notebook_path(source, "zh"), as_version=4).cells
    texts = [cell.source for cell in cells if cell.cell_type == "markdown"]
    texts += [shown(output) for cell in cells for output in cell.get("outputs", [])]
    assert set(POLITICAL.findall("\n".join(texts))) == set()
