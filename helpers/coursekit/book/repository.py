"""A page's links to the course's repository: to its source, and by way of that to Colab."""

import re
from pathlib import Path
from urllib.parse import quote

from coursekit.book.pages import Page
from coursekit.source.course import Course
from coursekit.source.languages import Language

_GITHUB = re.compile(r"https?://(?:www\.)?github\.com/([^/]+/[^/]+)(?:/(?:tree|blob)/(.+))?")
_COLAB = "https://colab.research.google.com/github"


def repository_links(page: Page, course: Course, lang: Language) -> dict[str, str]:
    """By label. Only GitHub's addresses are known, so another host gets one link, to its top."""
    if not (course.repository and (course.sources / page.lesson / "lesson.md").is_file()):
        return {}
    if not (found := _GITHUB.fullmatch(course.repository)):
        return {lang.say("Source"): course.repository}
    top = found[2] or ("main/notebooks" if course.is_built_in else "main")

    def address(path: Path) -> str:
        return f"{found[1]}/blob/{top}/{quote(path.relative_to(course.folder).as_posix())}"

    links = {lang.say("Open in Colab"): f"{_COLAB}/{address(page.origin)}"}
    name = "exercises.md" if page.kind == "solutions" else f"{page.kind}.md"
    if page.kind != "exercises" or course.shows_solutions(page.lesson):  # its source holds them
        english = course.sources / page.lesson / name
        translated = english.parent / lang.code / name
        source = translated if translated.is_file() else english
        links[lang.say("Source")] = f"https://github.com/{address(source)}"
    return links
