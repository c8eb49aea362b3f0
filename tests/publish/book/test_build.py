"""Build the site, and read it from file:// in Chromium, with no other host to turn to."""

import io
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
import pypdf
import pytest
from playwright.sync_api import expect

for library in ("sphinx", "myst_nb", "furo"):
    pytest.importorskip(library, reason="building the site needs the extra 'site'")

from bs4 import BeautifulSoup  # noqa: E402  (comes with furo)

ROOT = Path(__file__).parents[3]
LESSONS = sorted(ROOT.glob("notebooks/*.ipynb"))
SHEETS = sorted(ROOT.glob("exercises/*.ipynb"))
UNFOLD = """async () => {
    document.querySelectorAll('details').forEach(d => d.open = true);
    await Promise.all([...document.images].map(i => { i.loading = 'eager'; return i.decode() }));
    await document.fonts.ready;
    await new Promise(requestAnimationFrame);
}"""


def build(root, out):
    command = [sys.executable, "-m", "coursekit", "book", root, "--out", out, "--quick", "--strict"]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def cells(path):
    return nbformat.read(path, as_version=4).cells


def page_of(path):
    return f"{path.parent.name}/{path.stem}.html"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    out = tmp_path_factory.mktemp("site")
    run = build(ROOT, out)
    assert run.returncode == 0, run.stderr
    return out.resolve()


@pytest.fixture(scope="module")
def pages(site):
    return {
        path: BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")
        for path in site.rglob("*.html")
    }


@pytest.fixture
def visit(site, chromium_page):
    """Open a page. The test fails if it asks for anything outside the site, or a script fails."""
    faults = []

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    chromium_page.route(lambda url: not url.startswith("file:"), refuse)
    chromium_page.on("requestfailed", lambda request: faults.append(request.url))
    chromium_page.on("pageerror", lambda error: faults.append(error))

    def visit(name):
        chromium_page.goto(f"{site.as_uri()}/{name}")
        chromium_page.evaluate("async () => { await window.MathJax?.startup.promise }")
        chromium_page.evaluate(UNFOLD)
        return chromium_page

    yield visit
    assert not faults


def test_the_contents_hold_lessons_sheets_and_manual(site, pages):
    links = [a["href"] for a in pages[site / "index.html"].select(".toctree-l1 > a")]
    to_revise = [f"notebooks/reference/{name}.html" for name in ("glossary", "revision")]
    notebooks = [*map(page_of, LESSONS), "review.html", *to_revise, *map(page_of, SHEETS)]
    assert links[: len(notebooks)] == notebooks
    assert sorted(links[len(notebooks) :]) == sorted(map(page_of, ROOT.glob("docs/*.md")))


def test_every_link_and_anchor_leads_somewhere(pages):
    ids = {path: {tag["id"] for tag in page.select("[id]")} for path, page in pages.items()}
    for path, page in pages.items():
        for address in {urlsplit(a["href"]) for a in page.select("a[href]")}:
            if not address.scheme:
                target = (path.parent / unquote(address.path)).resolve() if address.path else path
                assert target.is_file(), (path.name, address)
                assert not address.fragment or address.fragment in ids[target], (path.name, address)


def test_each_lesson_links_its_deck(site, pages):
    for lesson in LESSONS[1:]:
        link = pages[site / page_of(lesson)].article.find("a", string="Slides")
        assert link["href"] == f"../slides/{lesson.stem}.html"


def test_the_reference_links_each_name_to_its_docstring(site, pages):
    reference = pages[site / "docs" / "reference.html"]
    names = reference.select("section[id^=coursekit] td:first-child code")
    assert len(names) > 100
    for name in names:
        assert name.parent["href"].endswith("." + name.get_text())
    entry = pages[site / "api" / "coursekit.html"].find(id="coursekit.KernelSVM").parent.get_text()
    assert "kernel='rbf'" in entry and "Maximises the dual" in entry


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_the_revision_page_prints_on_two_sides(visit, paper):
    page = visit("notebooks/reference/revision.html")
    assert page.locator("mjx-merror").count() == 0
    first, second = pypdf.PdfReader(io.BytesIO(page.pdf(format=paper))).pages
    assert "output code" in first.extract_text() and "mock exam" in second.extract_text()


