"""The data folders that ship with the package."""

from pathlib import Path


def data_folder(name: str) -> Path:
    """Return where `templates` or `question_bank` is.

    It is inside an installed package, and beside the package in a checkout.
    """
    package = Path(__file__).parent
    installed = package / "_data" / name
    return installed if installed.is_dir() else package.parent / name


def presets() -> dict[str, Path]:
    """Return the blueprints that `init` can start from, by name."""
    return {path.stem: path for path in sorted(data_folder("question_bank").glob("presets/*.toml"))}


def banks() -> dict[str, Path]:
    """Return the shipped files of recipes, by name. Each is also a blueprint."""
    return {path.stem: path for path in sorted(data_folder("question_bank").glob("banks/*.toml"))}
