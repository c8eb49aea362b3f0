"""Decks in Chromium, from file://. The tests of the built book measure every lesson's slides."""

import base64
import io
import re
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image
from pypdf import PdfReader
from support.mock import refused, run
from support.projector import faults, project

LESSON = Path(__file__).parents[3] / "notebooks" / "02_perceptron.ipynb"
EXPLORER = """from coursekit.explore import Explorer, Slider
def draw(ax, n):
    ax.set(xlim=(0, 3), ylim=(0, 1))
    ax.text(n, 0.5, n)
    return f"n is {n}"
Explorer(draw, {"n": Slider("n", range(3), 0)}, alt="A number", size=(3, 1))"""
DERIVATION = r"""$$\begin{aligned} f &= (a + b)^2 \\ &= a^2 + b^2 \\ &\quad + 2ab \end{aligned}$$

<details><summary>Is it positive?</summary>

Not always: $a = -b$.

</details>"""


def png():
    file = io.BytesIO()
    Image.new("RGB", (300, 100), "blue").save(file, "PNG")
    return base64.b64encode(file.getvalue()).decode()


def explorer_cell(source):
    stored = [
        {"text/plain": "Run this cell in JupyterLab to get its controls: n."},
        {"image/png": png()},
        {"text/plain": "As saved"},
    ]
    return new_code_cell(source, outputs=[new_output("display_data", data) for data in stored])


@pytest.fixture
def present(tmp_path, chromium_page):
    """Make a deck and open it. The test fails if it asks a host for anything, or a script fails."""
    errors = []
    chromium_page.context.route("http*://**", lambda r: errors.append(r.request.url) or r.abort())
    chromium_page.on("requestfailed", lambda request: errors.append(request.url))
    chromium_page.on("pageerror", lambda error: errors.append(error))

    def present(cells, *options):
        nbformat.write(new_notebook(cells=cells), tmp_path / "my talk.ipynb")
        assert run("slides", tmp_path, "--out", tmp_path / "out", *options).status == 0
        moved = (tmp_path / "out").rename(tmp_path / "on a stick")
        return project(chromium_page, (moved / "my talk.html").as_uri())

    yield present
    assert not errors


def test_an_explorer_is_live_and_a_clicker_still_turns_the_page(present):
    tasks = new_markdown_cell("- Raise it.\n- Lower it.", metadata={"slides": []})
    page = present([tasks, explorer_cell(EXPLORER), new_markdown_cell("## End\n\nThat is all.")])
    page.keyboard.press("PageDown")
    first = page.locator("course-explorer img").get_attribute("src")
    page.get_by_role("slider").press("ArrowRight")
    page.get_by_text("n is 1").wait_for()
    assert page.locator("course-explorer img").get_attribute("src") != first
    page.locator(".tasks").get_by_text("Raise it.").wait_for()
    page.keyboard.press("PageDown")
    page.locator(".tasks").get_by_text("Lower it.").wait_for()
    page.locator(".tasks").get_by_text("Raise it.").wait_for(state="hidden")
    assert page.get_by_role("slider").input_value() == "1"
    assert faults(page) == []


def test_a_notebook_that_fails_is_named_and_has_stills(tmp_path):
    nbformat.write(new_notebook(cells=[explorer_cell("1 / 0")]), tmp_path / "a.ipynb")
    said = refused("slides", tmp_path, "--out", tmp_path)
    assert "ZeroDivisionError" in said and "--stills" in said
    assert run("slides", tmp_path, "--out", tmp_path, "--stills").status == 0
    assert "As saved" in (tmp_path / "a.html").read_text(encoding="utf-8")


def test_rows_and_answers_come_step_by_step_and_the_speaker_has_the_prose(present):
    page = present([new_markdown_cell(f"## Squares\n\nMultiply out. Mind $b$.\n\n{DERIVATION}")])
    rows = page.locator('.formula [data-mml-node="mtr"]')
    seen = "rows => rows.map(row => getComputedStyle(row).visibility === 'visible')"
    page.keyboard.press("Space")
    assert rows.evaluate_all(seen) == [True, False, False]
    page.keyboard.press("Space")
    rows.last.wait_for()  # the rest of a line comes with its start
    page.keyboard.press("Space")
    page.locator(".asked").wait_for()
    assert page.locator(".answer").is_hidden()
    page.keyboard.press("Space")
    page.locator(".answer").wait_for()

    page.evaluate("Reveal.slide(1)")
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    notes = opened.value.locator(".speaker-controls-notes .value")
    notes.get_by_text("Multiply out.").wait_for()
    assert notes.locator("svg").count() == 2


def test_a_full_stop_stays_on_the_line_of_its_formula(present):
    page = present([new_markdown_cell("## Sums\n\nIt is $a + b$.")])
    heights = page.locator(".sentence").evaluate("""p => ["100%", "0"].map((width) => {
        p.style.width = width;
        return p.offsetHeight;
    })""")
    assert round(heights[1] / heights[0]) == 3  # at its narrowest: "It", "is" and the rest


