"""All that an output folder knows of one student, but for a person's decisions."""

import hashlib
import json
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any

from coursekit.grading.handins import Handin
from coursekit.grading.platforms import Person
from coursekit.grading.results import Result


@dataclass
class Version:
    """What a student handed in at one time."""

    person: Person
    handins: list[Handin]
    origin: str = ""
    attempts: tuple[int, int] = (1, 1)
    number: int = 1  # in the order in which the folder got them
    result: Result | None = None
    basis: str = ""  # a digest of the source and limits that the result rests on
    accepted: str = ""  # the source by which to grade this copy, though it is of another version

    @property
    def files(self) -> str:
        """Neither a file's name nor its outputs are part of the work."""
        kept = [handin for handin in self.handins if handin.fault != "no-notebook"]
        return digest([(h.fault, h.sheet, h.cells, *h.photos) for h in kept])


@dataclass
class Record(Version):
    """The version that counts, with all the others."""

    others: list[Version] = field(default_factory=list)
    earlier: list[str] = field(default_factory=list)  # digests of replaced work that was not kept
    is_chosen: bool = False  # by the lecturer, so that no newer work takes its place
    passed_over: bool = False  # whether the files that were given last do not count
    removed: bool = False
    decided: dict[str, list[str]] = field(default_factory=dict)  # see overrides.note_work

    @property
    def versions(self) -> list[Version]:
        own = Version(**{part.name: getattr(self, part.name) for part in fields(Version)})
        return sorted([own, *self.others], key=lambda version: version.number)

    def counting(self, version: Version) -> "Record":
        """With that version in this one's place."""
        others = [other for other in self.versions if other.number != version.number]
        return replace(self, **vars(version), others=others, passed_over=False, removed=False)

    def to_bytes(self) -> bytes:
        return json.dumps(asdict(self), indent=1).encode()

    @classmethod
    def from_bytes(cls, content: bytes) -> "Record":
        saved = _revived(json.loads(content))
        others = [Version(**_revived(other)) for other in saved.pop("others", [])]
        return cls(**saved, others=others)


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]


def _revived(saved: dict[str, Any]) -> dict[str, Any]:
    return saved | {
        "person": Person(**saved["person"]),
        "handins": [Handin(**handin) for handin in saved["handins"]],
        "result": saved["result"] and Result.from_dict(saved["result"]),
    }