def test_a_full_answer_is_shown_only_after_an_attempt(visit):
    answer = visit("exercises/02_perceptron.html").locator(".answer:has(.full-answer)")
    expect(answer.get_by_text("Write your own answer first")).to_be_visible()
    item = answer.get_by_label("a tiny margin")
    assert not item.is_visible()
    answer.locator("textarea").fill("No.")
    item.check()
    assert item.is_checked()


def test_no_solution_is_in_the_site(site, pages):
    sources = [path for path in site.rglob("*") if path.suffix in {".ipynb", ".py", ".md"}]
    for path in sources:  # the downloads
        place = path.relative_to(site / "files")
        assert place.parts[0] in {"notebooks", "exercises"}
        assert [c.source for c in cells(path)] == [c.source for c in cells(ROOT / place)]
    assert not [*site.glob("_downloads/*"), *site.glob("_modules/*"), *site.glob("_sources/*")]

    def squeeze(text):
        return re.sub(r"\s", "", text)

    everything = "".join(squeeze(page.get_text()) for page in pages.values())
    for item in (item for page in pages.values() for item in page.select(".full-answer label")):
        everything = everything.replace(squeeze(item.get_text()), "", 1)  # our rubrics are public
    for sheet in SHEETS:
        shown = squeeze(pages[site / page_of(sheet)].get_text())
        worked = cells(ROOT / "solutions" / sheet.name)
        answers = [cell for cell in worked if cell.metadata.get("nbgrader", {}).get("solution")]
        written = pages[site / page_of(sheet)].select("textarea[placeholder]")
        assert shown.count("YOURCODEHERE") + len(written) >= len(answers)
        if not answers:  # the project, whose model ends with its report
            assert (
                squeeze(max(re.findall(r"[a-z ,]+", worked[-1].source), key=len)) not in everything
            )
        for cell in answers:
            if cell.cell_type == "code":
                body = re.search(r"BEGIN SOLUTION(.*?)#+ END SOLUTION", cell.source, re.DOTALL)[1]
                assert squeeze(body) not in shown  # a lesson may derive the same line
            else:
                assert squeeze(max(re.findall(r"[a-z ,]+", cell.source), key=len)) not in everything


@pytest.mark.parametrize("path", LESSONS + SHEETS, ids=page_of)
def test_formulas_pictures_and_folds_work_offline_on_a_phone(path, visit, chromium_page):
    chromium_page.set_viewport_size({"width": 360, "height": 740})
    page = visit(page_of(path))
    own = [cell for cell in cells(path) if not cell.metadata.get("tags")]
    prose = "\n".join(cell.source for cell in own if cell.cell_type == "markdown")
    prose = re.sub(r"(?s)<!-- review:.*?-->", "", prose)
    outputs = [output for cell in own for output in cell.get("outputs", [])]
    problems = [output for output in outputs if "coursekit" in output.get("metadata", {})]
    prose = "\n".join([prose, *(output.data["text/markdown"] for output in problems)])

    without_code = re.sub(r"(?s)(`+).+?\1", "", prose)
    formulas = re.findall(r"(?s)\$\$.+?\$\$|\$.+?\$", without_code)
    other_ways = page.locator("form[hidden] mjx-container > mjx-math").count()
    assert (
        page.locator("article mjx-container > mjx-math").count()
        == len(formulas) + other_ways + page.locator(".full-answer .math").count()
    )
    assert page.locator("mjx-merror, mjx-mtext[style*=red]").count() == 0
    added = page.locator("form[hidden] summary, .full-answer summary").count()
    assert page.locator("details > summary").count() == prose.count("<summary>") + added

    stored = [o.metadata["image/png"]["alt"] for o in outputs if "image/png" in o.get("data", {})]
    live = [alt for alt in stored if alt.startswith("A playground with")]
    assert page.locator(".ck-playground").count() == len(live)
    stored = [alt for alt in stored if alt not in live]
    loaded = "images => images.map(image => image.naturalWidth > 0 && image.alt)"
    assert page.locator(".cell_output img:not(.panels *)").evaluate_all(loaded) == stored
    text = page.locator("article").text_content()
    for data in (output.get("data", {}) for output in outputs if output not in problems):
        if "<table" in data.get("text/html", ""):  # a loaded table's summary
            assert all(
                piece in text
                for piece in BeautifulSoup(data["text/html"], "html.parser").stripped_strings
            )
        elif "text/html" in data:  # an explorer's caption
            assert data["text/plain"] in text
        if "text/markdown" in data:  # displayed source
            assert data["text/markdown"].removeprefix("```python\n").removesuffix("```") in text
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    edges = "all => all.map(formula => formula.getBoundingClientRect().right)"
    assert max(page.locator("mjx-math:not(table *)").evaluate_all(edges), default=0) <= 360


