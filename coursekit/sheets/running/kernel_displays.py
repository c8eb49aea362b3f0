"""Inside a kernel: add to each reply what its cell has shown, in order, as texts and pictures."""

import base64
import io
import sys
from typing import Any

from coursekit.sheets.running.kernel_main import OUTPUT_LIMIT, cut

PICTURES = ("image/png", "image/jpeg")  # SVG and HTML can hold scripts
CELL_LIMIT = 3 * 10**6  # characters of pictures from one cell, so that a reply stays small
MOST_OUTPUTS = 100  # of one cell
LEFT_OUT = "[a picture is left out: there are too many, or they are too large]"
NOT_SHOWN = "[SVG, HTML and controls are not shown]"


class Screen(io.TextIOBase):
    """Stands in for stdout, stderr and the display. ``shown`` has one MIME bundle an output."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self.shown: list[dict[str, str]] = []
        self.named: dict[str, dict[str, str]] = {}  # by display id
        self.stream: dict[str, str] | None = None
        self.room = CELL_LIMIT

    def write(self, text: str) -> int:
        if text:
            self.stream = self.stream or self._add({"text/plain": ""})
            whole = self.stream["text/plain"] + text[: OUTPUT_LIMIT + 1].replace("\r\n", "\n")
            if "\r" in text:  # a progress bar writes over its line
                whole = "\n".join(line.rpartition("\r")[2] for line in whole.split("\n"))
            self.stream["text/plain"] = cut(whole)
        return len(text)

    def __setattr__(self, name: str, value: Any) -> None:
        if name != "write":  # IPython would wrap it, and hold all the output in memory
            super().__setattr__(name, value)

    def close(self) -> None:
        """Stay open: later cells print too."""

    def begin_cell(self) -> None:
        self.shown, self.named, self.stream, self.room = [], {}, None, CELL_LIMIT

    def display(self, data: dict[str, Any], *_: Any, **options: Any) -> None:
        name = (options.get("transient") or {}).get("display_id", "")
        bundle, self.stream = self._inert(data), None
        if not options.get("update"):
            self.named[name] = self._add(bundle)
        elif name in self.named:
            self.named[name].clear()
            self.named[name].update(bundle)

    def _add(self, bundle: dict[str, str]) -> dict[str, str]:
        if len(self.shown) < MOST_OUTPUTS:
            self.shown.append(bundle)
        elif len(self.shown) == MOST_OUTPUTS:
            self.shown.append({"text/plain": "[cut]"})
        return bundle

    def _inert(self, data: dict[str, Any]) -> dict[str, str]:
        if kind := next((kind for kind in PICTURES if kind in data), None):
            picture = data[kind]
            text = base64.b64encode(picture).decode() if isinstance(picture, bytes) else picture
            if len(text) > self.room:
                return {"text/plain": LEFT_OUT}
            self.room -= len(text)
            return {kind: text}
        text = str(data.get("text/markdown") or data.get("text/plain", ""))
        is_placeholder = text[:1] in "<" and set(data) - {"text/plain"}
        return {"text/plain": NOT_SHOWN if is_placeholder else cut(text)}


def record(shell: Any) -> None:
    screen = Screen()

    def before_cell(_: Any) -> None:
        screen.begin_cell()
        shell.report["shown"] = screen.shown
        sys.stdout = sys.stderr = screen

    shell.events.register("pre_run_cell", before_cell)
    shell.display_pub.publish = shell.displayhook.write_format_data = screen.display
