"""HTML from templates/, in a form that Sphinx leaves alone."""

from pathlib import Path
from typing import Any

import nbformat
from jinja2 import Environment, FileSystemLoader, StrictUndefined

TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
)
TEMPLATES.policies["json.dumps_kwargs"] = {}  # Jinja would sort the keys, and with them a menu


def macros(name: str) -> Any:
    """The macros of a template, as functions."""
    return TEMPLATES.get_template(name).module


def raw_cell(markup: str) -> Any:
    """A cell that appears in the page as this HTML."""
    return nbformat.v4.new_raw_cell(str(markup), metadata={"format": "text/html"})


def raw_block(markup: str) -> str:
    """The same for a Markdown page."""
    return f"~~~~~~~~{{raw}} html\n{markup}\n~~~~~~~~"
