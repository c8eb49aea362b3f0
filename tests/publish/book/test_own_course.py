"""`coursekit book` on a lecturer's own folder."""

import shutil
import zipfile
from pathlib import Path

import pytest
from support import mock

for library in ("sphinx", "myst_nb", "furo"):
    pytest.importorskip(library, reason="building the site needs the extra 'site'")

from bs4 import BeautifulSoup  # noqa: E402  (comes with furo)

LESSON = """# One: <b>&

On to [the next](two.ipynb), [the sheet](../exercises/week1.ipynb),
[its key](../solutions/key.ipynb).
"""


def prose(*texts):
    return mock.notebook(*(mock.cell(text, "markdown") for text in texts))


def make(root):
    mock.save(root / "notebooks/one.ipynb", prose(LESSON, "# A second title\n\n$x^2$"))
    mock.save(root / "notebooks/two.ipynb", prose("# Two\n\nNEXT_WEEK reads `later.csv`."))
    mock.save(root / "notebooks/no title 10%.ipynb", prose("Only words."))
    mock.save(root / "exercises/week1.ipynb", mock.solution())
    mock.save(root / "exercises/now.csv", "1,2\n")
    mock.save(root / "exercises/later.csv", "NEXT_WEEK\n")
    mock.save(root / "graded/grades.csv", "SECRET_MARKS\n")
    mock.save(root / "course.toml", 'title = "ML & <you>"\nout = ["one", "no*", "week1"]\n')
    return root


def build(course, *options):
    return mock.run("book", course, "--out", course.parent / "site", "--quick", *options)


def page(course, name):
    return BeautifulSoup((course.parent / "site" / name).read_bytes(), "html.parser")


def everything(site):
    with zipfile.ZipFile(site / "handout.zip") as handout:
        packed = [handout.read(name) for name in handout.namelist()]
    return b"".join([*packed, *(path.read_bytes() for path in site.rglob("*") if path.is_file())])


@pytest.fixture
def course(tmp_path):
    return make(tmp_path / "course")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    course = make(tmp_path_factory.mktemp("own") / "course")
    result = build(course)
    assert result.status == 0, result.err
    return course, result.out


def test_the_site_has_the_title_and_only_what_is_out(built):
    course, _ = built
    front = page(course, "index.html")
    assert front.h1.text.startswith("ML & <you>") and "coursekit" not in front.title.text
    listed = [a["href"] for a in front.select(".sidebar-tree a")]
    assert listed == ["notebooks/no-title-10-.html", "notebooks/one.html", "exercises/week1.html"]
    assert (course.parent / "site/slides/one.html").exists()
    assert (course.parent / "site/files/exercises/now.csv").read_text() == "1,2\n"
    content = everything(course.parent / "site")
    assert b"SECRET_" not in content and b"NEXT_WEEK" not in content and b"4242" not in content


def test_a_link_to_what_is_not_out_is_text_with_a_warning(built):
    course, said = built
    article = page(course, "notebooks/one.html").article
    assert "On to the next, the sheet, its key." in " ".join(article.text.split())
    assert [a.text for a in article.select("p a")] == ["Slides", "Download", "the sheet"]
    assert "students do not get notebooks/two.ipynb, solutions/key.ipynb" in said


def test_the_sites_handout_installs_as_a_course(built, tmp_path):
    handout = built[0].parent / "site" / "handout.zip"
    assert mock.run("init", tmp_path / "mine", "--from", handout).status == 0
    assert "YOUR CODE HERE" in (tmp_path / "mine/exercises/week1.ipynb").read_text("utf-8")


def test_a_withdrawn_page_goes_and_added_files_stay(built, tmp_path):
    shutil.copytree(built[0].parent, tmp_path, dirs_exist_ok=True)
    course, site = tmp_path / "course", tmp_path / "site"
    mock.save(site / "CNAME", "example.edu")
    mock.save(course / "course.toml", 'out = ["two"]\n')
    assert build(course).status == 0
    assert not [*site.rglob("week1*"), *site.rglob("one.*")]
    assert (site / "CNAME").exists() and (site / "files/exercises/later.csv").exists()


def test_strict_keeps_the_old_site(built, tmp_path):
    shutil.copytree(built[0].parent, tmp_path, dirs_exist_ok=True)
    before = everything(tmp_path / "site")
    mock.save(tmp_path / "course/notebooks/no title 10%.ipynb", prose("Other words."))
    assert build(tmp_path / "course", "--strict").status == 1
    assert everything(tmp_path / "site") == before


def test_pages_follow_the_front_pages_table(course):
    table = "# Hello\n\n| Page |\n|---|\n| [Z](docs/z.md) |\n| [B](docs/b.md) |\n"
    mock.save(course / "welcome.md", table)
    for name in ("a", "b", "z", ".ipynb_checkpoints/a-checkpoint"):
        mock.save(course / f"docs/{name}.md", "# Page\n")
    mock.save(course / "course.toml", '[book]\nfront_page = "welcome.md"\npages = ["docs"]\n')
    assert build(course).status == 0
    listed = [a["href"] for a in page(course, "index.html").select(".sidebar-tree a")]
    assert listed[-3:] == ["docs/z.html", "docs/b.html", "docs/a.html"]


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ('pages = ["../outside.md"]', "inside the course"),
        ('pages = ["missing.md"]', "no such .md file"),
        ('pages = ["solutions/notes.md"]', "students do not get"),
        ('pages = ["leak.md"]', "leak.md"),
    ],
)
def test_a_page_that_is_not_for_students_is_refused(settings, said, course):
    sheet = mock.filled(mock.solution(), why="Because two like signs always multiply to a plus.")
    mock.save(course / "exercises/week1.ipynb", sheet)
    mock.save(course / "leak.md", "Because two like signs always multiply to a plus.")
    mock.save(course / "solutions/notes.md", "# Notes")
    mock.save(course / "course.toml", f"[book]\n{settings}\n")
    result = build(course)
    assert result.status == 1 and said in result.err
    assert not (course.parent / "site").exists()


def test_a_folder_of_other_files_is_not_replaced(course):
    thesis = mock.save(course.parent / "site/thesis.txt", "mine")
    assert "other than a book" in build(course).err and thesis.exists()
    assert "part of the course" in mock.refused("book", course, "--out", course / "notebooks/site")


def test_without_npm_the_remedy_is_named(course, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(course)))
    said = mock.run("book", course, "--out", course.parent / "site").err
    assert "Install Node.js" in said and "--quick" in said
