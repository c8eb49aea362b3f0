"""These tests read the full book in build/site, which takes too long to build for each run."""

import functools
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import expect

BOOK = Path(__file__).parents[4] / "build" / "site"
expect.set_options(timeout=60_000)  # only to catch a hang


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="session")
def book():
    if not (BOOK / "_static" / "python").exists():
        pytest.skip("the book is not built; see .ci/run for the command")
    return BOOK


@pytest.fixture(scope="module")
def served(book):
    """The book's address. It is in a folder of the host, as on GitHub Pages."""
    handler = functools.partial(Quiet, directory=book.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{book.name}"
        server.shutdown()


@pytest.fixture
def page(served, chromium_page):
    """A page. The test fails if it asks another host for anything, or a script fails."""
    faults, own = [], (served, "file:", "blob:", "data:")
    chromium_page.context.on("request", lambda r: r.url.startswith(own) or faults.append(r.url))
    chromium_page.on("pageerror", lambda error: faults.append(error))
    yield chromium_page
    assert not faults
