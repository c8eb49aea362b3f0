"""The playground in the book: on the front page, in the lessons, and from a disk."""

from playwright.sync_api import expect
from support.hands import PATIENCE, Hands
from support.projector import project

from coursekit.explore.playgrounds.choices import CONTROLS


def test_the_front_page_is_light_and_then_fits_every_classifier(page, served):
    responses = []
    page.context.on("response", lambda response: responses.append(response))
    page.goto(f"{served}/index.html", wait_until="networkidle")
    hands = Hands(page)
    assert sum(int(r.headers.get("content-length", 0)) for r in responses) < 2_000_000
    assert not [r.url for r in responses if "/python/" in r.url]
    assert hands.root.bounding_box()["y"] < 400
    assert [hands.region_at(-1, 1.4), hands.region_at(1, -1.4)] == [0, 1]

    hands.set("Points", "none")
    hands.says("no points yet")
    hands.click(-1, 0)
    hands.says("only circles")
    hands.choose("triangles")
    hands.click(1, 0)
    hands.drag((1, 0), (3, 0))
    control = CONTROLS["classifier"]
    for name, text in zip(control.values, control.texts, strict=True):
        hands.set("Classifier", text)
        expect(hands.root.locator("code")).to_contain_text(name, timeout=PATIENCE)
        hands.settle()
        assert [hands.region_at(-1, 0), hands.region_at(3, 0)] == [0, 1], name
    hands.set("Points", "three clouds")
    hands.says("3 classifiers decide together")
    expect(hands.root.locator(".validated")).to_have_text("98.3% (5 folds)", timeout=PATIENCE)


def test_the_challenge_of_lesson_02_on_a_phone(page, served):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(f"{served}/notebooks/02_perceptron.html", wait_until="networkidle")
    hands = Hands(page)
    assert hands.root.evaluate("root => root.scrollWidth <= root.clientWidth")
    hands.says("after 2 updates")
    hands.touch((1, 0), (4, 3))
    hands.touch((-1, 0), (3.8, 2.85))
    hands.settle()
    expect(hands.root.locator(".validated")).to_contain_text("needs 2", timeout=PATIENCE)
    assert (
        int(hands.root.locator(".caption").inner_text().split("ended after ")[1].split()[0]) >= 30
    )
    top = page.evaluate("scrollY")
    hands.touch((-3, -2), (-3, 2))  # on no point, a stroke scrolls
    page.wait_for_function(f"scrollY > {top} + 50")
    expect(hands.root.locator(".points path")).to_have_count(2)


def test_from_a_disk_it_shows_its_picture_and_says_why_it_stands_still(page, book):
    page.goto((book / "index.html").as_uri())
    hands = Hands(page)
    expect(hands.root).to_contain_text("a page opened from a disk")
    hands.click(3, 2.5)
    expect(hands.root.locator(".points path")).to_have_count(60)
    assert [hands.region_at(-1, 1.4), hands.region_at(1, -1.4)] == [0, 1]


def test_if_python_cannot_be_loaded_it_says_so_and_tries_again(page, served):
    page.context.route("**/course.zip", lambda route: route.fulfill(status=503), times=1)
    page.goto(f"{served}/index.html")
    hands = Hands(page)
    hands.click(3, 2.5)
    hands.says("Python could not be loaded")
    expect(hands.root.locator(".training")).to_have_text("…")
    hands.click(-3, -2.5)
    hands.says("of the 62 points")


def test_on_its_slide_it_reaches_the_optimum_at_a_large_c(page, served):
    project(page, f"{served}/slides/10_kernels.html")
    page.evaluate("Reveal.slide(Reveal.getSlides().findIndex(s => s.querySelector('.playground')))")
    hands = Hands(page)
    hands.set("Points", "moons")
    hands.set("Kernel", "linear")
    hands.root.get_by_role("slider", name="C").press("End")
    expect(hands.root.locator("code")).to_contain_text("C=1000, kernel='linear'", timeout=PATIENCE)
    expect(hands.root.locator(".training")).to_have_text("86.7%")
