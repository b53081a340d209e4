"""The `init` job: a blueprint to start from."""

from pathlib import Path

from autograde.errors import BlueprintError, quote, suggest
from autograde.files import AnyPath, replacing
from autograde.resources import presets


def copy_preset(preset: str, out: AnyPath) -> None:
    """Copy one of the shipped blueprints to a new file. Nothing is ever overwritten."""
    shipped, out = presets(), Path(out)
    if preset not in shipped:
        raise BlueprintError(f"there is no preset {quote(preset)}. {suggest(preset, shipped)}")
    if out.exists() or out.is_symlink():
        raise BlueprintError(f"{out} already exists. Give another name.")
    with replacing(out) as draft:
        draft.write_bytes(shipped[preset].read_bytes())
