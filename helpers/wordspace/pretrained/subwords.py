"""Texts as an encoder's subword ids, in windows short enough for it to read."""

import math
import reprlib
import warnings
from collections.abc import Iterable
from itertools import islice

import numpy as np
import regex
from tokenizers import Tokenizer

from wordspace.datasets.pretrained import MULTILINGUAL_ENCODER
from wordspace.text.ids import Ids

_OVERLAP = 0.25
_TOO_MANY_UNKNOWN = 0.2
_LETTER_OR_EMOJI = regex.compile(r"[\p{L}\p{So}]")
_NOTHING: Ids = np.empty(0, np.int32)


def windows(ids: Ids, room: int) -> list[Ids]:
    """The fewest windows of `room` ids that cover a text and overlap by a quarter or more."""
    if len(ids) <= room:
        return [ids]
    last = len(ids) - room
    steps = math.ceil(last / (room * (1 - _OVERLAP)))
    return [ids[last * i // steps :][:room] for i in range(steps + 1)]


class Subwords:
    """Cuts texts for one model, which reads `room` ids between its start and end marks."""

    def __init__(self, model: str, tokenizer: Tokenizer, room: int, lower_case: bool) -> None:
        self.model, self.tokenizer, self.room, self.lower_case = model, tokenizer, room, lower_case
        marks = map(tokenizer.token_to_id, ["[UNK]", "<unk>"])
        self.unknown = next((mark for mark in marks if mark is not None), -1)

    def cut(self, texts: Iterable[str], prompt: str = "", warn: bool = True) -> list[list[Ids]]:
        """Each text's windows, which all start with the prompt.

        A text that is empty or unreadable gets one empty window. Were it encoded, all texts in an
        unknown script would get the same vector, and match each other perfectly.
        """
        [lead], texts = self._ids([prompt.rstrip()]), list(texts)
        if len(lead) > self.room // 2:
            raise ValueError(f"The prompt takes over half of the {self.room} tokens of a window.")
        found, unreadable, unknown, total = [], [], 0, 0
        # A prompt is cut together with its text, since the space between them is part of a subword.
        for text, ids in zip(texts, self._ids(prompt + text for text in texts), strict=True):
            head = _shared_start(lead, ids)
            body = ids[len(head) :] if text.strip() else _NOTHING
            lost = int(np.count_nonzero(body == self.unknown))
            unknown, total = unknown + lost, total + len(body)
            if lost and not self._has_known_word(body):
                unreadable.append(text)
                body = _NOTHING
            parts = windows(body, self.room - len(head))
            found.append([np.concatenate([head, part]) for part in parts] if len(body) else parts)
        if warn and (unreadable or unknown > max(1, _TOO_MANY_UNKNOWN * total)):
            self._warn(unknown, total, unreadable)
        return found

    def _ids(self, texts: Iterable[str]) -> list[Ids]:
        # tokenizers refuses half an emoji, which a Python string may hold.
        whole, found = (text.encode("utf-8", "ignore").decode() for text in texts), []
        while batch := [text.lower() if self.lower_case else text for text in islice(whole, 256)]:
            encodings = self.tokenizer.encode_batch_fast(batch, add_special_tokens=False)
            found += [np.array(encoding.ids, np.int32) for encoding in encodings]
        return found

    def _has_known_word(self, ids: Ids) -> bool:
        known = (self.tokenizer.id_to_token(i) or "" for i in ids.tolist() if i != self.unknown)
        return any(_LETTER_OR_EMOJI.search(subword.lstrip("▁")) for subword in known)

    def _warn(self, unknown: int, total: int, unreadable: list[str]) -> None:
        message = f"{self.model} does not know {unknown:,} of these {total:,} tokens."
        if unreadable:
            message += (
                f" {len(unreadable):,} of the texts, such as {reprlib.repr(unreadable[0])}, have "
                "no word that it knows, and match nothing."
            )
        if self.model != MULTILINGUAL_ENCODER:
            message += f" For text that is not English, use {MULTILINGUAL_ENCODER}."
        warnings.warn(message, stacklevel=2)


def _shared_start(first: Ids, second: Ids) -> Ids:
    length = min(len(first), len(second))
    return first[: np.cumprod(first[:length] == second[:length]).sum()] if length else _NOTHING
