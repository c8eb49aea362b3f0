"""The forward pass of ResNet-18 (He, Zhang, Ren and Sun 2016), in NumPy.

A batch x has shape (images, height, width, channels). W maps PyTorch's names to the weights.
"""

from collections.abc import Iterator, Mapping
from typing import TypeAlias

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Batch: TypeAlias = NDArray[np.float32]
Weights: TypeAlias = Mapping[str, NDArray[np.float32]]

CHANNELS = (64, 64, 128, 256, 512)  # after the stem (stage 0), and after stages 1 to 4
# The network was trained on red, green and blue standardised with these values from ImageNet.
MEAN = np.array([0.485, 0.456, 0.406], dtype=np.float32)
DEVIATION = np.array([0.229, 0.224, 0.225], dtype=np.float32)
EPSILON = 1e-5  # what batch normalisation added to each variance in training
STATISTICS = ("weight", "bias", "running_mean", "running_var")


def stages(x: Batch, W: Weights) -> Iterator[Batch]:
    """The output of stages 0 to 4 in turn, for pixels x from 0 to 1. Stop reading to stop early."""
    x = relu(normalise(convolve((x - MEAN) / DEVIATION, W["conv1.weight"], 2), W, "bn1"))
    x = windows(x, 3, 2).max(axis=(3, 4))  # x ≥ 0, so the border of zeros changes no maximum
    yield x
    for stage in (1, 2, 3, 4):
        x = residual_block(x, W, f"layer{stage}.0", stride=1 if stage == 1 else 2)
        x = residual_block(x, W, f"layer{stage}.1", stride=1)
        yield x


def residual_block(x: Batch, W: Weights, name: str, stride: int) -> Batch:
    """relu(x + a correction made by two convolutions)."""
    h = relu(normalise(convolve(x, W[f"{name}.conv1.weight"], stride), W, f"{name}.bn1"))
    h = normalise(convolve(h, W[f"{name}.conv2.weight"], 1), W, f"{name}.bn2")
    if stride > 1:  # h is smaller and has more channels, so x must be brought to its shape
        x = convolve(x, W[f"{name}.downsample.0.weight"], stride)
        x = normalise(x, W, f"{name}.downsample.1")
    return relu(x + h)


def convolve(x: Batch, filters: Batch, stride: int) -> Batch:
    """The inner product of each window of x with each filter. Filters are (out, in, k, k)."""
    return np.tensordot(windows(x, filters.shape[-1], stride), filters, axes=([3, 4, 5], [2, 3, 1]))


def windows(x: Batch, k: int, stride: int) -> Batch:
    """The k × k window around every `stride`-th pixel: (images, height, width, k, k, channels)."""
    border = (k // 2, k // 2)
    padded = np.pad(x, [(0, 0), border, border, (0, 0)])
    return np.moveaxis(
        sliding_window_view(padded, (k, k), axis=(1, 2))[:, ::stride, ::stride], 3, 5
    )


def normalise(x: Batch, W: Weights, name: str) -> Batch:
    """Standardise each channel with its statistics from training, then scale and shift it."""
    scale, shift, mean, variance = (W[f"{name}.{statistic}"] for statistic in STATISTICS)
    return (x - mean) * (scale / np.sqrt(variance + EPSILON)) + shift


def relu(x: Batch) -> Batch:
    """max(x, 0)."""
    return np.maximum(x, 0)


def weight_shapes(last_stage: int) -> dict[str, tuple[int, ...]]:
    """The name and shape of every weight that stages 0 to `last_stage` read."""
    layers = [("conv1", "bn1", (64, 3, 7, 7))]
    for stage in range(1, last_stage + 1):
        before, after, name = CHANNELS[stage - 1], CHANNELS[stage], f"layer{stage}"
        for block, k in [(0, 1), (0, 2), (1, 1), (1, 2)]:
            shape = (after, before if (block, k) == (0, 1) else after, 3, 3)
            layers.append((f"{name}.{block}.conv{k}", f"{name}.{block}.bn{k}", shape))
        if stage > 1:
            shortcut = f"{name}.0.downsample"
            layers.append((f"{shortcut}.0", f"{shortcut}.1", (after, before, 1, 1)))
    shapes: dict[str, tuple[int, ...]] = {}
    for convolution, normalisation, shape in layers:
        shapes[f"{convolution}.weight"] = shape
        shapes |= {f"{normalisation}.{statistic}": shape[:1] for statistic in STATISTICS}
    return shapes
