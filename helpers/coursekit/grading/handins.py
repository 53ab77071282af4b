"""What is kept of a student's notebooks, so that they can be graded again from the folder alone."""

import json
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from coursekit.grading.files import File
from coursekit.grading.pictures import pictures_of
from coursekit.grading.results import Ungradable, well_formed
from wordspace.course.exercises import FORMAT


class Cell(NamedTuple):
    id: str
    is_code: bool
    text: str


@dataclass
class Handin:
    """One file. Only a notebook that can be read has no `fault`."""

    name: str
    fault: str = ""  # a status
    note: str = ""
    sheet: str = ""
    lang: str = ""
    cells: list[Cell] = field(default_factory=list)
    pictures: list[tuple[int, str]] = field(default_factory=list)  # a cell's place, a data URL

    def __post_init__(self) -> None:
        self.cells = [Cell(*cell) for cell in self.cells]
        self.pictures = [(place, picture) for place, picture in self.pictures]

    @property
    def photos(self) -> list[str]:
        """The pictures that were pasted. Unlike a plot, no code can make one again."""
        return [picture for place, picture in self.pictures if not self.cells[place].is_code]


def read_handin(file: File) -> Handin:
    if not file.is_notebook:
        return Handin(file.name, "no-notebook", file.name)
    try:
        return parse_handin(file.name, file.read())
    except Ungradable as fault:
        return Handin(file.name, fault.args[0], well_formed(fault.args[1][:500]))


def parse_handin(name: str, content: bytes) -> Handin:
    """Only what we need is read, so a notebook that nbformat refuses is still graded."""
    try:
        notebook = json.loads(content)
        made = notebook.get("metadata", {}).get("wordspace", {})
        if made.get("format", FORMAT) > FORMAT:
            raise ValueError("it was made by a newer wordspace")
        cells = [
            Cell(_id(cell), cell["cell_type"] == "code", tidy("".join(cell["source"])))
            for cell in notebook["cells"]
        ]
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise Ungradable("unreadable", f"{name}: {type(error).__name__}: {error}") from None
    sheet, lang = (well_formed(str(made.get(key, ""))[:80]) for key in ("sheet", "lang"))
    pictures = [(n, each) for n, cell in enumerate(notebook["cells"]) for each in pictures_of(cell)]
    return Handin(name, sheet=sheet, lang=lang, cells=cells, pictures=pictures)


def tidy(source: str) -> str:
    return well_formed(source).replace("\r\n", "\n").strip("\n").rstrip()


def _id(cell: dict[str, Any]) -> str:
    """Copying a cell keeps the id in its metadata, which format 1 wrote in nbgrader's way."""
    metadata = cell.get("metadata", {})
    copied = metadata.get("wordspace", {}).get("id") or metadata.get("nbgrader", {}).get("grade_id")
    return well_formed(str(copied or cell.get("id")))
