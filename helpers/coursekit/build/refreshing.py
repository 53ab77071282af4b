"""Bringing a course's notebooks in step with its sources, without running a lesson."""

from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbformat import NotebookNode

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
            if _differs(path, notebook) and not was_edited(path, notebook):
                save_notebook(path, notebook)
                yield path
    for source in (exercises_of(lesson) for lesson in lessons if exercises_of(lesson) != lesson):
        if has_exercises(source):
            stale = [lang for lang in published_languages(source) if _is_stale(source, lang)]
            yield from build_exercises(source, stale)


def _is_stale(source: Path, lang: str) -> bool:
    sheet = read_sheet(source, lang)
    keys = {exercise.name: Key() for exercise in sheet.exercises}
    return any(
        _differs(notebook_path(source, lang, kind), linked_notebook(sheet, keys, kind))
        for kind in KINDS
    )


def _differs(path: Path, new: NotebookNode) -> bool:
    return not path.is_file() or _content(nbformat.read(path, as_version=4)) != _content(new)


def _content(notebook: NotebookNode) -> list[object]:
    """All but a sheet's keys, which only a run can tell, and its links, which are not worth one."""
    content: list[object] = []
    for cell in notebook.cells:
        if cell.get("id") == "setup":
            tasks = unpack(cell.source.split('"""')[1])["tasks"]
            content += [task | {"key": None} for task in tasks.values()]
        elif cell.get("id") != "links":
            content.append(cell.source)
    return content
