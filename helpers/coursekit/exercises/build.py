"""Writing a source's exercise and solution notebooks."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from coursekit.build.saving import save_notebook
from coursekit.exercises.data_files import handed_out
from coursekit.exercises.notebooks import notebook
from coursekit.exercises.reference import Reference
from coursekit.exercises.source import Sheet, read_sheet
from coursekit.files import replace_own_file
from coursekit.source.editions import course_for
from coursekit.source.hosted import install_cells
from coursekit.source.links import link_line
from coursekit.source.paths import course_of, notebook_path
from wordspace.course.exercises.verdicts import Key

KINDS = ("exercises", "solutions")


def visible_keys(sheet: Sheet) -> dict[str, Key]:
    """Each edition has its own, since its examples and data may differ."""
    return Reference(sheet).visible_keys()


def linked_notebook(sheet: Sheet, keys: Mapping[str, Key], kind: str) -> NotebookNode:
    models = bool(course_of(sheet.source)) and course_for(sheet.source).shows_solutions(sheet.name)
    built = notebook(sheet, keys, solved=kind == "solutions", models=models)
    if course_of(sheet.source):
        links = link_line(sheet.source, sheet.lang, kind)
        install = install_cells(sheet.source, sheet.lang)
        built.cells[:0] = [new_markdown_cell(links, id="links"), *install]
    return built


def build_exercises(source: Path, languages: Iterable[str], force: bool = False) -> Iterator[Path]:
    sheets = [read_sheet(source, lang) for lang in languages]
    for sheet in sheets:
        keys = visible_keys(sheet)
        for kind in KINDS:
            target = notebook_path(source, sheet.lang, kind)
            save_notebook(target, linked_notebook(sheet, keys, kind), force=force)
            for name, path in handed_out(sheet).items():
                replace_own_file(target.parent / name, path.read_bytes(), force=force)
            yield target
