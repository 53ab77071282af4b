"""Turning a lesson's source into a notebook with its outputs."""

from pathlib import Path

import nbformat
from nbformat import NotebookNode

from coursekit import CourseError
from coursekit.build.failures import CellsFailedError
from coursekit.build.kernel import execute
from coursekit.build.records import is_current, write_record
from coursekit.build.saving import save_notebook, was_edited
from coursekit.files import refuse_to_replace
from coursekit.source.editions import course_for
from coursekit.source.lessons import code_cells, read_source
from coursekit.source.paths import built_folder, course_of, name_of, notebook_path


def build(
    source: Path,
    lang: str = "en",
    *,
    if_changed: bool = False,
    force: bool = False,
    target: Path | None = None,
) -> Path:
    """Write one edition's executed notebook, and return its path.

    With `if_changed`, saved outputs are kept while the code, labels and helpers are the same.
    """
    notebook, target = read_source(source, lang), target or notebook_path(source, lang)
    if was_edited(target, notebook) and not force:  # before minutes are spent on running it
        raise refuse_to_replace(target)
    code = code_of(source, lang)
    if if_changed and is_current(target, code) and restore_outputs(notebook, target):
        save_notebook(target, notebook, force=force)
        return target
    notebook = read_source(source, lang, claims=True)
    # Every edition runs in one folder, so a relative path in the source means one file.
    try:
        loaded = execute(notebook, built_folder(source), f"{name_of(source)} ({lang})")
    except CellsFailedError as error:
        raise error.located(source, lang) from None
    save_notebook(target, notebook, force=force)
    write_record(target, code, loaded)
    return target


def with_current_outputs(source: Path, lang: str) -> NotebookNode:
    """The notebook, run only if need be. One that a person edited is left, and gets a twin."""
    notebook, target = read_source(source, lang), notebook_path(source, lang)
    twin, code = target.with_suffix(".built.ipynb"), code_of(source, lang)
    for saved in (target, twin):
        if not code or (is_current(saved, code) and restore_outputs(notebook, saved)):
            return notebook
    target = twin if was_edited(target, notebook) else target
    restore_outputs(notebook, build(source, lang, target=target))
    return notebook


def saved_lesson(source: Path, lang: str) -> NotebookNode:
    """Today's prose with the saved outputs."""
    notebook = read_source(source, lang)
    if code_cells(notebook) and not restore_outputs(notebook, notebook_path(source, lang)):
        alone = f'wordspace build "{source}"'
        raise CourseError(
            f"The saved outputs of {name_of(source)} ({lang}) are not those of its code. "
            f"Run `{course_for(source).build_command if course_of(source) else alone}` first."
        )
    return notebook


def code_of(source: Path, lang: str) -> list[str]:
    return [cell.source for cell in code_cells(read_source(source, lang, claims=True))]


def restore_outputs(notebook: NotebookNode, saved: Path) -> bool:
    """Give a notebook the outputs of a saved one, if that ran exactly the same code, in order."""
    try:
        old = code_cells(nbformat.read(saved, as_version=4))
    except (FileNotFoundError, ValueError):
        return False
    new = code_cells(notebook)
    if [(c.execution_count, c.source) for c in old] != list(enumerate((c.source for c in new), 1)):
        return False
    for cell, ran in zip(new, old, strict=True):
        cell.outputs, cell.execution_count = ran.outputs, ran.execution_count
    return True
