"""Whose file it is, by the names that Moodle, Canvas and Blackboard give to a download."""

import os
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

import regex

# Those in no group hand in together, in a folder that has no number.
_MOODLE = re.compile(r"(?P<name>[^_]*)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+(?:_.*)?")
# Canvas keeps a name's word characters, in lower case. `re` leaves combining marks out of those.
_CANVAS = regex.compile(
    r"(?:(?!anon_[A-Za-z0-9]{5}_)(?P<name>[^\WA-Z]*?)_)?(?P<late>(?:LATE|late)_)?"
    r"(?P<id>\d+|anon_[A-Za-z0-9]+)_(?:(?P<attachment>\d+)_.+|text\.html|link\.html)"
)
_BLACKBOARD = re.compile(
    r"(?P<owner>.+_.+?)_(?P<word>[^\W\d_]+)_(?P<attempt>\d{4}(?:-\d\d){5})(?P<rest>\.txt|_.+)"
)
_RECEIPT = re.compile(r"\A.*?[:：] *(?P<name>.*?) *\((?P<id>[^()]+)\)\s*$", re.MULTILINE)


@dataclass(frozen=True)
class Person:
    id: str
    name: str = ""
    late: bool = False
    platform: str = ""
    attempt: str = ""  # Blackboard's date and time
    feedback: str = ""  # what a page must be called for the platform to take it back
    group_number: str = ""  # Moodle's, if this is a group. A participant may have the same one


def is_receipt(name: str) -> bool:
    found = _BLACKBOARD.fullmatch(name)
    return bool(found and found["rest"] == ".txt")


def identify(names: Iterable[str], receipts: dict[str, str]) -> dict[str, Person]:
    """The owners of those top-level names that a platform gave. `receipts` holds their texts."""
    names = list(names)
    people = _blackboard(names, receipts)
    for name in names:
        if found := _MOODLE.fullmatch(name):
            owner, number = _normal(found["name"]), found["id"]
            page = f"{owner}_{number}_assignsubmission_file_feedback.html" if number else ""
            people[name] = Person(number or owner or "_", owner, False, "moodle", "", page)
    return people or _canvas(names)


def _canvas(names: list[str]) -> dict[str, Person]:
    """Its pattern is a loose one, so most names must have it, each file with an id of its own."""
    found = {name: match for name in names if (match := _CANVAS.fullmatch(name))}
    attachments = [match["attachment"] for match in found.values() if match["attachment"]]
    owners = {(match["id"], match["name"]) for match in found.values()}
    is_consistent = len(dict(owners)) == len(owners) and len({*attachments}) == len(attachments)
    if not is_consistent or 2 * len(found) <= len(names):
        return {}
    people = {}
    for name, match in found.items():
        page = f"{name[: match.end('attachment')]}_feedback.html" if match["attachment"] else ""
        owner = _normal(match["name"] or "")
        people[name] = Person(match["id"], owner, bool(match["late"]), "canvas", "", page)
    return people


def _blackboard(names: list[str], receipts: dict[str, str]) -> dict[str, Person]:
    """A name begins TITLE_USER, and both may hold underscores. A receipt tells them apart."""
    matches = {name: match for name in names if (match := _BLACKBOARD.fullmatch(name))}
    words = {"attempt"} | {matches[name]["word"] for name in receipts}  # it may be translated
    matches = {name: match for name, match in matches.items() if match["word"] in words}
    owners = {match["owner"] for match in matches.values()}
    titles, full_names = [], {}
    for name, text in receipts.items():
        owner = matches[name]["owner"]
        if (stated := _RECEIPT.match(text)) and owner.endswith(f"_{stated['id']}"):
            titles.append(owner.removesuffix(stated["id"]))
            full_names[owner] = _normal(stated["name"])
    titles.append(os.path.commonprefix(list(owners)).rpartition("_")[0] + "_")  # noqa: RUF071
    people = {}
    for name, match in matches.items():
        owner = match["owner"]
        user = owner.removeprefix(next(filter(owner.startswith, titles), ""))
        people[name] = Person(
            _normal(user), full_names.get(owner, ""), False, "blackboard", match["attempt"]
        )
    return people


def _normal(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip()
