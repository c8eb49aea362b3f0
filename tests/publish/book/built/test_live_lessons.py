"""The explorers and the problems of the built book, its weight, and its accessibility."""

import json
import math
import re
from pathlib import Path

import nbformat
import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from coursekit import problems
from coursekit.publish.notebook import is_explorer_output

ROOT = Path(__file__).parents[4]
LESSONS = sorted(ROOT.glob("notebooks/*.ipynb"))
MB = 10**6
# What the tasks around an explorer ask for, wherever the book leaves positions out.
ASKED_FOR = [
    ("01", "w₁", ["0.5", "1", "-0.5", "-1"]),
    ("01", "b", ["-0.5", "-1", "0.5", "1"]),
    ("04", "multiply all by", ["0", "1", "3"]),
    ("08", "word", ["red", "paris", "king", "apple", "good"]),
    ("08", "message", ["Are you free? I will call you later"]),
    ("09", "sequence", ["TTTTTT"]),
    ("09", "molecule", ["neopentane", "cyclohexane", "phenol", "naphthalene"]),
    ("09", "match (0: all)", list("0123456")),
    ("10", "C", ["0.01", "10000"]),
    ("10", "γ", ["0.1", "100"]),
    ("11", "bits to flip", ["1 3 5 7", "1 3 5 7 9", "1 2 3 5", "1"]),
    ("12", "degree", ["0", "10"]),
    ("12", "samples", ["11", "100"]),
]


def settle(page, address):
    page.goto(address)
    page.evaluate("async () => { await MathJax.startup.promise; await document.fonts.ready }")
    page.wait_for_function("[...document.images].every(i => i.complete || i.loading == `lazy`)")


def explorers_in(file):
    for tag in BeautifulSoup(file.read_bytes(), "html.parser").select("course-explorer"):
        labels = [control["aria-label"] for control in tag.select("input, select")]
        yield labels, json.loads(tag.script.string)


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_every_explorer_plays_from_a_disk_and_the_first_view_is_light(lesson, book, page):
    outputs = [o for cell in nbformat.read(lesson, 4).cells for o in cell.get("outputs", [])]
    stored = [
        outputs[i + 2].data["text/plain"] for i, o in enumerate(outputs) if is_explorer_output(o)
    ]
    file, loaded = book / "notebooks" / f"{lesson.stem}.html", set()
    page.on("request", lambda request: loaded.add(request.url.partition("?")[0]))
    settle(page, file.as_uri())
    files = [book / url.removeprefix(f"{book.as_uri()}/") for url in loaded]
    assert MB < sum(each.stat().st_size for each in files) < 2 * MB
    assert page.locator(".explorer-caption").all_text_contents() == stored != []

    for explorer, (_, data) in zip(
        page.locator("course-explorer").all(), explorers_in(file), strict=True
    ):
        assert len(data["captions"]) == len(data["pictures"]) == math.prod(map(len, data["texts"]))
        assert all((book / "figures" / name).exists() for name in data["pictures"])
        for key, frame in (("Home", 0), ("End", -1)):
            for control in explorer.locator("input, select").all():
                control.press(key)
            picture = explorer.locator("img")
            expect(picture).to_have_attribute("src", re.compile(f"/{data['pictures'][frame]}$"))
            expect(explorer.locator(".explorer-caption")).to_have_text(data["captions"][frame])


@pytest.mark.parametrize(("lesson", "label", "positions"), ASKED_FOR)
def test_the_positions_that_the_prose_asks_for_are_there(lesson, label, positions, book):
    [file] = book.glob(f"notebooks/{lesson}_*.html")
    [texts] = [
        data["texts"][labels.index(label)] for labels, data in explorers_in(file) if label in labels
    ]
    assert set(positions) <= set(texts)


def test_on_a_slow_line_the_old_frame_stays_until_the_new_one_has_come(served, page):
    settle(page, f"{served}/notebooks/00_start_here.html")
    slider, caption = page.get_by_role("slider"), page.locator(".explorer-caption")
    held, image = [], page.locator("course-explorer img")
    image.scroll_into_view_if_needed()  # it is loaded only when it comes near
    image.evaluate("i => i.decode()")
    page.route("**/*.webp", lambda route: held.append(route))
    slider.press("End")
    page.wait_for_timeout(300)
    assert held and caption.text_content().startswith("Distance 3:")
    assert page.locator("course-explorer img").evaluate("i => i.complete && i.naturalWidth > 0")
    for route in held:
        route.continue_()
    expect(caption).to_contain_text("Distance 7:")


