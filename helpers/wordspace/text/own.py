"""A learner's own file, as the last section of each lesson reads it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from wordspace.text.documents import read_documents


class OwnTextError(ValueError):
    """A fault in the file, not in any code, so a notebook shows the advice with no traceback."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def read_own(path: str | Path, **options: Any) -> list[str]:
    """The documents at `path`, read with the `options` of `read_documents`.

    A relative path is looked for beside the notebook and then in the folder above it, which is
    where JupyterLab puts an upload while a translated lesson is open.
    """
    with _found(path) as found:
        return list(read_documents(found, **options))


def read_own_pages(path: str | Path, encoding: str = "utf-8") -> dict[str, str]:
    """The whole text of each file under its name, so that an answer can cite it.

    path: a folder of text files, or one file. It is looked for as in `read_own`.
    encoding: such as "gbk" or "utf-16". It is never guessed.
    """
    with _found(path) as found:
        files = replace(read_documents(found, encoding=encoding), whole_files=True)
        return {name: text for name, text, _ in files.records()}


@contextmanager
def _found(path: str | Path) -> Iterator[str | Path]:
    above = Path.cwd().parent / path
    try:
        yield above if above.exists() and not Path(path).exists() else path
    except (OSError, ValueError) as error:
        raise OwnTextError(str(error)) from None
