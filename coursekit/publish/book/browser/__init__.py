"""What the book's pages call in the browser's Python. NumPy is the only compiled package there."""

import json
import pkgutil
import sys

from coursekit.core import lazy
from coursekit.publish.book.browser import linalg

if sys.platform == "emscripten":
    lazy.linalg = linalg


def call(name: str, arguments: str) -> str:
    """Call the function "package.module:function" with a JSON list, and give its result as JSON."""
    result = pkgutil.resolve_name(name)(*json.loads(arguments))
    return json.dumps(result, allow_nan=False, default=lambda array: array.tolist())
