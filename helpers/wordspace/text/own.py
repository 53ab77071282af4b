"""A learner's own file, as the last section of each lesson reads it."""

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
    above = Path.cwd().parent / path
    found = above if above.exists() and not Path(path).exists() else path
    try:
        return list(read_documents(found, **options))
    except (OSError, ValueError) as error:
        raise OwnTextError(str(error)) from None
