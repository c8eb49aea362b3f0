"""The main paths in Firefox. Playwright drives only its own build, so Marionette drives this."""

import shutil

import pytest
from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from coursekit import problems


@pytest.fixture(scope="module")
def firefox(served, tmp_path_factory):
    if not (path := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("Firefox is not on PATH")
    folder = tmp_path_factory.mktemp("firefox")
    browser = Marionette(bin=path, headless=True, port=0, gecko_log=str(folder / "log"))
    browser.start_session()
    browser.set_window_rect(width=1280, height=900)
    yield browser
    browser.quit()
    browser.cleanup()


def until(firefox, script):
    return Wait(firefox, timeout=120, interval=0.2).until(
        lambda _: firefox.execute_script(f"return {script}", sandbox=None), message=script
    )


def shows(firefox, selector, words=""):
    until(firefox, f"document.querySelector({selector!r})?.textContent.includes({words!r})")


def find(firefox, selector):
    until(firefox, f"document.querySelector({selector!r})?.matches(':not(:disabled)')")
    return firefox.find_element(By.CSS_SELECTOR, selector)


def test_a_sheet_is_checked_and_remembered(firefox, served):
    firefox.navigate(f"{served}/exercises/02_perceptron.html")
    area = find(firefox, ".answer textarea")
    area.clear()
    area.send_keys("def perceptron_criterion(X, y, w, b):", Keys.ENTER)
    area.send_keys("return np.maximum(0, -y * (X @ w + b)).sum()")
    find(firefox, ".answer .check").click()
    shows(firefox, ".answer .passed", "✓")
    firefox.refresh()
    shows(firefox, ".total", "1 of 6")


def test_a_lesson_has_its_explorer_problem_and_playground_and_feeds_the_review(firefox, served):
    firefox.navigate(f"{served}/notebooks/02_perceptron.html")
    until(firefox, "document.querySelector('mjx-math')")
    find(firefox, "course-explorer input").send_keys(Keys.END)
    shows(firefox, ".explorer-caption", "12")
    box = find(firefox, "#problem-three_updates input")
    box.send_keys(problems.make("three_updates").parts[0].answer, Keys.ENTER)
    shows(firefox, "#problem-three_updates .passed", "✓")
    find(firefox, ".ck-playground select[aria-label=Classifier]").send_keys("Kernel")
    shows(firefox, ".ck-playground .caption", "support vectors")
    firefox.navigate(f"{served}/review.html")
    find(firefox, "#review-lessons input").click()
    shows(firefox, "#review-card .origin", "01")


def test_search_and_a_deck(firefox, served):
    firefox.navigate(f"{served}/search.html?q=hinge")
    shows(firefox, "#search-results h2", "06")
    firefox.navigate(f"{served}/slides/02_perceptron.html")
    find(firefox, ".reveal.ready")
    find(firefox, "body").send_keys(Keys.PAGE_DOWN)
    until(firefox, "location.hash === '#/2'")
