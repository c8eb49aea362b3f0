"""What a marker sees of a project, or of an answer that draws: its cells as they ran in grading."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from coursekit.grading.marking.results import (
    ANSWER_LIMIT,
    CUT,
    PICTURES,
    SAVED,
    Block,
    Result,
    answer_blocks,
    draws,
)
from coursekit.sheets.notebook import Cell
from coursekit.sheets.running.judging import what_happened
from coursekit.sheets.running.kernel import KILLED, Conditions
from coursekit.sheets.running.kernel_displays import LEFT_OUT
from coursekit.sheets.running.kernel_files import meant
from coursekit.sheets.running.matching import Match
from coursekit.sheets.running.proof import scratch_folder
from coursekit.sheets.running.showing import (
    Outcomes,
    is_started,
    project_of,
    run_answers,
    run_project,
    where_it_stopped,
)
from coursekit.sheets.sheet import Sheet

MOST_PICTURES = 40  # in one answer or project
TEXT_ROOM = 500_000  # characters of all else. It has its own room, so that the report is not cut.
HOME = re.compile(r"((?:/home|[/\\]Users)[/\\]+)[^/\\\n\"']+")  # its last part is a person's login

Runs = dict[str, list[Block]]  # by the id of the question


def model_runs(sheet: Sheet, files: Mapping[str, Path], conditions: Conditions) -> Runs:
    """The solution's project, or each of its hand-marked answers in code that draws or fails."""
    questions = [part for part in sheet.written if part.is_code and part.is_answer]
    if not (questions or sheet.model_project):
        return {}
    match = Match(sheet, [part.cell for part in sheet.parts] + sheet.model_project)
    with scratch_folder(files) as folder:
        if sheet.project:
            cells = project_of(match)
            return {sheet.project.id: _project(cells, run_project(cells, folder, conditions))}
        outcomes = run_answers(match, [part.cell for part in questions], folder, conditions)
    # The page has the model's code already.
    runs = {part.id: _within_limits(_cells([part.cell], outcomes))[1:] for part in questions}
    return {name: run for name, run in runs.items() if draws(run) or "notice" in dict(run)}


def failures(runs: Runs) -> list[str]:
    """A warning for each model that markers will see with an error."""
    notices = {name: [text for kind, text in run if kind == "notice"] for name, run in runs.items()}
    return [
        f"Markers see an error in the model answer of '{name}'. {' '.join(said[0].split())}"
        for name, said in notices.items()
        if said
    ]


@dataclass(frozen=True)
class Viewing:
    """Runs a student's work for the marker. ``files`` are the instructor's."""

    files: Mapping[str, Path]
    conditions: Conditions
    model: Runs

    def project(self, result: Result, match: Match, own: dict[str, bytes], name: str) -> None:
        cells = project_of(match)
        if not is_started(match):
            result.ran[name] = [("notice", "Nothing was added to the brief.")]
            return
        # The student's data.csv is theirs, even if the model project has one too.
        files = {path: file for path, file in self.files.items() if not meant(path, list(own))}
        with scratch_folder(files, own) as folder:
            outcomes = run_project(cells, folder, self.conditions, list(own))
        result.ran[name] = _project(cells, outcomes)
        _retry_if_killed(result, outcomes)

    def answers(self, result: Result, match: Match, own: dict[str, bytes]) -> None:
        """Those in code, where the model answer draws, or the student's did when it was saved."""
        answers = {
            part.id: cells
            for part, cells in match.written().items()
            if cells and part.is_code and (part.id in self.model or draws(answer_blocks(cells)))
        }
        if not answers:
            return
        with scratch_folder(self.files, own) as folder:
            wanted = [cell for cells in answers.values() for cell in cells]
            outcomes = run_answers(match, wanted, folder, self.conditions)
        for name, cells in answers.items():
            blocks = _within_limits(_cells(cells, outcomes))
            shown = [bundle for c in cells if c in outcomes for bundle in outcomes[c].shown]
            if not any(kind in bundle for bundle in shown for kind in PICTURES):
                blocks.insert(0, ("notice", "This answer drew no picture in the grading run."))
            result.ran[name] = blocks
        _retry_if_killed(result, outcomes)


def _retry_if_killed(result: Result, outcomes: Outcomes) -> None:
    if any(outcome.stopped == KILLED for outcome in outcomes.values()):
        result.setting = ""


def _project(cells: Sequence[Cell], outcomes: Outcomes) -> list[Block]:
    stopped = where_it_stopped(outcomes)
    ended = "It ran from the top to its end." if outcomes else "It has no code."
    head = [("notice", stopped) if stopped else ("label", ended)]
    for name in dict.fromkeys(name for outcome in outcomes.values() for name in outcome.found):
        said = (
            f"The notebook's path to {name} is not here. The handed-in file of that name was read."
        )
        head.append(("notice", said))
    return _within_limits([*head, *_cells(cells, outcomes)])


def _cells(cells: Sequence[Cell], outcomes: Outcomes) -> Iterator[Block]:
    """Each cell with what it showed. What was saved with it is added only if that may say more."""
    for cell in cells:
        source, *saved = answer_blocks([cell])
        yield source
        fresh: list[Block] = []
        if outcome := outcomes.get(cell):
            outputs = [{"data": bundle} for bundle in outcome.shown]
            fresh = answer_blocks([Cell({"cell_type": "code", "outputs": outputs})])[1:]
            yield from fresh
            if not outcome.succeeded:
                yield "notice", f"This cell {what_happened(outcome)}"
        elif cell.kind == "code":
            yield "label", "The run did not reach this cell."
        if saved and not (outcome and outcome.succeeded and draws(fresh) >= draws(saved)):
            yield from [SAVED, *saved]


def _within_limits(blocks: Iterable[Block]) -> list[Block]:
    kept: list[Block] = []
    pictures, picture_room, text_room = MOST_PICTURES, ANSWER_LIMIT, TEXT_ROOM
    for kind, text in blocks:
        if kind not in PICTURES:
            if (text_room := text_room - len(text)) < 0:
                return [*kept, ("output", CUT)]
            kept.append((kind, HOME.sub(r"\1[name]", text)))
        elif pictures and len(text) <= picture_room:
            pictures, picture_room = pictures - 1, picture_room - len(text)
            kept.append((kind, text))
        else:
            kept.append(("output", LEFT_OUT))
    return kept