def test_the_manual_fits_a_phone(site, visit, chromium_page):
    chromium_page.set_viewport_size({"width": 360, "height": 740})
    for path in [site / "index.html", *site.glob("docs/*.html"), *site.glob("api/*.html")]:
        page = visit(path.relative_to(site).as_posix())
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path.name
        assert page.evaluate("[...document.images].every(i => i.naturalWidth > 0 && i.alt)")


@pytest.mark.parametrize(
    ("query", "first", "also"),
    [
        ("hinge", "06_soft_margin_svm", "api/coursekit.html"),
        ("BagOfWords", "08_categories_and_text", "#coursekit.features.BagOfWords"),
        ("the perceptrons", "02_perceptron", "exercises/02"),
        ("Gram matrix", "10_kernels", "api/"),
    ],
)
def test_search_shows_excerpts_offline_and_puts_the_lesson_first(query, first, also, visit):
    results = visit(f"search.html?q={query}").locator("#search-results")
    assert results.locator("a").first.get_attribute("href") == f"notebooks/{first}.html"
    assert results.locator(f"a[href*='{also}']").count() > 0
    marked = {word[:4].lower() for word in results.locator("p > mark").all_inner_texts()}
    assert marked == {word[:4].lower() for word in query.split()} - {"the"}


@pytest.mark.parametrize(
    ("query", "said"), [("<i>zzzq(", "No pages have “<i>zzzq(”."), ("*", "Type a word")]
)
def test_a_query_is_only_text(query, said, visit):
    assert visit(f"search.html?q={query}").locator("#search-count").inner_text().startswith(said)


def test_the_front_page_offers_the_browser_before_the_install(site):
    front = BeautifulSoup((site / "index.html").read_bytes(), "html.parser").article
    assert front.text.index("need not install") < front.text.index("pip install")
    assert front.text.index("A course on") < front.text.index("Start the course") < 400
    assert front.find("a", string="Start the course")["href"] == "notebooks/00_start_here.html"
    assert not front.select("img[src$='explorer.png']")


def test_search_takes_whole_words_in_either_spelling_and_sections_before_problems(visit):
    def marked(query):
        found = visit(f"search.html?q={query}").locator("#search-results mark").all_inner_texts()
        return {word.lower() for word in found}

    assert "neighbours" in marked("neighbor") and "regularisation" in marked("regularization")
    assert marked("standardised") == marked("standardized") != set()
    assert marked("ROC") == {"roc"}
    first = visit("search.html?q=ROC").locator("#search-results p a").first.get_attribute("href")
    assert first.startswith("notebooks/14_rare_classes.html#") and "problem-" not in first


def test_no_page_tells_its_reader_to_run_a_cell(site, pages):
    for path in LESSONS + SHEETS[:-1]:
        text = " ".join(p.text for p in pages[site / page_of(path)].select("article section > p"))
        assert not re.search(r"(?i)run the (next|cell)|Restart Kernel|press Shift", text), path.name


def test_each_card_of_the_review_leads_to_its_section(site, pages):
    cards = BeautifulSoup((site / "review.html").read_bytes(), "html.parser").select(
        "template.card"
    )
    assert len(cards) == len({(card["data-page"], card["data-id"]) for card in cards}) > 150
    for card in cards:
        name, anchor = re.search(r'class="origin" href="(.*?)#(.*?)"', str(card)).groups()
        assert pages[site / name].find(id=anchor), (name, anchor)
