"""What a course's students get: its notebooks, without what is withheld."""

import json
import posixpath
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from coursekit import CourseError
from coursekit.source.course import Course
from coursekit.source.languages import ORIGINAL, Language, language

# A copy of a lecturer's course lists its files, so that it can be passed on without the sources.
LISTING = ".wordspace-handout.json"
_SOURCES = {
    "": "lesson",
    "appendix": "appendix",
    "exercises": "exercises",
    "solutions": "exercises",
}
_NOTEBOOK_LINK = re.compile(r"\[([^][]*)\]\(([^\s():]+\.ipynb)(?:#[^\s()]*)?\)")
_BETWEEN_LINKS = " · "


@dataclass(frozen=True)
class Handout:
    files: dict[Path, bytes]  # by their paths within a copy, lesson by lesson
    editions: list[Language]
    origin: Path
    is_built_in: bool = False

    @property
    def notebooks(self) -> list[Path]:
        return [name for name in self.files if name.suffix == ".ipynb"]

    def edition(self, lang: str | None) -> Language:
        """The one asked for, or else the first."""
        known = {edition.code: edition for edition in self.editions}
        if lang and lang not in known:
            raise CourseError(f"There is no language {lang!r}. Choose from {', '.join(known)}.")
        return known[lang] if lang else self.editions[0]

    def listing(self) -> bytes:
        editions = [[edition.code, edition.name, edition.locale] for edition in self.editions]
        names = [name.as_posix() for name in self.files]
        return json.dumps({"editions": editions, "files": names}, indent=1).encode()


def handout_of(course: Course) -> Handout:
    names = notebook_names(course)
    files = {name: _notebook(course, name, names) for name in names}
    editions = [language(code, course.sources) for code in course.languages]
    return Handout(files, editions, course.folder, course.is_built_in)


def is_handout(folder: Path) -> bool:
    return (folder / LISTING).is_file()


def read_handout(folder: Path) -> Handout:
    """From a copy that `lab` made of a lecturer's course."""
    try:
        listing = json.loads((folder / LISTING).read_bytes())
        editions = [Language(*edition) for edition in listing["editions"]]
        names = [Path(name) for name in listing["files"]]
    except (ValueError, TypeError, KeyError):
        editions, names = [], []
    if not editions or any(name.anchor or ".." in name.parts for name in names):
        raise CourseError(f"{folder / LISTING} is damaged. Get the course's folder again.")
    files = {name: (folder / name).read_bytes() for name in names if (folder / name).is_file()}
    if not files:
        raise CourseError(f"{folder} has lost its notebooks. Get the course's folder again.")
    return Handout(files, editions, folder.resolve())


def notebook_names(course: Course) -> list[Path]:
    """What is not translated stands in English."""
    names = []
    for lesson in course.lessons:
        for kind, use in _SOURCES.items():
            source = course.sources / lesson / f"{use}.md"
            if not source.is_file() or (kind == "solutions" and not course.shows_solutions(lesson)):
                continue
            for lang in course.languages:
                is_translated = lang != ORIGINAL and (source.parent / lang / source.name).is_file()
                names.append(Path(kind, lang if is_translated else "", f"{lesson}.ipynb"))
    return list(dict.fromkeys(names))


def _notebook(course: Course, name: Path, names: Collection[Path]) -> bytes:
    """With no withheld model answer, and no link to a notebook that is not among the `names`."""
    if not (path := course.folder / name).is_file():
        raise CourseError(f"{path} is missing. Run `{course.build_command}` first.")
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


def _without_dead_links(text: str, name: Path, names: Collection[Path]) -> str:
    """In prose a link leaves its words. A row of links loses it whole."""

    def is_live(link: re.Match[str]) -> bool:
        return Path(posixpath.normpath(PurePosixPath(name.parent.as_posix(), link[2]))) in names

    row = [_NOTEBOOK_LINK.fullmatch(part) for part in text.split(_BETWEEN_LINKS)]
    if all(row):
        return _BETWEEN_LINKS.join(link[0] for link in row if link and is_live(link))
    return _NOTEBOOK_LINK.sub(lambda link: link[0] if is_live(link) else link[1], text)
