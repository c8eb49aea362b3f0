"""A reader over weeks: what the book keeps, the review, and the file that holds it all."""

import json
from datetime import datetime, timedelta
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect
from support.hands import Hands

from coursekit import problems

SHEET, LESSON = "exercises/02_perceptron.html", "notebooks/02_perceptron.html"
ID = "perceptron_criterion_answer"
RIGHT = "def perceptron_criterion(X, y, w, b):\n    return np.maximum(0, -y * (X @ w + b)).sum()"
MONDAY = datetime(2030, 1, 7, 12)


def answer(page):
    return page.locator(f".answer[data-id={ID}]")


def mark(page):
    return page.locator(".current-page > a .progress")


def restore(page, path):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Restore").click()
    chooser.value.set_files(path)


def solve(form, *, right=True):
    name, seed = form.get_attribute("data-name"), form.locator(".seed").text_content()
    for box, part in zip(form.locator("input").all(), problems.make(name, seed).parts, strict=True):
        box.fill(part.answer if right else "987")
    box.press("Enter")
    return seed


def test_a_verdict_and_the_place_are_kept_and_a_tick_goes_with_its_answer(served, page):
    page.goto(f"{served}/{SHEET}")
    answer(page).locator("textarea").fill(RIGHT)
    answer(page).locator(".check").click()
    expect(page.locator(".total").first).to_contain_text("1 of 6 checks passed")
    page.wait_for_function("memory.get('place').section")
    page.goto(f"{served}/index.html")
    page.get_by_role("link", name="Continue: Sheet 02").click()
    assert "#" in page.url
    expect(answer(page).locator(".passed")).to_contain_text("✓")
    expect(mark(page)).to_have_text("1/7")
    first, second = page.locator(".answer").all()[:2]
    second.locator("textarea").fill("def unrelated(): pass")
    expect(first.locator(".passed")).to_have_count(1)
    answer(page).locator("textarea").fill(RIGHT + " + 1")
    expect(answer(page).locator(".verdict")).not_to_contain_text("✓")
    expect(mark(page)).to_have_count(0)


def test_a_problem_and_the_playground_come_back_as_they_were_left(served, page):
    page.goto(f"{served}/{LESSON}")
    form = page.locator("#problem-three_updates")
    form.locator(".renew").click()
    expect(form.locator(".seed")).not_to_have_text("0")
    seed = solve(form)
    expect(mark(page)).to_contain_text("1/")
    statement = form.locator(".statement").text_content()
    hands = Hands(page)
    hands.click(0, 2)
    hands.settle()
    page.reload()
    expect(Hands(page).root.locator(".points path")).to_have_count(3)
    form.scroll_into_view_if_needed()
    expect(form.locator(".statement")).to_be_visible()
    expect(form.locator(".statement")).to_have_text(statement)
    expect(form.locator("input").first).to_have_value(
        problems.make("three_updates", seed).parts[0].answer
    )
    form.locator("input").first.fill("0")
    expect(mark(page)).to_have_count(0)


def test_every_answer_that_is_entered_while_python_loads_is_judged(served, page):
    held = []
    page.clock.install()
    page.context.route("**/course.zip", lambda route: held.append(route), times=1)
    page.goto(f"{served}/{LESSON}")
    form = page.locator("#problem-three_updates")
    solve(form, right=False)
    solve(form)
    expect(page.locator(".loading")).to_contain_text("0 MB")
    while not held:
        page.wait_for_timeout(50)
    page.clock.fast_forward(20_000)
    page.get_by_role("button", name="Try again").click()
    expect(page.locator(".loading")).to_contain_text(" MB so far")
    expect(form.locator(".passed")).to_have_count(form.locator("input").count())
    expect(page.locator(".loading")).to_have_count(0)


def test_lesson_00_has_a_live_exercise_and_a_broken_earlier_answer_is_named(served, page):
    page.goto(f"{served}/notebooks/00_start_here.html")
    assert "Restart Kernel" not in page.locator("article").text_content()
    page.locator(".check").click()
    expect(page.locator("pre.verdict")).to_contain_text("squares of the lengths")
    area = page.locator("textarea")
    area.fill(area.input_value().replace("axis=1)", "axis=1) ** 0.5"))
    page.locator(".check").click()
    expect(page.locator("pre.verdict.passed")).to_contain_text("✓ row_lengths")

    page.goto(f"{served}/{SHEET}")
    first, second = page.locator(".answer").all()[:2]
    first.locator("textarea").fill("def helper(x)\n    return x")
    second.locator("textarea").fill("helper(1)")
    second.locator(".check").click()
    expect(second.locator(".verdict")).to_contain_text("SyntaxError")
    expect(second.locator(".verdict")).to_contain_text("An earlier answer")


