"""A marker's page: their share of the written answers, without names, in one file."""

import base64
import hashlib
import re
from collections.abc import Iterable
from dataclasses import asdict, replace
from importlib import resources
from typing import Any

from markupsafe import Markup

from coursekit.grading.lms.names import as_handed_in, orders, unaccented
from coursekit.grading.marking.entries import Marks
from coursekit.grading.marking.folder import GradingFolder
from coursekit.grading.marking.marker_files import TICK, Opinion
from coursekit.grading.marking.results import PICTURES, Block, Result
from coursekit.grading.marking.roster import file_name
from coursekit.grading.marking.versions import Key
from coursekit.grading.pages.render import write
from coursekit.sheets.rubric import question_of, rubric_of
from coursekit.sheets.sheet import Sheet, SheetCell

STORED = 1  # the format of what a browser keeps
FILES_LIMIT = 15 * 2**20  # bytes of attached files in a page, so that it can still go by e-mail
WORD = re.compile(r"[^\W_]+")
ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]{2,}@(?:[\w-]{2,}\.)+[A-Za-z]{2,}\b(?![([])")  # not X@w.T
# In code, xs@ws.real is a product. An address can stand only in a comment or a string.
WORDS_IN_CODE = re.compile(r"""#.*|(?s:('{3}|"{3}).*?\1)|"[^"\n]*"|'[^'\n]*'""")
LONGEST_NAME = 5  # words


def write_markers(folder: GradingFolder, sheet: Sheet, marks: Marks, students: list[str]) -> None:
    script = (resources.files(__package__) / "templates" / "marker.js").read_text(encoding="utf-8")
    pages = {m: folder.path / "markers" / f"{file_name(m)}.html" for m in folder.markers}
    for page in set(folder.path.glob("markers/*.html")) - set(pages.values()):
        page.unlink()
    for marker, page in pages.items():
        theirs = {
            part: [s for s in students if folder.marker_of(s, part.id) == marker]
            for part in sheet.written
        }
        needed = sorted({student for share in theirs.values() for student in share})
        results = {student: result for student in needed if (result := folder.result(student))}
        answers = [
            _answer(folder, part, results[student], marks, marker)
            for part, share in theirs.items()
            for student in sorted(share, key=folder.code)
            if student in results
            if results[student].may_answer(part.id) or part.flag("task")
        ]
        write(
            page,
            "marker.html",
            sheet=sheet.name,
            marker=marker,
            questions=[(part, question_of(part, sheet), rubric_of(part)) for part in sheet.written],
            answers=answers,
            model_runs=folder.state.get("model_runs", {}),
            more=_more(folder, sorted(results.values(), key=lambda r: folder.code(r.student))),
            data={
                "store": f"coursekit {STORED} {folder.code('')} {marker}",
                "file": f"marks-{marker}.csv",
                "tick": TICK,
                "rubrics": {part.id: _rubric(part) for part in sheet.written},
                "answers": [{k: v for k, v in a.items() if k != "blocks"} for a in answers],
                "rows": [
                    _row(key, opinion, marks)
                    for key, opinions in marks.files.opinions.items()
                    for opinion in opinions
                    if opinion.entry.marker == marker
                ],
            },
            script=Markup(script),
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )


def _rubric(part: SheetCell) -> dict[str, Any]:
    rubric = rubric_of(part)
    items = list(map(asdict, rubric.items))
    return {
        "out_of": part.points,
        "start": rubric.start,
        "items": items,
        "secret": rubric.is_secret,
    }


def _answer(
    folder: GradingFolder, part: SheetCell, result: Result, marks: Marks, marker: str
) -> dict[str, Any]:
    blocks = result.shown(part.id)
    if part.flag("task"):  # its work may be anywhere
        blocks += [("code", code) for code in result.work.values() if code]
    key = (result.student, part.id)
    entry, now = marks.entry(*key), marks.versions[key]
    return {
        "student": folder.code(result.student),
        "exercise": part.id,
        "version": str(now),
        # For a mark in the browser's storage whose version has only its first part.
        "earlier": str(marks.ledger.completed(key, now.work, now, by_marker=True)),
        "settled": entry.mark is not None and entry.marker != marker,
        "blocks": without_name(blocks, result.student),
    }


def _row(key: Key, opinion: Opinion, marks: Marks) -> dict[str, Any]:
    """What a marker has handed in, so that another browser goes on from there."""
    entry = opinion.entry
    if entry.mark is not None and marks.sources[key].entry.marker == entry.marker:
        entry = replace(marks.entry(*key), comment=entry.comment)  # as confirmed, or as followed
        if key not in marks.stale:
            by_rubric = entry.mark if opinion.is_by_ticks and not entry.extra else None
            opinion = replace(opinion, unknown=(), by_rubric=by_rubric)
        if opinion.saved and entry.mark != opinion.entry.mark:  # it supersedes the file's row
            opinion = replace(opinion, saved=opinion.saved + 1)
    return {
        "student": marks.folder.code(key[0]),
        "exercise": key[1],
        "mark": entry.mark,
        "comment": entry.comment,
        "rubric": [*(item.text for item in entry.ticked), *opinion.unknown],
        "by_rubric": opinion.by_rubric,
        "version": entry.version,
        "saved": opinion.saved,
    }


def _more(folder: GradingFolder, results: Iterable[Result]) -> list[dict[str, Any]]:
    """What else each student handed in. A file keeps only its ending, as its name may be theirs."""
    found, room = [], FILES_LIMIT
    for result in results:
        files = []
        for number, copy in enumerate(result.attachments.values(), start=1):
            path = folder.path / "files" / file_name(result.student) / copy
            fits = path.is_file() and path.stat().st_size <= room
            content = path.read_bytes() if fits else b""
            room -= len(content)
            files.append(
                (f"file-{number}{path.suffix if copy else ''}", base64.b64encode(content).decode())
            )
        if files or result.remarks:
            remarks = without_name(result.remarks, result.student)
            found.append(
                {"student": folder.code(result.student), "files": files, "remarks": remarks}
            )
    return found


def without_name(blocks: list[Block], student: str) -> list[Block]:
    """Without the student's full name, or any address. One word stays: Max may be a maximum."""
    own = orders(as_handed_in(student))

    def without_addresses(text: str) -> str:
        return ADDRESS.sub("[address]", text)

    def masked(kind: str, text: str) -> str:
        # Addresses go first, as one may hold a part of the name.
        if kind == "code":
            text = WORDS_IN_CODE.sub(lambda words: without_addresses(words[0]), text)
        else:
            text = without_addresses(text)
        words = list(WORD.finditer(text))
        spans: list[tuple[int, int]] = []
        for start in range(len(words)):
            for end in range(start + 2, min(start + LONGEST_NAME, len(words)) + 1):
                if unaccented("".join(word[0] for word in words[start:end])) in own:
                    left, right = words[start].start(), words[end - 1].end()
                    if spans and left < spans[-1][1]:  # as in "Ada Lovelace, Ada"
                        left, right = spans[-1][0], max(right, spans.pop()[1])
                    spans.append((left, right))
        for left, right in reversed(spans):
            text = f"{text[:left]}[name]{text[right:]}"
        return text

    return [(kind, text if kind in PICTURES else masked(kind, text)) for kind, text in blocks]