def test_text_stays_text_and_pictures_travel_with_the_deck(present, tmp_path):
    (tmp_path / "a b.png").write_bytes(base64.b64decode(png()))
    entry = {"headline": "<b> & `a<b` cost 5", "show": ["sentence"]}
    script = "<script>throw 1</script>"
    cells = [
        new_markdown_cell(f"Hello {script}there.", metadata={"slides": [entry]}),
        new_markdown_cell("![a file](a%20b.png)\n\n![far](https://example.invalid/a.png)"),
        new_markdown_cell("![pasted](attachment:p)", attachments={"p": {"image/png": png()}}),
        new_code_cell("show()", outputs=[new_output("stream", name="stdout", text=script)]),
    ]
    page = present(cells)
    assert page.locator("h2").first.text_content() == "<b> & a<b cost 5"
    assert page.locator(".sheet .output").text_content() == script
    alts = page.locator(".sheet img").evaluate_all("all => all.map(i => i.naturalWidth && i.alt)")
    assert alts == ["a file", "pasted"]


def test_a_full_slide_shrinks_and_the_measure_finds_one_that_is_too_full(present):
    def table(rows):
        return new_markdown_cell("## A table\n\n| a |\n|-|\n" + "| 1 |\n" * rows)

    found = faults(present([table(11), table(25), table(90)]))
    assert {fault.partition(":")[0] for fault in found} == {"slide 3", "slide 4"}
    assert all("text of" in fault for fault in found if "slide 3" in fault)
    assert "slide 4: TABLE overflows" in found


def test_a_lesson_without_its_metadata_still_fits(present):
    cells = nbformat.read(LESSON, as_version=4).cells
    for cell in cells:
        cell.metadata.clear()
    page = present(cells, "--stills")
    figures = re.findall('"alt": "', LESSON.read_text("utf-8"))
    assert page.locator(".sheet img").count() == len(figures)
    assert faults(page) == []


def test_printing_gives_a_page_for_each_slide_with_all_its_steps(present):
    page = present(nbformat.read(LESSON, as_version=4).cells, "--stills")
    page.evaluate("Reveal.slide(3)")
    pages = PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True))).pages
    assert len(pages) == page.locator(".sheet").count()
    assert {(round(p.mediabox.width), round(p.mediabox.height)) for p in pages} == {(960, 540)}
    assert "What to remember" in pages[-1].extract_text()
    text = " ".join(" ".join(p.extract_text() for p in pages).split())
    assert "no step size to tune" in text  # an answer, which is the last step of its slide
    assert "Rosenblatt" not in text  # the notes


def test_a_wide_formula_shrinks_alone_and_a_skipped_cells_macro_holds(present):
    skipped = {"slideshow": {"slide_type": "skip"}}
    wide = " + ".join(rf"\wv_{{{k}}} x_{{{k}}}" for k in range(10))
    page = present(
        [
            new_markdown_cell(r"$$\newcommand{\wv}{\mathbf{w}}$$", metadata=skipped),
            new_markdown_cell(f"## Scores\n\nIt is\n\n$$y = 1$$\n\n$$f = {wide}$$"),
        ]
    )
    assert faults(page) == []
    assert page.locator(".sentence").evaluate("p => getComputedStyle(p).fontSize") == "32px"


def test_a_slide_that_is_too_full_goes_on_to_a_second(present):
    entry = {"headline": "Many", "show": ["formula"]}
    tall = "\n\n".join(rf"$$\sum_{{i={k}}}^n \frac{{1}}{{i}}$$" for k in range(10))
    page = present([new_markdown_cell(tall, metadata={"slides": [entry]})])
    assert faults(page) == [] and page.locator(".formula").count() == 10
    assert page.locator("footer > :last-child").all_text_contents()[:2] == ["2", "3"]


def test_the_speakers_window_keeps_the_slide_and_moves_the_rooms_explorer(present):
    prose = new_markdown_cell("## A\n\nLook. $" + " + ".join("abcdefghij" * 4) + "$")
    page = present([prose, explorer_cell(EXPLORER), explorer_cell(EXPLORER)])
    page.evaluate("Reveal.slide(2)")
    for _ in range(4):
        page.keyboard.press("Tab")
        assert page.evaluate("!document.activeElement.closest('section:not(.present)')")
    slider = page.locator(".present input")
    for paused in (True, False):
        slider.press("b")
        assert page.evaluate("Reveal.isPaused()") == paused
    with page.expect_popup() as opened:
        slider.press("s")
    speaker = opened.value
    speaker.frame_locator("#current-slide iframe").locator(".present input").press("End")
    page.locator(".present").get_by_text("n is 2").wait_for()
    assert page.evaluate("Reveal.getIndices().h") == 2
    page.evaluate("Reveal.slide(1)")
    formula = speaker.locator(".speaker-controls-notes svg")
    box = formula.bounding_box()
    assert box["x"] + box["width"] <= speaker.evaluate("innerWidth")
