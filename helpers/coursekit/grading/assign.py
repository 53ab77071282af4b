"""The students' copy of a sheet."""

from pathlib import Path

from coursekit import CourseError
from coursekit.exercises.build import visible_keys
from coursekit.exercises.data_files import handed_out
from coursekit.exercises.notebooks import notebook, to_bytes
from coursekit.exercises.source import read_sheet
from coursekit.files import replace_file
from coursekit.source.editions import languages_of


def assign(source: Path, folder: Path, lang: str = "en", *, force: bool = False) -> list[Path]:
    """Write a notebook with the visible checks, and no solution, hidden check or link.

    The data files that it needs go beside it. Returns what was written, the notebook first.
    """
    if lang not in languages_of(source):
        raise CourseError(f"{source.name} has no cell tagged {lang!r}, so no such edition.")
    sheet = read_sheet(source, lang)
    copy = folder / f"{sheet.name}.ipynb"
    contents = {folder / name: path.read_bytes() for name, path in handed_out(sheet).items()}
    contents[copy] = to_bytes(notebook(sheet, visible_keys(sheet)))
    for target, content in contents.items():
        if target.exists() and target.read_bytes() != content and not force:
            raise CourseError(
                f"{target} exists and differs. Choose another folder, or pass --force."
            )
    for target, content in contents.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        replace_file(target, content)
    return list(contents)[::-1]
