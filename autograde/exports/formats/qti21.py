"""A QTI 2.1 package: an item for each variant, and a test that draws one for each question."""

from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from autograde.exports.contents import ExportContents
from autograde.exports.export_format import Format
from autograde.exports.gaps import Abilities
from autograde.exports.output_files import AddToZip, zipped
from autograde.exports.pictures import stand_in_picture
from autograde.exports.variants import Variant
from autograde.grading.scoring import GATE_PENALTY

# Where a variant with no figure is said to have its picture. See `stand_in_picture`.
_NO_IMAGE = "images/blank.png"


class _Names(NamedTuple):
    """A variant's identifier in the package, and the path of its picture."""

    item: str
    image: str


def _write(contents: ExportContents, path: Path) -> None:
    fill = contents.templates.fill
    with zipped(path) as add:
        groups = [
            (group, [_add_item(contents, variant, add) for variant in group.variants])
            for group in contents.groups()
        ]
        add("test.xml", fill("qti21/test.xml", bank=contents, groups=groups))
        manifest = fill("qti21/manifest.xml", bank=contents, groups=groups, no_image=_NO_IMAGE)
        add("imsmanifest.xml", manifest)
        if _NO_IMAGE in manifest:
            add(_NO_IMAGE, stand_in_picture().data)


def _add_item(contents: ExportContents, variant: Variant, add: AddToZip) -> _Names:
    item = f"item-{variant.name}"
    image = f"images/{variant.picture.name}" if variant.picture else _NO_IMAGE
    text = contents.templates.fill(
        "qti21/item.xml",
        v=variant,
        item=item,
        stem=Markup(contents.stem(variant, image)),
        solution=Markup(contents.solution(variant)),
        tasks=contents.tasks(variant, Abilities(), has_penalties=True),
        penalty=GATE_PENALTY,
    )
    add(f"{item}.xml", text)
    if variant.picture:
        add(image, variant.picture.data)
    return _Names(item, image)


FORMAT = Format(_write, ".zip", pictures="question")
