"""The cell that installs the library where a published course is opened in a hosted notebook."""

import re
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from coursekit.source.course import course_in
from coursekit.source.editions import course_for, language_of
from coursekit.source.languages import SOURCES

HOSTED = "hosted"  # the cell's tag. It is no part of the lesson, so no build runs it.
_CODE = """\
# {comment}
from importlib.util import find_spec

if not find_spec("wordspace"):
    %pip install --quiet --no-deps "{package}"
    from coursekit.install import hosted

    hosted.prepare()"""
# Colab gives cells new ids, so the grader knows this one by its text.
INSTALL_CELL = re.compile(re.sub(r"\\\{\w+\\\}", ".*", re.escape(_CODE)))


def install_cells(source: Path, lang: str) -> list[NotebookNode]:
    """One, or none if the course does not say where it is published."""
    course = course_for(source)
    if not (course.repository or course.package):
        return []
    home = course_in(SOURCES).repository or course.repository
    package = course.package or "git+" + re.split("/(?:tree|blob)/", home)[0]
    comment = language_of(source, lang).say("On Colab this installs the course's library.")
    metadata = {"tags": [HOSTED], "slideshow": {"slide_type": "skip"}}
    code = _CODE.format(comment=comment, package=package)
    return [new_code_cell(code, id=HOSTED, metadata=metadata)]
