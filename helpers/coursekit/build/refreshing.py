"""Bringing a course's notebooks in step with its sources, without running a lesson."""

from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from coursekit import CourseError
from coursekit.build.lesson import saved_lesson
from coursekit.build.saving import save_notebook, was_edited
from coursekit.exercises.build import KINDS, build_exercises, linked_notebook
from coursekit.exercises.source import exercises_of, has_exercises, read_sheet
from coursekit.source.editions import published_languages
from coursekit.source.paths import notebook_path, with_appendices
from wordspace.course.exercises.learner import unpack
from wordspace.course.exercises.verdicts import Key


def refresh(lessons: list[Path]) -> Iterator[Path]:
    """Yields what had to be written. A lesson whose code has changed is an error."""
    for source in with_appendices(lessons):
        for lang in published_languages(source):
            notebook, path = saved_lesson(source, lang), notebook_path(source, lang)
            if not was_edited(path, notebook) and _texts(_read(path)) != _texts(notebook):
                save_notebook(path, notebook)
                yield path
    for source in (exercises_of(lesson) for lesson in lessons if exercises_of(lesson) != lesson):
        for lang in published_languages(source) if has_exercises(source) else []:
            yield from _refresh_sheet(source, lang)


def _refresh_sheet(source: Path, lang: str) -> Iterator[Path]:
    """Its solutions are run only if a key may have changed, so releasing them costs nothing."""
    sheet = read_sheet(source, lang)
    keys = {exercise.name: Key() for exercise in sheet.exercises}
    new = {notebook_path(source, lang, kind): linked_notebook(sheet, keys, kind) for kind in KINDS}
    for path in (path for path, notebook in new.items() if was_edited(path, notebook)):
        raise CourseError(f"{path} was edited. Make the change in {source}, and rename this file.")
    old = {path: _read(path) for path in new}
    if any(_behind_keys(old[path]) != _behind_keys(new[path]) for path in new):
        yield from build_exercises(source, [lang])
        return
    for path, notebook in new.items():
        _setup(notebook).source = _setup(old[path]).source
        if _texts(notebook) != _texts(old[path]):
            save_notebook(path, notebook)
            yield path


def _read(path: Path) -> NotebookNode:
    return nbformat.read(path, as_version=4) if path.is_file() else nbformat.v4.new_notebook()


def _texts(notebook: NotebookNode) -> list[str]:
    return [cell.source for cell in notebook.cells]


def _setup(notebook: NotebookNode) -> NotebookNode:
    return next(cell for cell in notebook.cells if cell.get("id") == "setup")


def _behind_keys(notebook: NotebookNode) -> list[object]:
    """A sheet's code and its checks, without the keys that only a run can tell."""
    content: list[object] = []
    for cell in notebook.cells:
        if cell.get("id") == "setup":
            tasks = unpack(cell.source.split('"""')[1])["tasks"]
            content += [task | {"key": None} for task in tasks.values()]
        elif cell.cell_type == "code":
            content.append(cell.source)
    return content
