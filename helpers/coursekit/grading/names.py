"""Finding the student that a person means."""

import difflib
import re
from collections.abc import Iterable

import regex

from coursekit.grading.platforms import Person
from coursekit.grading.tables import as_id, is_rounded, plain


def matching(cell: str, people: Iterable[Person]) -> list[Person]:
    """By id, even one whose leading zeros a spreadsheet has dropped, or else by name."""
    wanted, people = as_id(plain(cell)), list(people)
    by_id = [person for person in people if plain(person.id) in (wanted, plain(cell))]
    is_marked_as_text = cell.strip().startswith(("'", '="'))
    if re.fullmatch(r"[1-9]\d*", wanted) and not is_marked_as_text:
        by_id = [p for p in people if wanted in (plain(p.id).lstrip("0"), p.group_number)]
    return by_id or [person for person in people if wanted and plain(person.name) == wanted]


def find(cell: str, people: Iterable[Person]) -> Person:
    people = list(people)
    found = matching(cell, people)
    if len(found) > 1:
        ids = " or ".join(f"'{person.id}" for person in found)
        raise ValueError(f"{cell!r} could be {ids}. Write one of these, with the apostrophe")
    if found:
        return found[0]
    if is_rounded(cell):
        raise ValueError(f"a spreadsheet has rounded an id to {cell}. Write it after an apostrophe")
    known = [name for person in people for name in (person.id, person.name)]
    raise ValueError(f"there is no student {cell!r}{suggestion(cell, known)}")


def use_option(student: str, version: int) -> str:
    """To be copied into a shell. No quoting suits them all, so an odd id is left to be typed."""
    shown = student if regex.fullmatch(r"[\w .,@'-]+", student) else "STUDENT"
    return f'--use "{shown}={version}"'


def id_key(cell: str) -> str:
    """What stays of an id in any case, and after a spreadsheet has dropped its zeros."""
    key = as_id(plain(cell))
    return key.lstrip("0") or key


def letters(name: str) -> str:
    return str(regex.sub(r"[\W_]", "", plain(name)))


def are_akin(name: str, other: str) -> bool:
    """Whether one person could go by both: in another order, with a prefix, or after marrying."""
    one, two = letters(name), letters(other)
    shared = {*map(letters, name.split())} & {*map(letters, other.split())}
    return one in two or two in one or sorted(one) == sorted(two) or any(w[1:] for w in shared)


def suggestion(word: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(word, list(known), n=1)
    return f" (did you mean {close[0]!r}?)" if close else ""