def test_one_file_moves_the_work_and_what_1_1_0_stored_is_part_of_it(served, page, tmp_path):
    page.goto(f"{served}/index.html")
    key = f"coursekit 1 /site/exercises/02_perceptron.ipynb {ID}"
    page.evaluate("([key, text]) => localStorage.setItem(key, text)", [key, RIGHT])
    page.goto(f"{served}/{SHEET}")
    expect(answer(page).locator("textarea")).to_have_value(RIGHT)
    with page.expect_download() as saved:
        page.locator(".reminder .save-work").click()
    saved.value.save_as(file := tmp_path / "work.json")
    page.reload()
    expect(answer(page).locator("textarea")).to_have_value(RIGHT)
    expect(page.locator(".reminder")).to_have_count(0)

    page.evaluate("localStorage.clear()")
    page.reload()
    whole = file.read_text("utf-8")
    for text, words in [
        (whole[:-20], "not a whole file"),
        (json.dumps(json.loads(whole) | {"format": 2}), "newer version"),
    ]:
        (tmp_path / "bad.json").write_text(text, "utf-8")
        restore(page, tmp_path / "bad.json")
        expect(page.locator(".keeping")).to_contain_text(words)
    restore(page, file)
    expect(answer(page).locator("textarea")).to_have_value(RIGHT)

    answer(page).locator("textarea").fill("newer work")
    with page.expect_navigation():  # the question is dismissed
        restore(page, file)
    expect(answer(page).locator("textarea")).to_have_value("newer work")


def test_what_is_missed_comes_back_soon_and_what_is_known_ever_later(book, page):
    def questions_on(day, miss=""):
        page.clock.set_fixed_time(MONDAY + timedelta(day))
        page.reload()
        asked = []
        expect(page.locator("#review-state")).not_to_be_empty()
        while page.locator("#review-card .asked").count():
            asked.append(page.locator("#review-card .asked").evaluate("p => p.innerHTML")[:25])
            page.locator("#review-card summary").click()
            page.locator(".missed" if miss and miss in asked[-1] else ".knew").click()
        return asked

    page.goto((book / "review.html").as_uri())  # where only the questions work
    expect(page.locator("#review-state")).to_contain_text("Read a lesson first")
    page.clock.set_fixed_time(MONDAY)
    page.get_by_label("17 · Build it yourself").check()
    page.wait_for_selector("#review-card .origin[href*='17_build']")
    missed, known = questions_on(0, miss="Your new learner")
    days = {day: questions_on(day) for day in range(1, 12)}
    assert {day: asked for day, asked in days.items() if asked} == {
        1: [missed],
        3: [known],
        4: [missed],
        10: [known],
        11: [missed],
    }


def test_a_problem_that_was_missed_in_its_lesson_comes_back_with_new_numbers(served, page):
    page.clock.set_fixed_time(MONDAY)
    page.goto(f"{served}/{LESSON}")
    solve(page.locator("#problem-three_updates"), right=False)
    expect(page.locator("#problem-three_updates .verdict").first).to_contain_text("✗")
    page.clock.set_fixed_time(MONDAY + timedelta(1))
    page.goto(f"{served}/review.html")
    form = page.locator("#review-card #problem-three_updates")
    expect(form.locator(".statement")).to_be_visible()
    assert solve(form) != "0"
    page.get_by_role("button", name="Next").click()
    expect(page.locator("#review-state")).to_contain_text("in 3 days")


@pytest.mark.parametrize("width", [390, 1280])
def test_every_label_is_legible_and_nothing_is_out_of_sight_unmarked(book, page, width):
    faults = """async () => {
        await MathJax.startup.promise;
        for (let k = 0; k < 4; k++) await new Promise(requestAnimationFrame);
        const found = [];
        for (const image of document.querySelectorAll(".cell_output img[alt]:not([alt=''])")) {
            const copy = (image.closest("a") ?? image).nextElementSibling.querySelector("img");
            const scale = (copy ?? image).clientWidth / image.getAttribute("width");
            const label = scale * JSON.parse(image.dataset.layout).label;
            if (!(label >= 9)) found.push(`${label} px: ${image.alt}`);
        }
        for (const box of document.querySelectorAll("article *:not(mjx-container *)")) {
            const hides = /auto|scroll/.test(getComputedStyle(box).overflowX);
            if (!hides || box.scrollWidth <= box.clientWidth + 1) continue;
            const beyond = box.scrollWidth - box.clientWidth;  // of which the padding shows nothing
            const hidden = beyond > 1 + parseFloat(getComputedStyle(box).paddingRight);
            const unmarked = hidden && !box.matches(".scrolls");
            if (unmarked || (innerWidth > 1000 && box.closest(".cell_input")))
                found.push(`${box.tagName}.${box.className}: ${box.textContent.slice(0, 40)}`);
        }
        return found;
    }"""
    page.set_viewport_size({"width": width, "height": 800})
    found = []
    for lesson in sorted(book.glob("notebooks/*.html")):
        page.goto(lesson.as_uri())
        found += [f"{lesson.stem}: {fault}" for fault in page.evaluate(faults)]
    assert found == []


def test_a_tick_goes_when_a_helper_in_an_earlier_answer_changes(served, page):
    cells = nbformat.read(Path(__file__).parents[4] / "solutions/02_perceptron.ipynb", 4).cells
    model = [cell for cell in cells if cell.metadata.get("nbgrader", {}).get("solution")][1]
    page.goto(f"{served}/{SHEET}")
    first, second = page.locator(".answer").all()[:2]
    first.locator("textarea").fill("def helper(): pass")
    second.locator("textarea").fill(f"helper()\n{model.source}")
    second.locator(".check").click()
    expect(mark(page)).to_have_text("1/7")
    first.locator("textarea").fill("")
    expect(mark(page)).to_have_count(0)
