"""Writing a book where another one was."""

import pytest

from coursekit import CourseError
from coursekit.book import site
from coursekit.files import replace_own_file
from coursekit.source.paths import all_sources, name_of

pytestmark = pytest.mark.slow


def names(folder):
    return {path.relative_to(folder) for path in folder.rglob("*")}


def test_nothing_of_a_lesson_that_is_left_out_stays_in_the_site(tmp_path):
    first, second = all_sources()[:2]
    used, fresh = tmp_path / "used", tmp_path / "fresh"
    for folder in (used, fresh):
        replace_own_file(folder / "handout.pdf", b"made by `slides`")
        (folder / "CNAME").write_bytes(b"the lecturer's own")
    site.build_site([first, second], used)
    solutions = used / "solutions" / f"{name_of(second)}.html"
    solutions.write_bytes(solutions.read_bytes() + b"<!-- my note -->")
    with pytest.raises(CourseError, match="has changes that would be lost"):
        site.build_site([first], used)
    site.build_site([first], used, force=True)
    site.build_site([first], fresh)
    assert names(used) == names(fresh) and not list(used.rglob(f"{name_of(second)}*"))
