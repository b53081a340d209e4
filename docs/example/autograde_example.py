"""An example of a package that adds a kind of question and an export format to autograde."""

from pathlib import Path
from typing import Annotated

from autograde.extending import (
    Case,
    ChoiceField,
    Description,
    ExportContents,
    Format,
    Kind,
    KindMistake,
    Options,
    PredictionDraft,
    Question,
    RequestError,
    Spec,
    VariantSeed,
    assemble,
    counting,
    labelled,
    one,
)


class Keys(Options, frozen=True, kw_only=True):
    """The kind's own keys in a blueprint."""

    max_depth: Annotated[int, labelled("Greatest depth", "From 3 to 6.")] = 5


def check(spec: Spec) -> None:
    """Refuse a question whose keys the kind cannot serve."""
    if not 3 <= spec.options.max_depth <= 6:
        raise RequestError("max-depth must be from 3 to 6.")


def deal(spec: Spec, seed: VariantSeed) -> Case:
    """Draw one student's numbers."""
    stream = seed.stream("size")
    return Case.of(branching=stream.between(2, 9), depth=stream.between(3, spec.options.max_depth))


def pose(spec: Spec, case: Case) -> Question:
    """Word the question for those numbers, and work out its key."""
    branching, depth = int(case.detail("branching")), int(case.detail("depth"))
    leaves, players = branching**depth, ChoiceField(2, ("MAX", "MIN"))
    product = PredictionDraft(
        "product", {"count": [str(branching * depth)]}, "Each level multiplies the nodes."
    )
    return assemble(
        spec,
        case,
        title="Counting leaves",
        task=f"MAX moves first. Every node has {branching} children, down to depth {depth}.",
        parts={
            "count": counting("How many leaves are there?", leaves, digits=6),
            "last": one("Who makes the last move?", players, "A" if depth % 2 else "B"),
        },
        explanation=f"There are {branching}^{depth} = {leaves} leaves.",
        guesses=[product],
    )


LEAF_COUNT = Kind(
    name="leaf-count",
    ask={"count": 2, "last": 1},
    options=Keys,
    description=Description("Counting leaves", "Count the leaves of a uniform tree."),
    check=check,
    deal=deal,
    pose=pose,
    mistakes={"product": KindMistake("multiplies the branching by the depth")},
)


def write_cards(contents: ExportContents, path: Path) -> None:
    """Write a flash card for each variant, as plain text."""
    lines = [contents.cover.title]
    for group in contents.groups():
        for variant in group.variants:
            lines += ["", f"Card {variant.code}", *variant.texts]
            if variant.picture:
                lines.append(variant.picture.alt)
            for item in variant.question.posed.items:
                lines.append(f"{item.label} Answer: {variant.answer(item)}")
    contents.note("The cards show their answers.")
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")


CARDS = Format(write_cards, ".txt", pictures="question")
