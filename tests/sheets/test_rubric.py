"""Reading a rubric from a written question's mark scheme."""

from pathlib import Path

import pytest
from support import mock

from coursekit.sheets.rubric import rubric_of
from coursekit.sheets.sheet import make_sheet, read_sheet

ROOT = Path(__file__).parents[2]
BUILT_IN = [*sorted(ROOT.glob("solutions/*.ipynb")), ROOT / "coursekit/sheets/template.ipynb"]


def question(scheme):
    source = f"The model.\n=== BEGIN MARK SCHEME ===\n{scheme}\n=== END MARK SCHEME ==="
    made = mock.cell(source, "markdown", "why", 4, grade=True, solution=True)
    return make_sheet(mock.notebook(made), Path("sheet.ipynb")).written[0]


@pytest.mark.parametrize(
    "line",
    [
        "- 1.5 points: Names the 2 causes",
        "* 1,5: Names the 2 causes",
        "1.5 marks – Names the 2 causes",
        "3. (1.5) Names the 2 causes",
        "- [+1.5 pts] Names the 2 causes",
        "- Names the 2 causes (1.5 Points)",
        "- Names the 2 causes: 1.5 points.",
        "- 1.5 points: Names the\n  two causes",
        "# - 1.5 points: Names the 2 causes",
    ],
)
def test_an_item_as_authors_type_it(line):
    (item,) = rubric_of(question(line)).items
    assert (item.points, item.text.replace("two", "2")) == (1.5, "Names the 2 causes")


def test_other_lines_stay_with_the_model_answer_and_none_is_handed_out():
    part = question("Be lenient.\n1. Read it all\n- 4 points: Right")
    assert rubric_of(part).model == "The model.\nBe lenient.\n1. Read it all"
    assert part.released.source == "YOUR ANSWER HERE"


def test_a_mark_stays_within_its_range_and_deductions_start_from_the_top():
    mixed = rubric_of(question("- 3: Idea\n- 3: Proof\n- -1: Sloppy"))
    idea, proof, sloppy = mixed.items
    assert [mixed.mark(t) for t in ([], [sloppy], [idea, sloppy], [idea, proof])] == [0, 0, 2, 4]
    deductions = rubric_of(question("- −1: No units\n- -2: Wrong sign"))
    assert [deductions.mark(t) for t in ([], deductions.items)] == [4, 1]


@pytest.mark.parametrize("path", BUILT_IN, ids=lambda path: path.stem)
def test_each_built_in_question_has_a_rubric_that_adds_up(path):
    for part in read_sheet(path).written:
        assert sum(item.points for item in rubric_of(part).items) == part.points
        # A project's brief states its criteria. An answer's cell must not.
        assert path.stem == "own_project" or "point" not in part.released.source
