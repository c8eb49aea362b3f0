"""The playground in a real JupyterLab, with a mouse, a finger and the keys."""

import json
import re

import nbformat
import pytest
from playwright.sync_api import expect
from support.hands import PATIENCE, Hands
from support.server import serving

CELLS = [
    'from coursekit import explore\nplay = explore.playground(shape="none", '
    'classifier="HardMarginSVM")\nplay',
    'print("taken", [play.X.tolist(), play.y.tolist()])',
]


@pytest.fixture
def lab(chromium_page, tmp_path):
    """The playground of a notebook that has been run, and the notebook's file."""
    page = chromium_page
    with serving(tmp_path) as info:
        file = tmp_path / "classification-course" / "play.ipynb"
        notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS)))
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, file)
        page.goto(f"{info['url']}lab/tree/play.ipynb?token={info['token']}")
        page.get_by_text("| Idle").wait_for()
        menu(page, "Run", "runmenu:run-all")
        expect(page.get_by_text("taken [[], []]")).to_be_visible(timeout=PATIENCE)
        yield Hands(page), file


def menu(page, name, command):
    page.get_by_role("menuitem", name=name, exact=True).click()
    page.locator(f'.lm-Menu [data-command="{command}"]').click()


def taken(page):
    """X and y, as the notebook's second cell prints them now."""
    cell = page.locator(".jp-CodeCell").nth(1)
    before = cell.locator(".jp-InputPrompt").inner_text()
    cell.locator(".cm-content").press("Control+Enter")
    prompt = f"[{int(before[1:-2]) + 1}]:"
    expect(cell.locator(".jp-InputPrompt")).to_have_text(prompt, timeout=PATIENCE)
    output = cell.locator(".jp-OutputArea-output")
    # The prompt can get its number before the printed line has come, or all of it.
    expect(output).to_have_text(re.compile(r"^taken \[.*\]\]\s*$"), timeout=PATIENCE)
    return json.loads(output.inner_text().removeprefix("taken"))


def near(*points):
    return [pytest.approx(point, abs=0.03) for point in points]


def test_the_mouse_and_what_a_saved_notebook_keeps(lab):
    hands, file = lab
    page = hands.page
    still = page.locator(".jp-OutputArea img")
    expect(still).to_be_hidden()
    hands.says("no points yet")
    hands.click(-1, 1)
    hands.says("only circles")
    hands.choose("triangles")
    hands.click(1, 1)
    hands.says("2 of the 2 points are support vectors")
    hands.drag((1, 1), (3, 1))
    hands.settle()
    assert hands.margin() == pytest.approx(2, abs=0.03)
    assert [hands.region_at(x1, -2) for x1 in (0.9, 1.1)] == [0, 1]
    assert taken(page) == [near([-1, 1], [3, 1]), [-1, 1]]

    hands.choose("squares")
    hands.click(0, -2)
    hands.says("3 classifiers decide together")
    assert taken(page)[1] == [0, 1, 2]
    hands.click(0, -2, button="right")
    hands.says("2 of the 2 points")
    expect(page.locator(".lm-Menu")).to_have_count(0)
    hands.choose("remove")
    hands.click(3, 1)
    hands.says("only circles")
    hands.root.get_by_role("button", name="Undo").click()
    hands.says("2 of the 2 points")

    hands.set("Points", "xor")
    hands.says("there is no hard margin")
    hands.set("Classifier", "Kernel SVM")
    expect(hands.root.get_by_label("γ")).to_be_enabled(timeout=PATIENCE)
    hands.root.get_by_label("γ").press("ArrowRight")
    expect(hands.root.locator("code")).to_have_text("KernelSVM(C=10, gamma=1)", timeout=PATIENCE)
    hands.settle()
    expect(hands.root.locator(".validated")).to_have_text("100.0% (5 folds)")

    with page.expect_response(lambda r: r.request.method == "PUT" and "/contents/" in r.url):
        hands.surface.press("Control+s")
    saved = nbformat.read(file, 4).cells[0].outputs[1].data
    assert "60 points" in saved["text/plain"] and "gamma=1" in saved["text/plain"]

    menu(page, "Kernel", "kernelmenu:shutdown")
    page.get_by_text("No Kernel").first.wait_for()
    hands.choose("circles")
    hands.click(0, 2.5)
    expect(hands.root.locator(".caption")).to_contain_text("un this cell again", timeout=60_000)
    page.reload()
    expect(still).to_be_visible(timeout=PATIENCE)
    expect(still).to_have_attribute("src", f"data:image/png;base64,{saved['image/png']}")


def test_the_keys_and_a_finger(lab):
    hands, _ = lab
    page = hands.page
    hands.surface.focus()
    for key in ["Enter", "2", *["ArrowRight"] * 10, " ", "3", "ArrowUp", "ArrowUp", "Enter"]:
        page.keyboard.press(key)
    hands.says("3 classifiers")
    for key in ["Delete", "n", "Enter", *["ArrowLeft"] * 5, "Shift+ArrowDown", "Enter", "x", "m"]:
        page.keyboard.press(key)
    hands.says("The margin 1/‖w‖ is 0.75")
    expect(hands.root.locator(".spoken")).to_have_text("At -0.5, -0.01: one of the circles.")
    # To JupyterLab, 2 would make a heading of the cell, and X would cut it.
    expect(page.locator(".jp-CodeCell")).to_have_count(2)
    assert taken(page) == [[[-0.5, -0.01], [1, 0]], [-1, 1]]

    hands.choose("circles")
    hands.touch((-2, 2))
    hands.says("of the 3 points")
    hands.touch((1.15, 0.1), (2.15, -0.9))  # a finger need not hit its point exactly
    hands.touch((3, 2), (3, 0))  # on no point, a swipe is left to the page
    hands.settle()
    assert taken(page) == [near([-0.5, 0], [2, -1], [-2, 2]), [-1, 1, -1]]
