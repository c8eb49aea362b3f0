"""Sphinx's settings. build.py gathers the pages, and gives the title."""

from typing import Any

from coursekit.explore.playgrounds import STYLE
from coursekit.publish import PLAYER

language = "en"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.mathjax", "sphinx.ext.githubpages"]

# Read Markdown as Jupyter and GitHub do, and show the outputs that are stored.
nb_execution_mode = "off"
myst_enable_extensions = ["dollarmath", "amsmath", "strikethrough"]
myst_dmath_double_inline = True
myst_dmath_allow_labels = False
myst_heading_anchors = 6
suppress_warnings = ["myst.header"]  # Jupyter lets a heading skip a level
smartquotes = False
highlight_language = "pycon"

# A `name` in a docstring is code, and a link if the reference has it.
default_role = "py:obj"
autodoc_typehints = "none"
autodoc_member_order = "groupwise"
add_module_names = False
toc_object_entries_show_parents = "hide"

# MathJax with fonts, which is half the size of the build that draws paths. static/formulas.js has
# its settings.
myst_update_mathjax = False
mathjax_path = "tex-chtml.js"

html_theme = "furo"
html_theme_options: dict[str, list[str]] = {"top_of_page_buttons": []}
templates_path = ["templates"]
html_static_path = ["static", *map(str, [*PLAYER, STYLE])]
exclude_patterns = ["*.d.ts"]
html_css_files = ["book.css", "explorer.css", "work.css", "memory.css", "playground.css"]
html_js_files = [
    "formulas.js",
    "explorer.js",
    "memory.js",
    "saving.js",
    "progress.js",
    "python.js",
    "editor.js",
    "sheet.js",
    "problems.js",
    "review.js",
    "playground.js",
    "figures.js",
    "access.js",
]
html_copy_source = False
html_show_copyright = False


def setup(app: Any) -> None:
    """Sphinx would leave MathJax out of a page whose only formulas are those of a problem."""
    app.set_html_assets_policy("always")
