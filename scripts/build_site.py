"""Build the course as a site, from the outputs that the notebooks store.

    python scripts/build_site.py [FOLDER]

FOLDER is build/site by default; open its index.html. Any warning fails the build. Sphinx sees only
a copy of the pages chosen here, so no link can bring a solution into the site.
"""

import argparse
import re
import shutil
import tempfile
from pathlib import Path

from site_pages import adapt_markdown, adapt_notebook
from site_reference import MODULE_HEADING, link_names, module_page
from sphinx.cmd.build import build_main

ROOT = Path(__file__).resolve().parent.parent
MANUAL_ROW = re.compile(r"^\| \[[^\]]*\]\((docs/[\w-]+)\.md\)", flags=re.MULTILINE)


def manual() -> list[str]:
    """The pages under docs/, in the order of the README's table, and then any others."""
    listed = MANUAL_ROW.findall((ROOT / "README.md").read_text(encoding="utf-8"))
    found = sorted(f"docs/{path.stem}" for path in ROOT.glob("docs/*.md"))
    return list(dict.fromkeys([*listed, *found]))


def contents(entries: list[str], caption: str = "") -> str:
    """A part of the sidebar."""
    title = [f":caption: {caption}"] if caption else []
    return "\n".join(["", "", "```{toctree}", ":hidden:", *title, "", *entries, "```", ""])


def gather(source: Path, figures: Path) -> None:
    """Write the book's pages to `source`, and the notebooks' pictures to `figures`."""
    notebooks = sorted([*ROOT.glob("notebooks/*.ipynb"), *ROOT.glob("exercises/*.ipynb")])
    pages = {path: source / path.relative_to(ROOT) for path in notebooks}
    pages |= {path: source / "docs" / path.name for path in ROOT.glob("docs/*.md")}
    pages[ROOT / "README.md"] = source / "index.md"
    # For the pictures that the pages show. Jupyter's checkpoints would be taken for pages.
    shutil.copytree(ROOT / "docs", source / "docs", ignore=shutil.ignore_patterns(".*"))
    figures.mkdir(parents=True)
    reference = ROOT / "docs" / "reference.md"
    modules = MODULE_HEADING.findall(reference.read_text(encoding="utf-8"))

    for path, page in pages.items():
        if path.suffix == ".ipynb":
            text = adapt_notebook(path, pages, figures)
        else:
            text = adapt_markdown(path.read_text(encoding="utf-8"), path, pages)
        if path == ROOT / "README.md":
            for caption, folder in (("Lessons", "notebooks"), ("Sheets", "exercises")):
                names = [each.stem for each in notebooks if each.parent.name == folder]
                text += contents([f"{folder}/{name}" for name in names], caption)
            text += contents(manual(), "Manual")
        elif path == reference:
            text = link_names(text) + contents([f"/api/{name}" for name in modules])
        page.parent.mkdir(exist_ok=True)
        page.write_text(text, encoding="utf-8")

    (source / "api").mkdir()
    for name in modules:
        (source / "api" / f"{name}.rst").write_text(module_page(name), encoding="utf-8")


def build(out: Path) -> None:
    """Replace the site in `out`, but only by one that built without a warning."""
    if out.exists() and not (out.is_dir() and _is_empty_or_a_site(out)):
        raise SystemExit(f"{out} holds something other than a site. Name a new folder.")
    with tempfile.TemporaryDirectory() as scratch:
        source, site, cache = (Path(scratch, name) for name in ("source", "site", "cache"))
        gather(source, site / "figures")
        options = ["--quiet", "--fail-on-warning", "--conf-dir", ROOT / "site", "-d", cache]
        if build_main([str(word) for word in [*options, source, site]]):
            raise SystemExit("The site was not built: see the messages above.")
        if out.exists():
            shutil.rmtree(out)
        shutil.copytree(site, out)
    print(f"Open {out / 'index.html'}")


def _is_empty_or_a_site(folder: Path) -> bool:
    return (folder / ".buildinfo").exists() or not any(folder.iterdir())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Build the course as a site.")
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "build" / "site")
    build(parser.parse_args().folder)
