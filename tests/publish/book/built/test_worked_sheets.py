"""Work the sheets in Chromium, with the checks running under Pyodide."""

import csv
import json
import subprocess
import sys
from pathlib import Path

import nbformat
from playwright.sync_api import expect
from support.early_storage import waits_for_the_browser

from coursekit.checks import check
from coursekit.sheets.running import sandbox

ROOT = Path(__file__).parents[4]
SHEETS = sorted(ROOT.glob("solutions/*.ipynb"))
PERCEPTRON = "exercises/02_perceptron.html"
NEED_PANDAS = {"first_car_model_answer", "best_car_model_answer"}
HEAD = "def perceptron_criterion(X, y, w, b):\n"
RIGHT = HEAD + "    return np.maximum(0, -y * (X @ w + b)).sum()"
SPY = """const post = Worker.prototype.postMessage;
Worker.prototype.postMessage = function (data) { window.sent = data.json; post.call(this, data) }"""


def answers(sheet):
    cells = nbformat.read(sheet, as_version=4).cells
    return [cell for cell in cells if cell.metadata.get("nbgrader", {}).get("solution")]


def box(page, name="perceptron_criterion_answer"):
    return page.locator(f".answer[data-id={name}]")


def start(answer, source):
    answer.locator("textarea").fill(source)
    answer.get_by_role("button", name="Check").click()


def verdict(answer, source=None):
    if source is not None:
        start(answer, source)
    answer.locator(":scope:not(.busy)").wait_for()
    return answer.get_by_role("status").text_content()


def test_every_worked_answer_passes_its_check(served, page):
    # Each sheet is opened in a frame and borrows the outer page's Python, which is slow to load.
    page.goto(f"{served}/index.html")
    page.evaluate("() => { window.lent = python; document.body.innerHTML = '<iframe height=900>' }")
    frame, failed = page.locator("iframe").element_handle().content_frame(), {}
    for sheet in SHEETS:
        frame.goto(f"{served}/exercises/{sheet.stem}.html")
        frame.evaluate("() => { python.call = (...values) => parent.lent.call(...values) }")
        for cell in answers(sheet):
            if cell.cell_type == "code":
                name = cell.metadata.nbgrader.grade_id
                said = verdict(box(frame, name), cell.source)
                if said != f"✓ {name.removesuffix('_answer')}: passed":
                    failed[name] = said
    assert failed.keys() == NEED_PANDAS, failed
    assert all("needs pandas" in said and "Jupyter" in said for said in failed.values()), failed


def test_mistakes_get_the_notebooks_messages(served, page, capsys, tmp_path):
    requests = []
    page.context.on("request", lambda request: requests.append(request.url))
    page.goto(f"{served}/{PERCEPTRON}")
    answer = box(page)
    assert not any("/python/" in url for url in requests)
    for body in [
        "raise NotImplementedError()",
        "return np.minimum(0, y * (X @ w + b)).sum()",
        "return np.maximum(0, -y * (X @ w + b))",
        "return X[len(X)]",
        "while True:\n        b += 1",
    ]:
        source, file, names = f"{HEAD}    {body}", tmp_path / f"{len(body)}.py", {}
        file.write_text(source, encoding="utf-8")
        exec("__name__ = '__main__'; import numpy as np", names)
        exec(compile(source, file, "exec"), names)
        check("perceptron_criterion", names["perceptron_criterion"])
        assert verdict(answer, source) == capsys.readouterr().out.rstrip()
    assert any("/python/" in url for url in requests)

    assert verdict(answer, HEAD + "return 1").startswith("line 2:\n    return 1")
    assert "needs Matplotlib" in verdict(answer, RIGHT + "\nplots.figure()")
    assert "needs Matplotlib" in verdict(answer, "import matplotlib.pyplot as plt")
    assert verdict(answer, RIGHT + "\nprint('<b>')\n1 + 1").startswith("<b>\n2\n✓")
    assert "… and more" in verdict(answer, "for i in range(10**5): print(i)")
    assert "SyntaxError" in verdict(answer, "type Row = list")  # too new for a grader on 3.11
    assert "RecursionError" in verdict(answer, "def f(): f()\nf()")
    # What has been deleted is gone, as it will be for the grader.
    assert "NameError" in verdict(answer, "pass")
    expect(page.get_by_text("This cell does not run in a web page")).to_have_count(1)


