"""Read images in any of their usual forms, or say what is wrong with them."""

from collections.abc import Iterable
from os import PathLike
from typing import Any

import numpy as np

from coursekit.features.resnet import Batch

MAX_SIDE = 2000  # an image of this side needs about 1 GB on its way through the network


def as_images(X: Any) -> list[Any]:
    """X as a list of at least one image, none of them read yet."""
    if isinstance(X, str | bytes) or not isinstance(X, Iterable) or iter(X) is X:
        raise ValueError(
            f"X is a {type(X).__name__}, but a list of images is needed. For one, use [image]."
        )
    shape: tuple[int, ...] = getattr(X, "shape", ())
    if len(shape) == 2 or (len(shape) == 3 and shape[2] in (3, 4)):
        raise ValueError(
            f"X has shape {shape}, which looks like a table or a single image, but a list of "
            "images is needed. Use [X] for one image, X.reshape(-1, height, width) for flattened "
            "ones, or list(X) for grey images that really are so narrow."
        )
    if not (images := list(X)):
        raise ValueError("X has no rows. At least one image is needed.")
    return images


def as_pixels(image: Any, name: str, size: int | None = None) -> Batch:
    """One image as float32 from 0 to 1, of shape (height, width, 3)."""
    from PIL import Image

    if isinstance(image, str | PathLike | Image.Image):
        image = _decode(image, name)
    pixels = _unit_range(np.asarray(image), name)
    pixels = pixels[..., None] if pixels.ndim == 2 else pixels
    if pixels.ndim != 3 or pixels.shape[2] not in (1, 3, 4):
        raise ValueError(
            f"{name} has shape {np.shape(image)}, but (height, width) or (height, width, 3) is "
            "needed. If the colours come first, use np.moveaxis(image, 0, -1)."
        )
    pixels = pixels[..., :3]  # a fourth channel is transparency
    if size is not None:
        planes = [Image.fromarray(plane) for plane in np.moveaxis(pixels, 2, 0)]
        resized = [np.asarray(plane.resize((size, size))) for plane in planes]
        pixels = np.stack(resized, axis=2).clip(0, 1)
    height, width = pixels.shape[:2]
    if height * width > MAX_SIDE**2:
        raise ValueError(
            f"{name} has {height} × {width} pixels, above the limit of {MAX_SIDE} × {MAX_SIDE}. "
            "Let the map shrink it: ResNet18(size=224)."
        )
    return np.broadcast_to(pixels, (height, width, 3))


def _decode(image: Any, name: str) -> np.ndarray:
    """The pixels of a file or a Pillow image, turned upright if the camera says so."""
    from PIL import Image, ImageOps

    if isinstance(image, Image.Image):
        upright = ImageOps.exif_transpose(image) or image
        if upright.mode.startswith("I;16"):  # convert would cut 16-bit grey off at 255
            return np.asarray(upright) / np.iinfo(np.uint16).max
        return np.asarray(upright if upright.mode in ("F", "I") else upright.convert("RGB"))
    try:
        with Image.open(image) as opened:
            return _decode(opened, name)
    except (OSError, Image.DecompressionBombError) as error:
        raise ValueError(f"{name}, {str(image)!r}, cannot be read as an image: {error}") from None


def _unit_range(pixels: np.ndarray, name: str) -> Batch:
    if pixels.dtype.kind not in "biuf" or pixels.size == 0:
        raise ValueError(f"{name} holds no pixels. An array of numbers or a file name is needed.")
    white = 255 if pixels.dtype.kind in "iu" else 1
    if not 0 <= pixels.min() <= pixels.max() <= white:  # NaN fails this too
        raise ValueError(
            f"{name} has {pixels.dtype} values from {pixels.min():g} to {pixels.max():g}, but "
            "whole numbers from 0 to 255 or floats from 0 to 1 are needed. Fill any gaps, and "
            "divide by the value of white."
        )
    return pixels.astype(np.float32) / np.float32(white)
