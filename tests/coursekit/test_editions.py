"""The two editions say the same thing."""

import ast
import re
import tomllib
from string import Formatter

import nbformat
import pytest

import wordspace as ws
from coursekit.source import formulas as shared
from coursekit.source.blocks import Block, Code
from coursekit.source.folder import parts_of, translation_of
from coursekit.source.manual import outdated_pages
from coursekit.source.paths import all_sources, name_of, notebook_path
from coursekit.source.tags import CLAIM
from coursekit.source.translations import outdated
from wordspace.language import catalogue, catalogue_files
from wordspace.support.locations import DOCS, NOTEBOOKS

each_lesson = pytest.mark.parametrize("source", all_sources(), ids=name_of)
HAN = re.compile("[\u4e00-\u9fff]")
MATHS = re.compile(r"\$\$.+?\$\$|\$.+?\$", re.DOTALL)
# The words that the Chinese edition translates inside a formula.
WORDS = {
    "茶": "tea",
    "加冰": "iced",
    "且": "and",
    "学习率": "rate",
    "查询": "query",
    "增益": "gain",
}
# Names that Chinese textbooks leave in Latin letters.
NAMES = re.compile(
    r"(?i)word2vec|skip-gram|n-gram|softmax|sigmoid|tanh|glove|wordsim|simlex|kneser|ney|jieba|zipf"
    r"|heaps|huffman|scikit-learn|torch|numba|adagrad|adam|cosadd|cosmul|idf|log|max|min"
    r"|c_attn\.weight"
)
LABEL_ARGUMENTS = {"title", "xlabel", "ylabel", "label"}
LABEL_CALLS = {"print", "Box", "B", "set_title", "title", "suptitle", "text", "annotate", "legend"}
LABEL_CALLS |= {"xlabel", "ylabel", "set_xlabel", "set_ylabel", "rename_axis", "ValueError"}


def facts(text):
    """The inline formulas, the number of display formulas and the headings' levels."""
    inline, displays = shared.DISPLAY_FORMULA.subn("", text)
    inline = re.sub(r"(?<=\\text\{) *(\w+) *(?=\})", lambda m: WORDS.get(m[1], m[1]), inline)
    found = {"".join(formula.split()) for formula in MATHS.findall(inline)}
    headings = " ".join(re.findall(r"(?m)^#+(?= )", re.sub(r"(?s)```.*?```", "", text)))
    return {f for f in found if re.search("[a-zA-Z]", f)} | {f"{displays} displays", headings}


def called(node):
    return getattr(node.func, "id", None) or getattr(node.func, "attr", None)


def calls_in(code):
    return [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Call)]


def lesson_calls(source):
    cells = [part for part in parts_of(source) if isinstance(part, Code) and part.only != "en"]
    seen = [cell for cell in cells if CLAIM not in cell.options.get("tags", [])]
    return [call for cell in seen for call in calls_in(re.sub(r"(?m)^%", "#", cell.text))]


def fixed_texts(node):
    match node:
        case ast.Constant(str(text)):
            return [text]
        case ast.JoinedStr(parts) | ast.List(parts):
            return [text for part in parts for text in fixed_texts(part)]
        case ast.Call(func=ast.Attribute(value=template, attr="format")):
            return fixed_texts(template)
    return []


def is_english(text):
    return bool(re.search(r"[a-z]{3}", NAMES.sub("", MATHS.sub("", text)))) and not HAN.search(text)


@each_lesson
def test_nothing_is_untranslated_or_stale(source):
    assert outdated(source.parent, "zh") == []


@each_lesson
def test_a_translation_has_the_same_formulas_and_headings(source):
    """Its numbers may differ: each edition argues from its own text, and has its own claims."""
    faults = []
    for path in source.parent.glob("*.md"):
        english = {part.name: part.text for part in parts_of(path) if isinstance(part, Block)}
        for name, block in translation_of(path, "zh").items():
            assert HAN.search(block.text), (path.name, name)
            if "```toml" not in block.text and (lone := facts(block.text) ^ facts(english[name])):
                faults.append((path.name, name, lone))
            twice = set(shared.written_in([block.text])) & set(shared.written_in([english[name]]))
            faults += [(path.name, name, f"write $$…$$ for {formula}") for formula in twice]
    assert faults == []


@each_lesson
def test_every_label_is_translated(source):
    bare = []
    for call in lesson_calls(source):
        labels = [k.value for k in call.keywords if k.arg in LABEL_ARGUMENTS]
        labels += call.args if called(call) in LABEL_CALLS else []
        bare += [text for label in labels for text in fixed_texts(label) if is_english(text)]
    assert bare == []


@each_lesson
def test_no_table_of_the_chinese_edition_has_english_headings(source):
    """One word may be data, such as a column for "tea". A phrase is a label."""
    cells = nbformat.read(notebook_path(source, "zh"), as_version=4).cells
    html = "".join(
        o.get("data", {}).get("text/html", "") for c in cells for o in c.get("outputs", [])
    )
    heads = "".join(re.findall(r"(?s)<thead>.*?</thead>", html))
    labels = re.findall(r"<th[^>]*>(.*?)</th>", heads)
    assert [label for label in labels if " " in label and is_english(label)] == []


def test_the_librarys_labels_are_translated():
    keys = [
        key
        for path in (NOTEBOOKS.parent / "helpers").rglob("*.py")
        for call in calls_in(path.read_text("utf-8"))
        if called(call) == "tr"
        for key in fixed_texts(call.args[0])
    ]
    assert len(keys) > 10
    assert [key for key in keys if key not in catalogue("zh")] == []


def test_a_label_has_one_translation_with_the_same_blanks_and_formulas():
    def kept(text):
        fields = [
            spec for _, name, spec, _ in Formatter().parse(MATHS.sub("", text)) if name is not None
        ]
        return sorted(fields), sorted(MATHS.findall(text))

    faults = [
        (path.name, english, chinese, catalogue("zh")[english])
        for path in catalogue_files("zh")
        for english, chinese in tomllib.loads(path.read_text("utf-8")).items()
        if chinese != catalogue("zh")[english] or kept(english) != kept(chinese)
    ]
    assert faults == []


def test_a_missing_label_is_noticed():
    assert (ws.tr("loss"), ws.tr("loss", "zh")) == ("loss", "损失")
    with pytest.warns(UserWarning, match="no translation"):
        assert ws.tr("not a label", "zh") == "not a label"


def test_the_translated_manual_is_current_and_has_the_same_headings():
    def levels(path):
        return re.findall(r"(?m)^#+(?= )", re.sub(r"(?s)```.*?```", "", path.read_text("utf-8")))

    pages = sorted(DOCS.glob("zh/*.md"))
    assert [page.stem for page in pages] == [
        "grading",
        "own-course",
        "own-text",
        "setup",
        "teaching",
    ]
    assert [levels(page) for page in pages] == [levels(DOCS / page.name) for page in pages]
    assert outdated_pages() == []


def test_a_page_goes_stale_with_its_english(tmp_path):
    (tmp_path / "zh").mkdir()
    (tmp_path / "zh" / "tea.md").write_text("# 茶\n", "utf-8")
    for english in ("# Tea\n", "# Green tea\n"):
        (tmp_path / "tea.md").write_text(english, "utf-8")
        assert len(outdated_pages("zh", tmp_path)) == 1
        outdated_pages("zh", tmp_path, accept=True)
        assert outdated_pages("zh", tmp_path) == []
    assert (tmp_path / "zh" / "tea.md").read_text("utf-8").splitlines()[1:] == ["# 茶"]