def test_an_endless_loop_is_stopped_and_costs_no_text(served, page):
    page.clock.install()
    page.add_init_script(SPY)
    page.goto(f"{served}/{PERCEPTRON}")
    first, second, endless = box(page), box(page, "perceptron_step_answer"), "while True: pass"
    assert verdict(first, RIGHT).startswith("✓")
    for answer, source, words in [
        (first, endless, "this answer"),
        (second, "", "1. The criterion"),
    ]:
        start(answer, source)
        page.wait_for_function("text => window.sent?.includes(text)", arg=endless, polling=100)
        page.evaluate("window.sent = ''")
        if answer is first:
            page.clock.fast_forward(61_000)
        else:
            answer.get_by_role("button", name="Stop").click()
        said = verdict(answer)
        assert said.startswith("Stopped") and words in said
    expect(first.locator("textarea")).to_have_value(endless)
    assert verdict(first, RIGHT).startswith("✓")


def test_answers_survive_a_reload_and_download_as_a_sheet_that_is_graded(book, page, tmp_path):
    sheet, words = ROOT / "solutions" / "02_perceptron.ipynb", "No: $R/ρ$ may be </script> huge."
    page.goto((book / PERCEPTRON).as_uri())
    *solved, blank, written = answers(sheet)
    for cell in solved:
        box(page, cell.metadata.nbgrader.grade_id).locator("textarea").fill(cell.source)
    box(page, written.metadata.nbgrader.grade_id).locator("textarea").fill(words)
    page.reload()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").first.click()
    assert download.value.suggested_filename == sheet.name
    handed_in = tmp_path / "class" / "ada" / sheet.name
    download.value.save_as(handed_in)
    nbformat.validate(json.loads(handed_in.read_bytes()))
    assert answers(handed_in)[-1].source == words
    assert "YOUR CODE HERE" in answers(handed_in)[-2].source != blank.source

    command = ["grade", sheet, tmp_path / "class", "--out", tmp_path / "graded"]
    command += ["--no-sandbox"] if sandbox.obstacle() else []
    subprocess.run([sys.executable, "-m", "coursekit", *command], check=True)
    with (tmp_path / "graded" / "grades.csv").open(encoding="utf-8-sig") as file:
        [row] = csv.DictReader(file)
    assert (
        float(row["points_so_far"]) == 14
    )  # of 20, less 4 for the blank and 2 that wait for a marker
    feedback = (tmp_path / "graded" / "feedback" / "ada.html").read_text(encoding="utf-8")
    assert "&lt;/script&gt; huge" in feedback


def test_a_sheet_does_not_ask_for_its_storage_too_soon(book, page):
    assert waits_for_the_browser(page, (book / PERCEPTRON).as_uri(), "keep")


def test_the_editor_indents_as_python_does(book, page):
    page.goto((book / PERCEPTRON).as_uri())
    area = box(page).locator("textarea")
    area.fill("")
    area.press_sequentially("def f(x):  # a note\nif x == ':':\nreturn 1\ny = 2\n")
    expected = "def f(x):  # a note\n    if x == ':':\n        return 1\n    y = 2\n"
    expect(area).to_have_value(expected + "    ")
    for key, end in [("Tab", " " * 8), ("Backspace", " " * 4), ("Shift+Tab", "")]:
        area.press(key)
        expect(area).to_have_value(expected + end)
    area.press("Control+z")
    expect(area).to_have_value(expected + "    ")
    area.fill("a\nb")
    area.press("Control+a")
    area.press("Tab")
    expect(area).to_have_value("    a\n    b")
    area.press("Escape")
    area.press("Tab")
    expect(box(page).get_by_role("button", name="Check")).to_be_focused()


def test_the_page_says_why_python_cannot_load_and_tries_again(book, served, page):
    page.goto((book / PERCEPTRON).as_uri())
    assert "opened from a disk" in verdict(box(page), RIGHT)
    page.goto(f"{served}/{PERCEPTRON}")
    for file, words in [("course.zip", "built without it"), ("*.wasm", ""), ("*.whl", "NumPy")]:
        page.context.route(f"**/{file}", lambda route: route.fulfill(status=404))
        said = verdict(box(page), RIGHT)
        assert said.startswith("Python could not be loaded") and words in said
        page.context.unroute(f"**/{file}")
    assert verdict(box(page), RIGHT).startswith("✓")


def test_the_page_says_when_it_cannot_save(served, page):
    page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full') }")
    page.goto(f"{served}/{PERCEPTRON}")
    box(page).locator("textarea").fill(RIGHT)
    expect(box(page).get_by_role("alert")).to_contain_text("Download the sheet before")
