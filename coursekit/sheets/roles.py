"""The one grammar of the lines that give a cell a role or points, such as ``# test: 2 points``.

A line that is almost one of these would hand out what it was meant to hide. So whatever begins
like one is either understood whole, or reported.
"""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher

from coursekit.sheets.notebook import Cell

FORMS = (
    "'# answer', '# test: 2 points', '# hidden test: 2 points', '# written: 2 points', "
    "'# written: 2 points, secret rubric' or '# project: 20 points'"
)
UNIT = r"\s*(?:points?|pts?|marks?)"
LINE = re.compile(
    rf"""(?:\#+|<!--)\s*
    (?P<role>answer|test|hidden[ _-]?test|written|given|project|problem(?=\s*:))s?
    (?:\ question|\ answer)?
    (?:[\s:,(=]|[-–—]\ )*
    (?:(?<=[\s:])(?P<problem>[a-z]\w*)\b(?<!\bid)(?<!\bpublic)(?:[\s:,;(=]|[-–—]\ )*)??
    (?:(?P<points>\d*[.,]?\d+)(?P<unit>{UNIT})?)?[\s,;()]*
    (?:id\s*[:=]\s*(?P<id>[^\s),]+))?[\s,;]*(?P<public>public)?[\s.)]*(?:-->)?""",
    re.IGNORECASE | re.VERBOSE,
)
SECRET_RUBRIC = "secret-rubric"  # the tag that the next ending gives a written question
KEEPS_RUBRIC = re.compile(r"[,;]\s*secret[ _-]rubric\b", re.IGNORECASE)
OPENING = re.compile(r"(?P<sign>#+|<!--)?[\s*_]*(?P<first>[^\W\d_]+)(?P<second>[ _-]+[^\W\d_]+)?")
GIVES_POINTS = re.compile(rf"\s*:\s*\S+{UNIT}\b", re.IGNORECASE)
HIDING = ("answer", "written", "hiddentest", "solution", "modelanswer")  # without their spaces
SHOWING = ("test", "tests", "given", "problem")
MISTYPED = 0.8  # of a word's letters are left after one slip of the finger


@dataclass(frozen=True)
class RoleLine:
    role: str
    points: float | None = None
    id: str = ""
    problem: str = ""  # the name of one, if that is the role
    public: bool = False  # its author does not mind if the cell's text is handed out elsewhere
    secret_rubric: bool = False  # students are not shown the items that they missed


@dataclass(frozen=True)
class NearMiss:
    """A line that begins like a role line, and is none."""

    line: str
    hides: bool  # whether the role that it resembles would keep the cell from students
    has_number: bool
    may_be_title: bool = False  # then a sheet that is already out can still be graded


def read_line(line: str, kind: str) -> RoleLine | None:
    """What a line of a cell of this kind says, if it is understood whole."""
    line, is_secret = KEEPS_RUBRIC.subn("", line)
    found = LINE.fullmatch(line.rstrip())
    if not found:
        return None
    role = re.sub(r"hidden[ _-]?", "hidden ", found["role"].lower())
    points = float(found["points"].replace(",", ".")) if found["points"] else None
    if is_secret and not (role == "written" or (role == "answer" and kind != "code")):
        return None
    if role == "problem":
        is_whole = kind == "code" and found["problem"] and not (found["id"] or found["public"])
        return RoleLine(role, points, problem=found["problem"].lower()) if is_whole else None
    if role == "project" and points is None:  # an ordinary comment or heading
        return None
    if found["problem"] or (found["points"] and not found["unit"]):
        return None
    # In Markdown, "## Test: 20 points" and "# Answer" may be headings.
    if kind != "code" and not (found["role"].islower() or (role == "written" and found["points"])):
        return None
    return RoleLine(
        role, points, found["id"] or "", public=bool(found["public"]), secret_rubric=bool(is_secret)
    )


def first_line(cell: Cell) -> RoleLine | None:
    return read_line(cell.text.partition("\n")[0].strip(), cell.kind)


def near_miss(cell: Cell) -> NearMiss | None:
    """The first line, if it is nearly a role line; or a later one that would hide the cell."""
    first, *others = cell.text.split("\n")
    found = _resembles(first.strip(), cell.kind)
    if found and (others or found.has_number or not found.hides):  # alone, it has nothing to hide
        return found
    later = (_resembles(line, cell.kind) for line in others)
    return next((one for one in later if one and one.hides and one.has_number), None)


def _resembles(line: str, kind: str) -> NearMiss | None:
    if read_line(line, kind):
        return None
    # Whatever their order and punctuation, it has only a role's words, points and a label like Q2.
    rest, has_points = re.subn(rf"\d{UNIT}\b", "", line.lower())
    word = "".join(re.findall(r"\b[a-z]{2,}\b", rest.replace("_", " ")))
    if (has_points or "#" in line[:2]) and (word == "hidden" or word in (*HIDING, "testhidden")):
        return NearMiss(line, True, bool(has_points or re.search(r":\s*\d", line)))
    start = OPENING.match(line)
    if not start or (kind == "code" and not start["sign"]):
        return None
    may_be_prose = kind != "code" and not (start["sign"] and start["first"].islower())
    for end in (start.end(), start.end("first")):
        word, rest = re.sub("[ _-]", "", line[start.start("first") : end].lower()), line[end:]
        gives_points = bool(GIVES_POINTS.match(rest))
        has_number = gives_points or bool(re.match(r"\s*[:,(=–—-]\s*\d", rest))
        goes_on = re.match(r"\s+[^\W\d_]", rest)  # as the comment "# test the model" does
        ends_like_one = not goes_on or re.search(rf"\d{UNIT}\W*$", rest)
        if gives_points and start["sign"] == "#" and _is_mistyped(word, "project"):
            return NearMiss(line, True, True, may_be_title=True)
        if any(_is_mistyped(word, role) for role in HIDING):
            is_meant = has_number and (
                gives_points or start["sign"] or not rest.strip(":0123456789 ")
            )
            if is_meant or (start["sign"] and not (may_be_prose and goes_on)):
                return NearMiss(line, True, has_number)
        elif not may_be_prose and (gives_points or (word in SHOWING and ends_like_one)):
            return NearMiss(line, "hidden" in rest.lower(), has_number)
    return None


def _is_mistyped(word: str, role: str) -> bool:
    return abs(len(word) - len(role)) <= 1 and SequenceMatcher(None, word, role).ratio() >= MISTYPED
