from collections import Counter

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from coursekit.datasets import load_molecules, load_texture_features, load_textures
from coursekit.datasets.recipes import textures as recipe
from coursekit.datasets.textures import FEATURES_FILE


@pytest.mark.parametrize("loader", [load_molecules, load_texture_features, load_textures])
def test_the_description_gives_credit_and_licence(loader):
    description = loader().description
    assert all(word in description for word in ("Credit:", "Licence", "Changes:"))
    assert ">>>" not in description


def test_each_band_of_the_textures_holds_every_class():
    data = load_textures()
    assert data.X.dtype == np.uint8
    assert list(Counter(zip(data.y, data.groups, strict=True)).values()) == [20] * 15


@pytest.mark.parametrize(("stage", "width"), list(enumerate([64, 64, 128, 256, 512])))
def test_stored_features_classify_a_band_that_was_held_out(stage, width):
    data = load_texture_features(stage=stage)
    assert data.X.shape == (300, width) == (len(data.y), len(data.feature_names))
    train = data.groups < 4
    model = LogisticRegression(max_iter=1000).fit(data.X[train], data.y[train])
    assert model.score(data.X[~train], data.y[~train]) > 0.9


@pytest.mark.parametrize("stage", [5, -1, 2.0, "last"])
def test_an_unknown_stage_is_named(stage):
    with pytest.raises(ValueError, match="stage="):
        load_texture_features(stage=stage)


@pytest.mark.pretrained
def test_the_recipe_rebuilds_the_bundled_file_from_the_real_model(tmp_path):
    recipe.main(["--out", str(tmp_path / "rebuilt.npz")])
    with np.load(tmp_path / "rebuilt.npz") as rebuilt, np.load(FEATURES_FILE) as bundled:
        assert list(rebuilt) == list(bundled)
        for name in bundled:  # within one step of float16
            np.testing.assert_allclose(bundled[name], rebuilt[name], rtol=2e-3, atol=2e-4)


def test_molecules():
    data = load_molecules()
    label = {graph.name: label for graph, label in zip(data.X, data.y, strict=True)}
    assert (label["ethanol"], label["hexane"]) == ("strong", "weak")
    assert Counter(data.y.tolist()) == {"strong": 321, "weak": 321}
    assert sum(not graph.edges for graph in data.X) == 3
    assert len(data.select(classes=["weak"]).X) == 321
    assert len(data.drop_missing().drop_duplicates().X) == len(set(data.X))
