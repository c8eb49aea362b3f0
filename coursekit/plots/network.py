"""A look inside the pretrained network."""

import numpy as np
from matplotlib.axes import Axes

from coursekit.datasets.textures import first_filters


def resnet_filters(ax: Axes) -> None:
    """Draw the 64 filters of ResNet-18's first convolution, each 7 × 7 and in colour.

    A weight of 0 is mid-grey, and each filter is scaled by its own largest weight.
    """
    filters = first_filters()
    largest = abs(filters).max(axis=(1, 2, 3), keepdims=True)
    tiles = 0.5 + 0.5 * filters / np.where(largest > 0, largest, 1)
    tiles = np.pad(tiles, [(0, 0), (0, 1), (0, 1), (0, 0)], constant_values=1)
    ax.imshow(
        np.vstack([np.hstack(list(row)) for row in np.split(tiles, 4)]), interpolation="nearest"
    )
    ax.set_axis_off()
