"""The manual's translated pages, in docs/LANGUAGE/, each stamped with a hash of its English."""

import re
from pathlib import Path

from coursekit.files import replace_file
from coursekit.source.blocks import digest_of
from coursekit.source.text import read_text
from wordspace.support.locations import DOCS

_STAMP = re.compile(r"\A(?:<!-- translates \w+ -->\n)?")


def outdated_pages(lang: str = "*", docs: Path = DOCS, *, accept: bool = False) -> list[str]:
    """A line for each page whose English has changed. `accept` marks them up to date instead."""
    found = []
    for path in sorted(docs.glob(f"{lang}/*.md")):
        stamp = f"<!-- translates {digest_of(read_text(docs / path.name))} -->\n"
        if accept:
            replace_file(path, _STAMP.sub(stamp, read_text(path)).encode())
        elif not read_text(path).startswith(stamp):
            found.append(f"{path}: the English of this page has changed")
    return found
