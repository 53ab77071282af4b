"""Which commands need more than a learner's install."""

import re
from importlib import metadata

from coursekit import CourseError

_TEACHING = ["assign", "book", "build", "grade", "mark", "slides", "sources", "translations"]
EXTRAS = {"test": "dev"} | dict.fromkeys(_TEACHING, "teach")


def require_extra(command: str) -> None:
    """Refuse a command whose extra is not installed, before it starts its work."""
    if not (extra := EXTRAS.get(command)):
        return
    listed = [r for r in metadata.requires("wordspace") or [] if r.endswith(f"extra == '{extra}'")]
    names = [re.split(r"[^\w.-]", requirement, maxsplit=1)[0] for requirement in listed]
    if missing := [name for name in names if not any(metadata.distributions(name=name))]:
        raise CourseError(
            f"{command} needs the [{extra}] extra ({', '.join(missing)}). Install wordspace again "
            f'with it: pip install ".[{extra}]" in a clone, or add [{extra}] to the name of the '
            f'wheel, or pip install "wordspace[{extra}] @ git+URL".'
        )
