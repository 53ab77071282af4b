"""What makes a course someone's own: the course.toml that stands beside its lessons' folders."""

import mimetypes
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from coursekit import CourseError
from coursekit.source.languages import ORIGINAL, SOURCES, languages
from coursekit.source.tags import require_known
from coursekit.source.text import Place, read_text, read_toml

FILE, LESSON_FOLDERS, OUR_TITLE = "course.toml", "[0-9][0-9]_*", "wordspace"
_EXAMPLES = {
    "title": 'title.en = "Language Processing"',
    "logo": 'logo = "pictures/logo.png", with / between folders',
    "lessons": 'lessons = ["01", "02"]',
    "languages": 'languages = ["en", "zh"]',
    "solutions": 'solutions = "all", solutions = "none" or solutions = ["01"]',
    "repository": 'repository = "https://github.com/OWNER/NAME"',
    "package": 'package = "git+https://github.com/OWNER/wordspace"',
}


@dataclass(frozen=True)
class Course:
    sources: Path
    lessons: list[str]  # the names of their folders
    languages: list[str]
    titles: dict[str, str] = field(default_factory=dict)
    logo: Path | None = None
    released: list[str] | None = None  # the lessons whose solutions are out, or None for all
    repository: str = ""
    package: str = ""  # what pip is given to install the library in a hosted notebook

    @property
    def folder(self) -> Path:
        """Where its notebooks are built."""
        return self.sources.parent if self.sources.name == SOURCES.name else self.sources

    @property
    def is_built_in(self) -> bool:
        return self.sources == SOURCES

    @property
    def build_command(self) -> str:
        return "wordspace build --if-changed" + f' --course "{self.folder}"' * (
            not self.is_built_in
        )

    def title(self, lang: str) -> str:
        """A language that still has our title takes one that the lecturer wrote."""
        titles = [self.titles.get(lang), self.titles.get(ORIGINAL), *self.titles.values()]
        return next((title for title in titles if title not in (None, OUR_TITLE)), "") or OUR_TITLE

    def shows_solutions(self, lesson: str) -> bool:
        return self.released is None or lesson in self.released

    def edition(self, lang: str | None) -> str:
        """The one asked for, or else the course's first."""
        if lang in languages(self.sources) and lang not in self.languages:
            raise CourseError(f"{self.sources / FILE} leaves out {lang}. Add it to `languages`.")
        return lang or self.languages[0]


def find_course(folder: Path | None = None) -> Course:
    """The one in the folder. With none given, that of the current folder, or else the built-in."""
    if not folder:
        here = [Path.cwd() / SOURCES.name, Path.cwd()]
        is_course = any((path / FILE).exists() for path in here) and any(map(_lessons_in, here))
        return find_course(Path.cwd()) if is_course else course_in(SOURCES)
    folder = folder.expanduser().resolve()
    folder = folder.parent if folder.name == FILE else folder
    for sources in (folder / SOURCES.name, folder):
        if _lessons_in(sources):
            return course_in(sources)
    raise CourseError(f"{folder} holds no course. Give a folder that `wordspace sources` wrote.")


def course_in(sources: Path) -> Course:
    """With no course.toml, a course has all its lessons, languages and solutions."""
    present, known = _lessons_in(sources), list(languages(sources))
    if sources.name == SOURCES.name and (astray := sources.parent / FILE).is_file():
        raise CourseError(f"{astray} would not be read there. Move it to {sources / FILE}.")
    if not (sources / FILE).is_file():
        return Course(sources, present, known)
    file = _File(sources / FILE)
    solutions = file.table.get("solutions", "all")
    released = [] if solutions in ("all", "none", []) else file.lessons("solutions", present)
    return Course(
        sources,
        file.lessons("lessons", present) or present,
        file.languages(known) or known,
        file.titles(known),
        file.logo(),
        None if solutions == "all" else released,
        file.repository(),
        file.package(),
    )


def _lessons_in(sources: Path) -> list[str]:
    return sorted(path.parent.name for path in sources.glob(f"{LESSON_FOLDERS}/lesson.md"))


