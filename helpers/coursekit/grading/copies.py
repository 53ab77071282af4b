"""Who was given which numbers. The file that says so lies beside the source, with the seed."""

import hashlib
import json
import math
import secrets
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from coursekit import CourseError
from coursekit.exercises.source import Sheet
from coursekit.exercises.varying import Draw
from coursekit.files import replace_file
from coursekit.grading.names import are_akin, id_key, letters
from coursekit.grading.platforms import Person
from coursekit.grading.rosters.base import Entry
from coursekit.grading.work import Work

FORMAT = 1


@dataclass(frozen=True)
class Copy:
    student: str
    name: str
    platform: str
    aliases: list[str]
    draw: Draw


@dataclass
class Register:
    seed: str
    copies: dict[str, Copy] = field(default_factory=dict)  # by student

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> "Register":
        return cls(saved["seed"], {s: Copy(**copy) for s, copy in saved["copies"].items()})

    def issue(self, entry: Entry, sheet: Sheet) -> Copy:
        """A student keeps each value that the source still offers."""
        person = entry.person
        old = self.copies[person.id].draw if person.id in self.copies else {}
        draw = {}
        for exercise in (e for e in sheet.exercises if e.settings.vary):
            name, vary = exercise.name, exercise.settings.vary
            kept = {key: v for key, v in old.get(name, {}).items() if v in vary.get(key, [])}
            draw[name] = drawn(vary, [self.seed, sheet.name, id_key(person.id), name]) | kept
        self.copies[person.id] = Copy(person.id, person.name, person.platform, entry.aliases, draw)
        return self.copies[person.id]

    def copy_of(self, person: Person, entry: Entry | None) -> Copy | None:
        """By id, by another column of the roster, or else by name. None if that leaves a doubt."""
        own = entry.person if entry else person
        ids = {id_key(p.id) for p in (person, own) if p.platform != "moodle"}
        ids |= {id_key(alias) for alias in (entry.aliases if entry else []) if alias != own.name}
        # Canvas runs a name's words together, the last one first.
        names = [sorted(letters(n)) for n in (person.name, own.name, person.id) if letters(n)]
        copies = self.copies.values()
        for found in (
            [c for c in copies if _is_participant(c, own)],
            [
                c
                for c in copies
                if "moodle" not in (c.platform, own.platform) and c.student == own.id
            ],
            [c for c in copies if c.platform != "moodle" and id_key(c.student) in ids],
            [c for c in copies if ids & {id_key(alias) for alias in c.aliases if alias != c.name}],
            [c for c in copies if sorted(letters(c.name or c.student)) in names],
        ):
            if found:
                return found[0] if len(found) == 1 else None
        return None


def with_own_values(work: Work, given: list[Copy], register: Register | None, sheet: Sheet) -> Work:
    """`given` has the copy of the student who handed it in, or of each member of their group."""
    varying = {exercise.name for exercise in sheet.exercises if exercise.settings.vary}
    if not given:
        # With nothing to hold it against, a copy is checked by its own word, and left to a person.
        is_doubtful = register or work.owner
        return replace(work, draw=work.stated, foreign=varying) if is_doubtful else work
    own = next((copy for copy in given if copy.student == work.owner), given[0])
    changed = {name for name, values in work.stated.items() if values != own.draw.get(name, values)}
    is_own = work.owner == own.student or work.tasks is None  # the checks' cell may be deleted
    return replace(work, draw=own.draw, foreign=changed if is_own else varying)


def _is_participant(copy: Copy, person: Person) -> bool:
    """Moodle's numbers are on no other list, and another assignment may give them to others."""
    is_same = (copy.platform, copy.student) == (person.platform, person.id)
    return is_same and copy.platform == "moodle" and are_akin(copy.name, person.name)


def drawn(vary: dict[str, list[Any]], by: Iterable[str]) -> dict[str, Any]:
    """Not the first values, whose answer may be published, unless that leaves no choice."""
    count = math.prod(map(len, vary.values()))
    number = int.from_bytes(hashlib.sha256(json.dumps([*by]).encode()).digest())
    number = 1 + number % (count - 1) if count > 2 else number
    values = {}
    for name, choices in vary.items():
        number, place = divmod(number, len(choices))
        values[name] = choices[place]
    return values


def register_path(sheet: Sheet) -> Path:
    return sheet.source.with_name(f"{sheet.name}.seed.json")


def read_register(path: Path) -> Register | None:
    if not path.exists():
        return None
    try:
        saved = json.loads(path.read_bytes())
        if saved["format"] > FORMAT:
            raise CourseError(f"{path} was written by a newer wordspace. Upgrade yours.")
        return Register.from_dict(saved)
    except (ValueError, KeyError, TypeError, AttributeError):
        raise CourseError(
            f"{path} is damaged. Restore it, or move it away and assign with the same --seed."
        ) from None


def open_register(path: Path, seed: str) -> Register:
    """The one that is kept there, or a new one. Without a `seed`, that gets a random one."""
    register = read_register(path) or Register(seed or secrets.token_hex(8))
    if seed and seed != register.seed:
        raise CourseError(
            f"{path} holds another seed, and copies made from it may be out. Leave out --seed to "
            "use it, or move that file away to begin anew."
        )
    return register


def save_register(path: Path, register: Register) -> None:
    text = json.dumps({"format": FORMAT, **asdict(register)}, indent=1, ensure_ascii=False)
    replace_file(path, text.encode())
