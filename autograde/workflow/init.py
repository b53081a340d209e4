"""The `init` job: a blueprint to start from."""

from pathlib import Path

from autograde.errors import BlueprintError, quote, suggest
from autograde.files import AnyPath, replacing
from autograde.resources import presets


def copy_preset(preset: str, out: AnyPath) -> None:
    """Copy one of the shipped blueprints to a new file, and its pictures into the same folder.

    Nothing is ever overwritten. A picture that is there already is taken to be the user's own.
    """
    shipped, out = presets(), Path(out)
    if preset not in shipped:
        raise BlueprintError(f"there is no preset {quote(preset)}. {suggest(preset, shipped)}")
    if _is_taken(out):
        raise BlueprintError(f"{out} already exists. Give another name.")
    _copy(shipped[preset], out)
    for picture in shipped[preset].parent.glob(f"{preset}-*.png"):
        if not _is_taken(copy := out.with_name(picture.name)):
            _copy(picture, copy)


def _is_taken(path: Path) -> bool:
    return path.exists() or path.is_symlink()


def _copy(original: Path, copy: Path) -> None:
    with replacing(copy) as draft:
        draft.write_bytes(original.read_bytes())