class _File:
    """Reads each key. A mistake names its line and key, and shows how to write it."""

    def __init__(self, path: Path) -> None:
        self.path, self.text = path, read_text(path)
        try:
            self.table = read_toml(self.text, Place(path))
        except CourseError as error:
            at = re.search(r"at line (\d+)", str(error))
            line = self.text.rstrip().split("\n")[: int(at[1]) if at else None][-1]
            key = next((key for key in _EXAMPLES if line.lstrip().startswith(key)), None)
            advice = f"Write {key} once, like {_EXAMPLES[key]}" if key else 'Write key = "value"'
            raise CourseError(f"{error}. {advice}.") from None
        for key in self.table:
            require_known([key], _EXAMPLES, "key", self._place(key))

    def lessons(self, key: str, present: list[str]) -> list[str]:
        found = []
        for given in self._list(key):
            if not (named := [name for name in present if given.zfill(2) in (name[:2], name)]):
                numbers = ", ".join(name[:2] for name in present)
                raise self._place(key).mistake(
                    f"{key} has {given!r}, but the lessons in this folder are {numbers}. "
                    "Take it out, or copy that lesson here with `wordspace sources`."
                )
            found += named
        return list(dict.fromkeys(found))

    def languages(self, known: list[str]) -> list[str]:
        codes = self._list("languages")
        self._require_languages("languages", codes, known)
        return list(dict.fromkeys(codes))

    def titles(self, known: list[str]) -> dict[str, str]:
        titles = self.table.get("title", {})
        titles = titles if isinstance(titles, dict) else {ORIGINAL: titles}
        if swallowed := sorted(titles.keys() & _EXAMPLES.keys()):
            raise self._place(swallowed[0]).mistake(f"move {swallowed[0]} above the line [title].")
        self._require_languages("title", list(titles), known)
        return {code: self._text("title", title) for code, title in titles.items()}

    def logo(self) -> Path | None:
        if "logo" not in self.table:
            return None
        path = self.path.parent / self._text("logo", self.table["logo"])
        if not (mimetypes.guess_type(path)[0] or "").startswith("image/"):
            raise self._mistake("logo", "is not a PNG, JPEG or SVG file")
        if not path.is_file():
            raise self._mistake("logo", f"is {str(path)!r}, and there is no such file")
        return path

    def repository(self) -> str:
        if "repository" not in self.table:
            return ""
        address = self._text("repository", self.table["repository"])
        if not re.fullmatch(r"https?://[\w.:-]+(/[\w.~%+-]+)*/?", address):
            raise self._mistake("repository", "is not the web address of a folder")
        return address.rstrip("/").removesuffix(".git")

    def package(self) -> str:
        if "package" not in self.table:
            return ""
        address = self._text("package", self.table["package"])
        if not re.fullmatch(r"(git\+)?https://[\w.:/@~%+-]+", address):  # it goes into a command
            raise self._mistake("package", "is not the web address of a repository or a wheel")
        return address

    def _list(self, key: str) -> list[str]:
        values = self.table.get(key)
        if values is not None and not (isinstance(values, list) and values):
            raise self._mistake(key, f"cannot be {values!r}")
        return [str(value) for value in values or []]

    def _text(self, key: str, value: Any) -> str:
        if not (isinstance(value, str) and value.strip()):
            raise self._mistake(key, "needs some text in quotes")
        return value.strip()

    def _require_languages(self, key: str, codes: list[str], known: list[str]) -> None:
        for code in (code for code in codes if code not in known):
            raise self._place(key).mistake(
                f"{key} has {code!r}, but the languages are {', '.join(known)}. "
                "Take it out, or give it a table in languages.toml."
            )

    def _mistake(self, key: str, problem: str) -> CourseError:
        return self._place(key).mistake(f"{key} {problem}. Write it like {_EXAMPLES[key]}.")

    def _place(self, key: str) -> Place:
        found = re.search(rf"(?m)^[ \t\[\"']*{re.escape(key)}\b", self.text)
        return Place(self.path).after(self.text[: found.start()] if found else "")
