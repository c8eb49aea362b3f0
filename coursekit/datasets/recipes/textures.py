"""Rebuild the ResNet-18 features of the textures.

python -m coursekit.datasets.recipes.textures [--weights FOLDER] [--out FILE]
"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np

from coursekit.datasets.textures import FEATURES_FILE, load_textures
from coursekit.features.images import ResNet18
from coursekit.features.resnet import CHANNELS


def build(weights: Path | None = None) -> dict[str, Any]:
    """Each stage's features, and the filters of the first convolution as (64, 7, 7, 3)."""
    images = load_textures().X
    arrays = {}
    for stage in range(len(CHANNELS)):
        phi = ResNet18(stage=stage, weights=weights)
        arrays[f"stage{stage}"] = phi.fit_transform(images)
    arrays["filters"] = np.moveaxis(phi.weights_["conv1.weight"], 1, -1)
    # Three digits are plenty for a lesson, and the file is half the size.
    return {name: array.astype(np.float16) for name, array in arrays.items()}


def main(arguments: list[str] | None = None) -> None:
    """Write the file."""
    parser = argparse.ArgumentParser(description="Rebuild the ResNet-18 features of the textures.")
    parser.add_argument("--weights", type=Path, help="a folder with the model; default: download")
    parser.add_argument("--out", type=Path, default=FEATURES_FILE, help="default: the bundled file")
    options = parser.parse_args(arguments)
    np.savez_compressed(options.out, **build(options.weights))


if __name__ == "__main__":
    main()
