"""Outputs are kept for exactly as long as they hold, and nobody's changes are replaced."""

import shutil

import nbformat
import pytest

from coursekit import CourseError
from coursekit.build import lesson, records
from coursekit.build.editable import copy_sources
from coursekit.build.lesson import build, code_of
from coursekit.slides import page
from coursekit.slides.deck import make_deck
from coursekit.source.lessons import code_cells
from coursekit.source.paths import find_source, notebook_path


@pytest.fixture
def runs(monkeypatch):
    """Counts the runs, in place of a kernel."""
    labels = []

    def execute(notebook, folder, label):
        labels.append(label)
        notebook.cells = [c for c in notebook.cells if "claim" not in c.metadata.get("tags", [])]
        for n, cell in enumerate(code_cells(notebook), 1):
            printed = nbformat.v4.new_output("stream", text=f"run {len(labels)}")
            cell.execution_count, cell.outputs = n, [printed]
        return []

    monkeypatch.setattr(lesson, "execute", execute)
    monkeypatch.setattr(page, "font_faces", lambda *_: "")
    return labels


@pytest.mark.parametrize(
    ("file", "old", "new", "total"),
    [
        ("fr/lesson.md", "Parce que", "Car", 1),
        ("fr/slides.md", "Tasses", "Bols", 1),
        ("fr/labels.toml", "tasses", "bols", 2),
        ("fr/labels.toml", "'3'", "'4'", 2),
        ("lesson.md", '"leak" in', '"cups" in', 2),
    ],
)
def test_only_a_change_to_code_labels_or_claims_runs_a_lesson_again(
    tea, edit, runs, tmp_path, file, old, new, total
):
    build(tea, "fr")
    edit(tea.parent / file, old, new)
    assert f"run {total}" in make_deck(tea, tmp_path, "fr").read_text("utf-8")
    build(tea, "fr", if_changed=True)
    assert len(runs) == total


@pytest.mark.parametrize("file", ["counts/tfidf.py", "language/zh/common.toml"])
def test_a_change_to_the_library_runs_it_again(tea, runs, tmp_path_factory, monkeypatch, file):
    library = shutil.copytree(records._LIBRARY, tmp_path_factory.mktemp("copy") / "wordspace")
    monkeypatch.setattr(records, "_LIBRARY", library)
    monkeypatch.setattr(records, "library_digest", records.library_digest.__wrapped__)
    build(tea)
    (library / file).write_text("# changed", encoding="utf-8")
    build(tea, if_changed=True)
    assert len(runs) == 2


@pytest.mark.slow
def test_a_change_to_the_authors_own_module_runs_it_again(tmp_path):
    source = tmp_path / "mine.md"
    source.write_text("```python\nimport brew\nprint(brew.TEA)\n```\n", encoding="utf-8")
    for tea in ("green", "oolong"):
        (tmp_path / "brew.py").write_text(f"TEA = {tea!r}", encoding="utf-8")
        assert f'"{tea}\\n"' in build(source, if_changed=True).read_text("utf-8")


@pytest.mark.slow
def test_a_false_claim_stops_the_build(tea, edit):
    edit(tea, '"expected", 2', '"expected", 5')
    with pytest.raises(CourseError, match="AssertionError"):
        build(tea)
    assert not notebook_path(tea).exists()


def test_an_edited_notebook_is_never_replaced(tea, edit, runs, tmp_path):
    built = build(tea)
    edit(built, "Because.", "My own notes.")
    mine = built.read_bytes()
    edit(tea, '"green"', '"white"')
    with pytest.raises(CourseError, match="changes that would be lost"):
        build(tea)
    for _ in range(2):
        assert "run 2" in make_deck(tea, tmp_path).read_text("utf-8")
    assert built.read_bytes() == mine
    assert build(tea, force=True).read_bytes() != mine


def test_an_edited_deck_is_never_replaced(tea, edit, runs, tmp_path):
    deck = make_deck(tea, tmp_path)
    edit(tea.with_name("slides.md"), "Cups", "Bowls")
    edit(make_deck(tea, tmp_path), "Bowls", "My mugs")
    with pytest.raises(CourseError, match="changes that would be lost"):
        make_deck(tea, tmp_path)
    assert "My mugs" in deck.read_text("utf-8")


def test_an_editable_copy_makes_changed_slides_without_a_run(edit, runs, tmp_path, monkeypatch):
    original = find_source("02")
    monkeypatch.setattr(
        "coursekit.build.editable.is_current", lambda _, code: code == code_of(original, "en")
    )
    [folder] = copy_sources([original], tmp_path)
    with (folder / "slides.md").open("a", encoding="utf-8") as slides:
        slides.write("\n## Homework\nRead on.\n")
    list(copy_sources([original], tmp_path))
    assert "Homework" in make_deck(find_source(str(folder)), tmp_path).read_text("utf-8")
    assert runs == []
