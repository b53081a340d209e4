"""A QTI 2.1 package: an item for each tree, and a test that draws one for each question."""

from pathlib import Path

from markupsafe import Markup

from autograde.exports.contents import ExportContents, Format, zipped
from autograde.exports.gaps import Abilities
from autograde.grading.scoring import GATE_PENALTY


def _write(bank: ExportContents, path: Path) -> None:
    fill, groups = bank.templates.fill, []
    with zipped(path) as add:
        for group in bank.groups():
            names = []
            for variant in group.variants:
                assert variant.picture
                names.append((f"item-{variant.name}", f"images/{variant.picture.name}"))
                item, image = names[-1]
                text = fill(
                    "qti21/item.xml",
                    v=variant,
                    item=item,
                    stem=Markup(bank.stem(variant, image)),
                    solution=Markup(bank.solution(variant)),
                    tasks=bank.tasks(variant, Abilities(), has_penalties=True),
                    penalty=GATE_PENALTY,
                )
                add(f"{item}.xml", text)
                add(image, variant.picture.data)
            groups.append((group, names))
        add("test.xml", fill("qti21/test.xml", bank=bank, groups=groups))
        add("imsmanifest.xml", fill("qti21/manifest.xml", bank=bank, groups=groups))


FORMAT = Format(_write, ".zip", "question")
