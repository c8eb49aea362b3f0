"""Programs that rebuild the bundled files that are derived from pretrained models.

Run one with ``python -m coursekit.datasets.recipes.NAME``. They need the ``pretrained`` extra.
"""
