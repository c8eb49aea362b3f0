"""Which slides a notebook gets: the lessons, a lecturer's changes to one, and a plain notebook."""

import copy
import json
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from support.mock import refused, run

from coursekit.publish.slides.deck import Deck
from coursekit.publish.slides.markup import listing, phrase
from coursekit.publish.slides.pieces import pieces_of
from coursekit.publish.thinning import numbers_in
from coursekit.sheets.notebook import cells_of

LESSONS = sorted(Path(__file__).parents[3].glob("notebooks/*.ipynb"))[1:]
PROOF = r"""## Proof

First add. $$a + b = c$$

Then take the square. This is the hard part.

$$(a + b)^2 = c^2$$
"""
SQUARED = {"headline": "Squares agree", "show": ["sentence: the hard part", "formula: (a + b)^2"]}


def cell(source, *slides):
    return new_markdown_cell(source, metadata={"slides": list(slides)})


def write(folder, *cells, name="talk"):
    folder.mkdir(exist_ok=True)
    path = folder / f"{name}.ipynb"
    path.write_text(json.dumps(new_notebook() | {"cells": cells}), encoding="utf-8")
    return path


def shown(deck):
    """After the title slide, each headline with the texts below it."""
    return [(slide.headline, [piece.text for piece in slide.pieces]) for slide in deck.slides[1:]]


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_is_a_lecture(lesson):
    deck, notebook = Deck(lesson), json.loads(lesson.read_bytes())
    pieces = pieces_of(cells_of(notebook), lesson.parent, [])
    assert deck.warnings == []
    assert 15 <= len(deck.slides) <= 30
    entries = [e for cell in notebook["cells"] for e in cell["metadata"].get("slides", [])]
    claims = {phrase(entry.get("headline", "")) for entry in entries}
    for slide in deck.slides[1:]:
        if slide.first("figure", "explorer", "formula", "source"):
            assert slide.headline in claims, 'Give the cell "slides": see docs/slides.md.'
        assert slide.notes or slide.headline == "What to remember", str(slide.headline)

    seen = [piece.text for slide in deck.slides for piece in slide.pieces]
    spoken = [piece.text for slide in deck.slides for piece in slide.notes]
    for piece in pieces:
        if piece.parts and piece.parts[0].kind == "task":  # the problems are for home
            continue
        if piece.kind in ("explorer", "question"):
            assert seen.count(piece.text) == 1, piece.text
        if piece.kind in ("paragraph", "formula", "question", "fold"):
            assert piece.text in spoken

    # What a slide says in its own words must not outlive the lesson's figures.
    known = set(numbers_in(" ".join(piece.text for piece in pieces)))
    for slide in deck.slides[1:]:
        own = [slide.headline.striptags(), *(p.text for p in slide.pieces if p.kind == "say")]
        assert set(numbers_in(" ".join(own))) <= known, own


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("= c^2", "= d^2", ["This is the hard part.", "$$(a + b)^2 = d^2$$"]),
        ("part.", "part for most.", ["This is the hard part for most.", "$$(a + b)^2 = c^2$$"]),
        ("First", "$$x = 1$$ Hard? No. First", ["This is the hard part.", "$$(a + b)^2 = c^2$$"]),
        ("\n", "\r\n", ["This is the hard part.", "$$(a + b)^2 = c^2$$"]),
    ],
)
def test_a_change_to_the_text_changes_the_slide(tmp_path, old, new, expected):
    deck = Deck(write(tmp_path, cell(PROOF.replace(old, new), SQUARED)))
    assert (shown(deck), deck.warnings) == ([("Squares agree", expected)], [])


def test_a_deleted_formula_is_reported_and_no_other_takes_its_place(tmp_path):
    path = write(tmp_path, cell(PROOF.replace("$$(a + b)^2 = c^2$$", ""), SQUARED))
    assert shown(Deck(path)) == [("Squares agree", ["This is the hard part."])]
    said = run("slides", path, "--out", tmp_path).out
    assert 'Warning, talk.ipynb: Cell 1 asks a slide to show "formula: (a + b)^2"' in said


def test_a_split_cell_gives_its_slide_once(tmp_path):
    halves = [cell(half, SQUARED) for half in PROOF.split("Then take the square.")]
    assert shown(Deck(write(tmp_path, *halves))) == shown(
        Deck(write(tmp_path, cell(PROOF, SQUARED)))
    )


def test_a_new_cell_and_a_new_question_get_slides_and_a_skipped_cell_none(tmp_path):
    fold = "\n<details><summary><b>Why?</b></summary>\n\nBecause.\n\n</details>"
    skipped = copy.deepcopy(cell(fold.replace("Why", "How"), SQUARED))
    skipped.metadata["slideshow"] = {"slide_type": "skip"}
    added = new_markdown_cell("## My aside\n\nMind the sign. It is easily lost.")
    deck = Deck(write(tmp_path, cell(PROOF + fold, SQUARED), added, skipped))
    assert shown(deck)[1:] == [
        ("A question to the room", ["<b>Why?</b>"]),
        ("My aside", ["Mind the sign."]),
    ]
    assert "easily lost" in deck.slides[-1].notes[0].text


