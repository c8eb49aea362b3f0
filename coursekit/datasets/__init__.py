"""The bundled data sets, toy generators, and a reader for your own tables."""

from coursekit.datasets.bundled import (
    load_breast_cancer,
    load_car,
    load_digits,
    load_height_weight,
    load_iris,
    load_letter,
    load_penguins,
    load_sms_spam,
    load_splice,
    load_wine,
)
from coursekit.datasets.dataset import Dataset
from coursekit.datasets.molecules import load_molecules
from coursekit.datasets.table import load_table
from coursekit.datasets.textures import load_texture_features, load_textures
from coursekit.datasets.toys import make_blobs, make_moons, make_rings, make_separable, make_xor

__all__ = [
    "Dataset",
    "load_breast_cancer",
    "load_car",
    "load_digits",
    "load_height_weight",
    "load_iris",
    "load_letter",
    "load_molecules",
    "load_penguins",
    "load_sms_spam",
    "load_splice",
    "load_table",
    "load_texture_features",
    "load_textures",
    "load_wine",
    "make_blobs",
    "make_moons",
    "make_rings",
    "make_separable",
    "make_xor",
]
