"""What a build needs besides coursekit. This file can be imported without any of it."""

from importlib.metadata import PackageNotFoundError, version

from coursekit.files.errors import UserError

PACKAGES = ["sphinx", "myst-nb", "furo", "sphinx-revealjs", "sphinx-mathjax-offline"]


def refuse_without_packages(*, python: bool) -> None:
    """With `python`, pip is needed too, to fetch the browser's NumPy."""
    if missing := [name for name in PACKAGES + ["pip"] * python if not _is_installed(name)]:
        raise UserError(
            "The book needs more packages. Install coursekit with its site extra, or run: "
            f"pip install {' '.join(missing)}"
        )


def _is_installed(name: str) -> bool:
    try:
        return bool(version(name))
    except PackageNotFoundError:
        return False
