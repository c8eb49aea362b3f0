"""What a full answer to one of our own written questions says, for a student who works alone.

A rubric is a secret, unless public_rubrics.json lists its fingerprint. So none is shown that an
instructor has written or changed, even in a copy of this project.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from coursekit.files import storage
from coursekit.sheets.rubric import Item, rubric_of
from coursekit.sheets.sheet import Sheet

PUBLIC = Path(__file__).with_name("public_rubrics.json")


class FullAnswer(NamedTuple):
    id: str
    question: str
    items: list[Item]

    @property
    def fingerprint(self) -> str:
        texts = [self.question, *(item.text for item in self.items)]
        return storage.digest(json.dumps(texts).encode())[:16]


def full_answers(sheet: Sheet) -> Iterator[FullAnswer]:
    """For each written question of a sheet with its solutions, the items that earn points."""
    for part in sheet.written if not sheet.project else ():
        question = sheet.parts[sheet.parts.index(part) - 1].released.text
        yield FullAnswer(part.id, question, [i for i in rubric_of(part).items if i.points > 0])


def public_answers(sheet: Sheet) -> dict[str, FullAnswer]:
    """Those that a student may see, by their ids."""
    listed = json.loads(PUBLIC.read_bytes())
    return {one.id: one for one in full_answers(sheet) if listed.get(one.id) == one.fingerprint}
