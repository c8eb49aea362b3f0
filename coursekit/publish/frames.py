"""One explorer, drawn in advance, and its HTML."""

import hashlib
import io
import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypedDict

from jinja2 import Environment, PackageLoader, StrictUndefined
from PIL import Image

# Lossless. A higher effort takes three times as long, and saves a tenth of the bytes.
WEBP = {"lossless": True, "method": 1, "quality": 25}
TEMPLATES = Environment(
    loader=PackageLoader("coursekit.publish"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def save_picture(picture: Image.Image, folder: Path) -> str:
    """Write a WebP file that is named after its content, and return the name."""
    file = io.BytesIO()
    picture.convert("RGB").save(file, "WEBP", **WEBP)
    name = f"{hashlib.sha256(file.getvalue()).hexdigest()[:12]}.webp"
    (folder / name).write_bytes(file.getvalue())
    return name


class Input(TypedDict):
    """A control as a page shows it: a slider or a menu, with a text for each position.

    The menu holds `examples` if it stands in for a text box.
    """

    label: str
    slider: bool
    examples: bool
    texts: list[str]
    start: int


@dataclass(frozen=True)
class Frames:
    """A picture and a caption for every combination of the `inputs`' positions.

    The last input varies fastest. A picture is a WebP file in `folder`, named after its content,
    so that the pictures of many explorers can share a folder.
    """

    folder: Path
    inputs: list[Input]
    pictures: list[str]
    captions: list[str]
    alt: str
    width: int
    height: int
    layout: dict[str, Any]  # as `layout_of` gives it

    @property
    def start(self) -> int:
        """The frame that the notebook shows first."""
        frame = 0
        for control in self.inputs:
            frame = frame * len(control["texts"]) + control["start"]
        return frame

    def save(self, folder: Path) -> None:
        """Copy the pictures into `folder`."""
        folder.mkdir(parents=True, exist_ok=True)
        for name in set(self.pictures):
            shutil.copyfile(self.folder / name, folder / name)

    def html(self, address: str) -> str:
        """The explorer, for a page from which the saved pictures' folder has this `address`."""
        data = {
            "address": address,
            "texts": [control["texts"] for control in self.inputs],
            "pictures": self.pictures,
            "captions": self.captions,
        }
        compact = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
        return TEMPLATES.get_template("explorer.html").render(
            frames=self, address=address, data=compact.replace("<", "\\u003c")
        )
