"""Which of a course's built notebooks its students get, and what is taken out of them first."""

import json
import posixpath
import re
from collections.abc import Collection
from pathlib import Path, PurePosixPath

from coursekit import CourseError
from coursekit.source.course import Course
from coursekit.source.languages import ORIGINAL

_SOURCE_OF = {"": "lesson", "appendix": "appendix"} | dict.fromkeys(
    ["exercises", "solutions"], "exercises"
)
NOTEBOOK_LINK = re.compile(r"\[([^][]*)\]\(([^\s():]+\.ipynb)(?:#[^\s()]*)?\)")
_BETWEEN_LINKS = " · "


def notebook_names(course: Course) -> list[Path]:
    """Their paths within the course, lesson by lesson. What is not translated stands in English."""
    names = []
    for lesson in course.lessons:
        for kind, use in _SOURCE_OF.items():
            source = course.sources / lesson / f"{use}.md"
            if not source.is_file() or (kind == "solutions" and not course.shows_solutions(lesson)):
                continue
            for lang in course.languages:
                is_translated = lang != ORIGINAL and (source.parent / lang / source.name).is_file()
                names.append(Path(kind, lang if is_translated else "", f"{lesson}.ipynb"))
    return list(dict.fromkeys(names))


def handed_out(course: Course, name: Path, names: Collection[Path]) -> bytes:
    """With no withheld model answer, and no link to a notebook that is not among the `names`."""
    if not (path := course.folder / name).is_file():
        raise CourseError(f"{path} is missing. Run `{build_command(course.folder)}` first.")
    content = path.read_bytes()
    notebook, cells = json.loads(content), []
    for cell in notebook["cells"]:
        if cell.get("id", "").startswith("model-") and not course.shows_solutions(name.stem):
            continue
        text = "".join(cell["source"])
        linked = _without_dead_links(text, name, names) if cell["cell_type"] == "markdown" else text
        if linked == text:
            cells.append(cell)
        elif linked:
            cells.append(cell | {"source": linked.splitlines(keepends=True)})
    if cells == notebook["cells"]:
        return content
    return (json.dumps(notebook | {"cells": cells}, indent=1, ensure_ascii=False) + "\n").encode()


def build_command(folder: Path) -> str:
    return f'wordspace build --if-changed --course "{folder}"'


def target_of(link: re.Match[str], name: Path) -> Path:
    """Where a NOTEBOOK_LINK in the notebook of that name leads."""
    return Path(posixpath.normpath(PurePosixPath(name.parent.as_posix(), link[2])))


def _without_dead_links(text: str, name: Path, names: Collection[Path]) -> str:
    """In prose a link leaves its words. A row of links loses it whole."""
    row = [NOTEBOOK_LINK.fullmatch(part) for part in text.split(_BETWEEN_LINKS)]
    if all(row):
        return _BETWEEN_LINKS.join(k[0] for k in row if k and target_of(k, name) in names)
    return NOTEBOOK_LINK.sub(lambda k: k[0] if target_of(k, name) in names else k[1], text)
