"""The languages of a course, from the languages.toml that stands beside its lessons' folders."""

from dataclasses import dataclass, field
from pathlib import Path

from coursekit import CourseError
from coursekit.source.text import Place, place_of, read_text, read_toml
from wordspace.support.locations import NOTEBOOKS

ORIGINAL = "en"  # the language of the files that hold the code
SOURCES = NOTEBOOKS / "source"
FILE = "languages.toml"


@dataclass(frozen=True)
class Language:
    code: str
    name: str
    locale: str
    font: Path | None = None
    labels: dict[str, str] = field(default_factory=dict)

    @property
    def html_tag(self) -> str:
        return self.locale.replace("_", "-")

    def say(self, english: str, *blanks: object) -> str:
        """One of the builder's own few words, such as a link's label."""
        return self.labels.get(english, english).format(*blanks)


def languages(folder: Path = SOURCES) -> dict[str, Language]:
    """The course's own, and any that a languages.toml in the folder adds or replaces."""
    found: dict[str, Language] = {}
    for path in dict.fromkeys([SOURCES / FILE, folder / FILE]):
        tables = read_toml(read_text(path), Place(path)) if path.is_file() else {}
        for code, table in tables.items():
            try:
                font = {"font": path.parent / table["font"]} if "font" in table else {}
                # An older copy of this file lacks the newer labels.
                labels = (found[code].labels if code in found else {}) | table.get("labels", {})
                found[code] = Language(code, **(table | font | {"labels": labels}))
            except TypeError:
                raise place_of(code, path).mistake(
                    f"[{code}] needs name and locale, and may have font and labels."
                ) from None
    return found


def language(code: str, folder: Path = SOURCES) -> Language:
    known = languages(folder)
    if code not in known:
        raise CourseError(f"There is no language {code!r}. Choose from {', '.join(known)}.")
    return known[code]
