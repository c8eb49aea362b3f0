"""Open a deck in Chromium, and find what a lecture hall could not read."""

# In pixels of a slide 720 high. On the usual slide of 7.5 inches, 20 are 15 points.
SMALLEST_TEXT = 20

FAULTS = """async (smallestText) => {
    const faults = [];
    for (const [k, slide] of Reveal.getSlides().entries()) {
        Reveal.slide(k, 0, 99);
        const fault = (text) => faults.push(`slide ${k + 1}: ${text}`);
        const foot = slide.querySelector("footer")?.getBoundingClientRect().top ?? 720;
        const head = slide.querySelector("h1, h2").getBoundingClientRect().bottom;
        const measured = ".sheet *:not(mjx-container > * *, option, .ck-playground svg *)";
        for (const element of slide.querySelectorAll(measured)) {
            const box = element.getBoundingClientRect();
            if (!box.width || element.tagName === "MJX-ASSISTIVE-MML") continue;
            const [top, bottom] = element.closest(".body") ? [head, foot] : [0, 720];
            if (box.left < 0 || box.right > 1280 || box.top < top - 1 || box.bottom > bottom + 1
                || (element.tagName === "PRE" && element.scrollWidth > element.clientWidth))
                fault(`${element.tagName} overflows`);
            const size = parseFloat(getComputedStyle(element).fontSize);
            const writes = [...element.childNodes].some((n) => n.nodeType === 3 && n.data.trim());
            if ((writes || element.tagName === "svg") && size < smallestText)
                fault(`text of ${size} px`);
            if (element.tagName === "IMG") {
                await element.decode();
                const scale = Math.min(
                    box.width / element.naturalWidth, box.height / element.naturalHeight);
                const label = scale * JSON.parse(element.dataset.layout ?? "{}").label;
                if (label < smallestText) fault(`a figure's labels of ${label.toFixed(1)} px`);
            }
        }
        if (slide.querySelector("[data-mjx-error], g[fill=red], .math:not(:has(svg))"))
            fault("a formula is not drawn");
    }
    return [...new Set(faults)];
}"""


def project(page, address):
    """Open the deck on a screen of 1280 × 720."""
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto(address)
    page.wait_for_selector(".reveal.ready")
    return page


def faults(page):
    return page.evaluate(FAULTS, SMALLEST_TEXT)
