"""Explorers in a real JupyterLab, with a real mouse."""

import nbformat
import pytest
from playwright.sync_api import expect
from support.server import serving

from coursekit import problems
from coursekit.problems.exact import plain

PATIENCE = 120_000  # milliseconds; only to catch a hang
HELD_UP = """\
import pathlib, time
from coursekit.explore import Explorer, Slider

drawn = []

def draw(ax, k):
    while k and not pathlib.Path("go").exists():
        time.sleep(0.01)
    if k == 25:
        raise ValueError("no picture at 25")
    drawn.append(k)
    return f"At {k}, after {len(drawn)} pictures."

Explorer(draw, {"k": Slider("k", range(51), 0)}, alt="Empty axes.")
"""


@pytest.fixture
def lab(chromium_page, tmp_path):
    """The page at lesson 00, the workspace, and a function that opens a notebook and runs it."""
    with serving(tmp_path) as info:
        page = chromium_page
        page.set_default_timeout(PATIENCE)

        def run(path=""):
            page.goto(f"{info['url']}{path}?token={info['token']}")
            page.get_by_text("| Idle").wait_for()
            page.get_by_role("menuitem", name="Run", exact=True).click()
            page.locator('.lm-Menu [data-command="runmenu:run-all"]').click()

        yield page, tmp_path / "classification-course", run


def drag(page, share):
    """Pull the first slider to a share of its length, in many small moves."""
    handle = page.locator(".noUi-handle:visible").first
    handle.hover()
    track = page.locator(".noUi-base:visible").first.bounding_box()
    page.mouse.down()
    page.mouse.move(track["x"] + share * track["width"], track["y"], steps=50)
    page.mouse.up()


def go_to(page, text):
    """Scroll down to a cell. JupyterLab draws only those that are near the window."""
    cell = page.locator(".jp-CodeCell:visible", has_text=text)
    page.locator(".jp-WindowedPanel-outer:visible").evaluate("panel => panel.scrollTo(0, 0)")
    page.locator(".jp-WindowedPanel-outer:visible").hover()
    for _ in range(200):
        if cell.count():
            break
        page.mouse.wheel(0, 300)
        page.wait_for_timeout(100)
    cell.scroll_into_view_if_needed()
    return cell


def test_a_slider_changes_the_picture_and_the_saved_notebook_keeps_it(lab):
    page, course, run = lab
    run()
    page.locator(".jp-InputPrompt", has_text="[*]").first.wait_for(state="detached")
    cell = go_to(page, "explore.two_clouds()")
    cell.locator(".noUi-handle").wait_for()
    before = cell.locator("img").get_attribute("src")
    drag(page, 1)
    expect(cell.locator(".widget-readout")).to_have_text("7", timeout=PATIENCE)
    expect(cell.locator("pre").last).to_contain_text("Distance 7:", timeout=PATIENCE)
    after = cell.locator("img").get_attribute("src")
    assert after != before
    expect(cell.locator("pre").last).to_have_css("word-break", "normal")  # or 100% breaks as 10 0%

    with page.expect_response(lambda r: r.request.method == "PUT" and "/contents/" in r.url):
        page.keyboard.press("Control+s")
    saved = (course / "notebooks/00_start_here.ipynb").read_text(encoding="utf-8")
    assert after.partition(",")[2] in saved
    page.reload()
    page.get_by_text("| Idle").wait_for()
    reopened = go_to(page, "explore.two_clouds()").locator("img")
    expect(reopened).to_have_attribute("src", after, timeout=PATIENCE)
    assert "jupyter.widget-view" not in saved  # in a new kernel, "model not found"
    expect(go_to(page, "explore.two_clouds()")).to_contain_text("choose Run → Run All Cells")


def test_a_playground_and_a_problem_reopen_without_a_kernel(lab):
    page, course, run = lab
    sources = ["explore.playground()", "explore.show_problems('gram_matrix')"]
    cells = [nbformat.v4.new_code_cell(f"from coursekit import explore\n{s}") for s in sources]
    notebook = nbformat.v4.new_notebook(cells=cells)
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, course / "both.ipynb")
    page.set_viewport_size({"width": 1280, "height": 2400})
    run("lab/tree/both.ipynb")
    page.get_by_role("button", name="New numbers").wait_for()
    with page.expect_response(lambda r: r.request.method == "PUT" and "/contents/" in r.url):
        page.keyboard.press("Control+s")
    page.get_by_role("menuitem", name="Kernel", exact=True).click()
    page.locator('.lm-Menu [data-command="kernelmenu:shutdown"]').click()
    page.get_by_text("No Kernel").first.wait_for()
    page.reload()
    for output in (page.locator(".jp-OutputArea:visible").nth(k) for k in range(2)):
        expect(output).to_contain_text("Run All Cells", timeout=PATIENCE)
        expect(output).not_to_contain_text("model not found")


def test_a_fast_drag_builds_no_queue_and_an_error_is_shown(lab):
    page, course, run = lab
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(HELD_UP)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, course / "held_up.ipynb")
    run("lab/tree/held_up.ipynb")
    output = page.locator(".jp-OutputArea:visible")
    expect(output).to_contain_text("At 0, after 1 pictures.", timeout=PATIENCE)
    drag(page, 1)  # over fifty positions, while the kernel is held up at the first
    (course / "go").touch()
    expect(output).to_contain_text("At 50,", timeout=PATIENCE)
    assert "At 50, after 3 pictures." in output.inner_text()
    drag(page, 0.5)
    expect(output).to_contain_text("ValueError: no picture at 25", timeout=PATIENCE)


def test_the_tallest_explorer_fits_a_laptop(lab):
    page, course, run = lab
    cell = nbformat.v4.new_code_cell("from coursekit import explore; explore.overfitting()")
    notebook = nbformat.v4.new_notebook(cells=[cell])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, course / "tall.ipynb")
    page.set_viewport_size({"width": 1366, "height": 768})
    run("lab/tree/tall.ipynb")
    output = page.locator(".jp-OutputArea:visible")
    expect(output).to_contain_text("The best degree", timeout=PATIENCE)
    expect(output.locator(".noUi-handle")).to_have_count(4, timeout=PATIENCE)
    assert 380 < output.bounding_box()["height"] <= 530


def test_a_typed_answer_is_judged_and_new_numbers_come_with_their_solution(lab):
    page, course, run = lab
    source = "from coursekit import explore\nexplore.show_problems('gram_matrix')"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, course / "practice.ipynb")
    run("lab/tree/practice.ipynb")
    output = page.locator(".jp-OutputArea:visible")
    box, said = output.get_by_label("(a)"), output.get_by_role("status").first
    box.fill(problems.make("gram_matrix").parts[0].answer)
    box.press("Enter")
    expect(said).to_have_text("✓ Right.", timeout=PATIENCE)
    with page.expect_response(lambda r: r.request.method == "PUT" and "/contents/" in r.url):
        box.press("Control+s")

    output.get_by_role("button", name="New numbers").click()
    expect(output.locator("small code").last).not_to_have_text("0", timeout=PATIENCE)
    expect(box).to_have_value("", timeout=PATIENCE)
    part = problems.make("gram_matrix", output.locator("small code").last.inner_text()).parts[0]
    remark, value = next(iter(part.mistakes.items()))
    box.fill(plain(value))
    output.get_by_role("button", name="Check").click()
    expect(said).to_contain_text(remark, timeout=PATIENCE)

    solution = output.locator("details mjx-container").first
    expect(solution).to_be_hidden()
    output.get_by_text("Worked solution").click()
    expect(solution).to_be_visible(timeout=PATIENCE)