def test_the_book_is_under_200_mb_and_offers_each_lesson_and_no_solution(book):
    files = [path for path in book.rglob("*") if path.is_file()]
    assert sum(path.stat().st_size for path in files) < 200 * MB
    assert not [path for path in files if "solutions" in path.relative_to(book).parts]
    for lesson in LESSONS:
        address = f"files/notebooks/{lesson.name}"
        assert f'href="../{address}"' in (book / f"notebooks/{lesson.stem}.html").read_text("utf-8")
        assert (book / address).read_bytes() == lesson.read_bytes()


def test_a_problem_is_judged_and_gets_new_numbers(served, page):
    page.goto(f"{served}/notebooks/02_perceptron.html")
    assert page.locator("form.problem:not(:has(.ways))").count() == len(problems.names(2))
    form, name = page.locator("form.problem:not(:has(.ways))").first, problems.names(2)[0]
    for _ in range(2):
        seed = form.locator(".seed").text_content()
        problem = problems.make(name, seed)
        for typed in (["<b>9"] * len(problem.parts), [part.answer for part in problem.parts]):
            for box, text in zip(form.get_by_role("textbox").all(), typed, strict=True):
                box.fill(text)
            box.press("Enter")
            form.locator(":scope:not(.busy)").wait_for()
            said = [text[2:] for text in form.locator("label + .verdict").all_text_contents()]
            assert said == [p.judge(t).message for p, t in zip(problem.parts, typed, strict=True)]
        expect(form.locator(".passed")).to_have_count(len(typed))
        form.get_by_role("button", name="New numbers").click()
        form.locator(":scope:not(.busy)").wait_for()
        assert form.locator(".seed").text_content() != seed
        expect(form.get_by_role("textbox").first).to_have_value("")
        expect(form.locator(".math:not(:has(mjx-container))")).to_have_count(0)


def test_a_derivation_is_worked_in_three_ways(served, page):
    page.goto(f"{served}/notebooks/02_perceptron.html")
    name = problems.derivations(2)[0]
    form = page.locator(f"form[data-name^={name}]:visible")
    expect(form.get_by_text("Step 2 of")).to_be_hidden()
    form.get_by_text("Step 1 of").click()
    expect(form.get_by_text("Step 2 of")).to_be_visible()
    expect(form.get_by_text("Step 3 of")).to_be_hidden()

    form.get_by_role("button", name="Put in order").click()
    letters = problems.make(f"{name}_order").parts[0].answer.split()
    for letter in [letters[-1], letters[-1], *letters]:
        form.get_by_role("button", name=letter, exact=True).click()
    form.get_by_role("button", name="Check").click()
    expect(form.locator("label + .verdict")).to_have_text("✓ Right.", timeout=120_000)

    form.get_by_role("button", name="Find the false line").click()
    form.get_by_role("button", name="Another version").click()
    expect(form.locator(".seed")).not_to_have_text("0", timeout=120_000)
    (part,) = problems.make(f"{name}_fault", form.locator(".seed").inner_text()).parts
    form.get_by_role("button", name=part.answer, exact=True).click()
    expect(form.locator("label + .verdict")).to_have_text(f"✓ Right. {part.why}", timeout=120_000)


def test_every_problem_has_the_same_answers_in_the_browser(served, page):
    page.goto(f"{served}/index.html")
    for name in problems.names():
        typed = [part.answer for part in problems.make(name, 7).parts]
        call = "values => python.call('coursekit.publish.book.browser.problems:judge', values)"
        assert all(right for right, *_ in page.evaluate(call, [name, "7", typed])), name


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize(
    "name",
    [
        "index.html",
        "notebooks/08_categories_and_text.html",
        "notebooks/10_kernels.html",
        "exercises/02_perceptron.html",
        "review.html",
        "docs/grading.html",
        "api/coursekit.kernels.html",
        "search.html?q=margin",
    ],
)
def test_axe_finds_nothing_serious(name, scheme, served, page):
    # Each scheme at another width: on a phone, more of a page scrolls.
    page.set_viewport_size({"width": 1280 if scheme == "light" else 390, "height": 800})
    page.emulate_media(color_scheme=scheme)
    settle(page, f"{served}/{name}")
    page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
    found = Axe().run(page).response["violations"]
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    assert not [(each["id"], node["html"][:200]) for each in serious for node in each["nodes"][:5]]