def test_a_plain_notebook_goes_by_its_headings(tmp_path):
    printed = new_output("stream", name="stdout", text="4\n")
    points = "".join(f"{k}. Point {k}\n" for k in range(1, 13))
    cells = [
        new_markdown_cell("# Sums\n\n[Back](a.ipynb) · [On](b.ipynb)"),
        new_code_cell("import math"),
        new_markdown_cell(PROOF),
        new_markdown_cell("## In code\n\n```python\n# no heading\nx = '$a$'\n```"),
        new_code_cell("print(2 + 2)", outputs=[printed]),
        new_markdown_cell(f"## Points\n\n{points}"),
    ]
    deck = Deck(write(tmp_path, *cells))
    assert (deck.slides[0].headline, deck.slides[0].pieces) == ("Sums", [])
    assert shown(deck)[:2] == [
        ("Proof", ["First add.", "$$a + b = c$$", "This is the hard part.", "$$(a + b)^2 = c^2$$"]),
        ("In code", ["# no heading\nx = '$a$'\n", "print(2 + 2)", "4"]),
    ]
    numbers = [[item.number for item in slide.pieces[0].parts] for slide in deck.slides[3:]]
    assert numbers == [[1, 2, 3, 4, 5, 6], [7, 8, 9, 10, 11, 12]]


@pytest.mark.parametrize(
    ("slides", "words"),
    [
        ({"headline": "A", "show": []}, "must be a list"),
        ([{"headline": "A", "show": "figure"}], "must be a list"),
        ([{"title": "A", "show": []}], "must be a list"),
        ([{"show": ["picture"]}], "Choose from: figure"),
    ],
)
def test_a_slip_in_the_metadata_names_its_cell(tmp_path, slides, words):
    path = write(tmp_path, cell("# A"), new_markdown_cell("B", metadata={"slides": slides}))
    said = refused("slides", path, "--out", tmp_path / "out")
    assert words in said and "talk.ipynb" in said and "cell 2" in said.lower()
    assert not (tmp_path / "out").exists()


def test_only_a_deck_is_overwritten(tmp_path):
    path, other = write(tmp_path, cell("# A")), write(tmp_path / "other", cell("# B"))
    assert [run("slides", path, "--out", tmp_path).status for _ in range(2)] == [0, 0]
    assert "would both become" in refused("slides", path, other, "--out", tmp_path)
    (tmp_path / "talk.html").write_text("mine")
    assert "not a deck" in refused("slides", path, "--out", tmp_path)
    assert (tmp_path / "talk.html").read_text() == "mine"


def test_a_notebook_that_was_never_run_is_reported(tmp_path):
    assert "no outputs" in Deck(write(tmp_path, new_code_cell("plot()"))).warnings[0]


def test_the_comment_of_a_line_that_wraps_goes_above_it():
    long = f"    total = {' + '.join(['weight'] * 8)}"
    code = f"if ready:  # short\n{long}  # all eight of them\n{long} + len('a  # b')"
    lines = BeautifulSoup(listing(code), "html.parser").text.splitlines()
    assert lines[:3] == ["if ready:  # short", "    # all eight of them", long]
    assert lines[3:] == [f"{long} + len('a  # b')"]


def test_a_renamed_symbol_is_reported_wherever_a_slide_still_has_it(tmp_path):
    slides = [
        {"headline": "The score", "show": [r"formula: f = \langle w, x\rangle"]},
        {"headline": "Only $w$ turns", "show": ["sentence: It turns"]},
        {"headline": "It is good", "show": ["say: Its accuracy is 0.75.", "sentence: It gets"]},
    ]
    source = r"$$f = \langle w, x\rangle$$" + "\n\nIt turns. It gets 0.75 right."
    assert Deck(write(tmp_path, cell(source, *slides))).warnings == []
    changed = source.replace(" w,", r" \theta,").replace("0.75", "0.8")
    gone, symbol, number = Deck(write(tmp_path, cell(changed, *slides))).warnings
    assert r'now "formula: f = \langle \theta, x\rangle"' in gone
    assert "have w," in symbol and "have 0.75," in number


def test_an_abbreviation_ends_no_sentence(tmp_path):
    sentences = ["Some, e.g. SVMs, are quick.", "Hinge vs. L2 loss.", "Doe et al. (1995) agree."]
    deck = Deck(write(tmp_path, new_markdown_cell("## A\n\n" + " More.\n\n".join(sentences))))
    assert shown(deck) == [("A", sentences)]


def test_what_a_notebook_shows_is_on_a_slide_or_in_a_warning(tmp_path):
    def showing(data, **more):
        return new_output("display_data", data, **more)

    problem = [
        showing({"text/markdown": text}, metadata={"coursekit": {"problem": "p"}})
        for text in ("### Sums\n\nWhat is 2 + 2?", "<details><summary>A</summary>\n\n4</details>")
    ]
    cells = [
        new_markdown_cell('## A\n\n<iframe src="a.html"></iframe>'),
        new_code_cell("a", outputs=[showing({"application/javascript": "1", "text/plain": "<J>"})]),
        new_code_cell("b", outputs=[showing({"text/html": "<b>Bold words</b>"})]),
        new_code_cell("c", outputs=[new_output("error", ename="KeyError", evalue="7")]),
        new_code_cell("d", outputs=problem),
    ]
    deck = Deck(write(tmp_path, *cells))
    assert [warning[:6] for warning in deck.warnings] == ["Cell 1", "Cell 2"]
    seen = " ".join(piece.html for slide in deck.slides for piece in slide.pieces)
    assert all(words in seen for words in ("Bold words", "KeyError: 7", "What is 2 + 2?"))
