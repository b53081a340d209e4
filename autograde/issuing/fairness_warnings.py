"""What `build` says when a constraint gives most students one answer, or unequal work."""

from collections import Counter
from collections.abc import Iterator

from autograde.authoring.spec import Spec
from autograde.issuing.papers import Author, IssuedBatch, Tally, count_answers, variant_of
from autograde.issuing.variant_maker import VariantMaker
from autograde.question.model import Question
from autograde.words import counted, listed

# A class smaller than this is topped up with trial variants before its answers are compared.
_SAMPLE = 60
_MOST = 0.6
# Among two or three possible answers, one of them has a large share by chance alone.
_MOST_OF_FEW = 0.75


def fairness_warnings(author: Author, batch: IssuedBatch) -> list[str]:
    warnings: list[str] = []
    for position, maker in enumerate(author.makers):
        if maker.fixed:
            warnings += _unplanned_trap(maker.spec, maker.fixed)
            warnings += _no_wrong_option(maker.fixed)
            continue
        pruned = set(batch.seen[position].pruned)
        tally, different = batch.tallies[position], len(batch.seen[position].marks)
        if different < len(batch.papers):
            warnings.append(
                f"{maker.spec.id}: {len(batch.papers):,} papers share "
                f"{counted(different, 'variant')}, since this question has few."
            )
        for trial in range(len(batch.papers), _SAMPLE):
            variant = variant_of(author.sample(position, trial))
            count_answers(tally, variant)
            pruned.add(variant.pruned)
        if different > 1 or len(batch.papers) == 1:
            warnings += _shared_answers(maker, tally, max(len(batch.papers), _SAMPLE))
            warnings += _unequal_work(maker, pruned)
    return warnings


def _unplanned_trap(spec: Spec, question: Question) -> Iterator[str]:
    """A generated tree defeats best-first order only on request, but a given one may anyway."""
    defeats_it = any(guess.mistake == "best-first" for guess in question.key.predictions)
    if defeats_it and "best-first" not in spec.rates:
        yield (
            f"{spec.id}: on this tree, ordering every node's children from best to worst does not "
            'prune the most. If that is meant, set traps = ["best-first"].'
        )


def _no_wrong_option(question: Question) -> Iterator[str]:
    for item in question.posed.items:
        options = item.options
        if options and len(question.key.accepted[item.parts[0]]) == len(options):
            yield f"{question.posed.id}.{item.name}: every option is right. Change the tree."


def _unequal_work(maker: VariantMaker, pruned: set[int]) -> Iterator[str]:
    """`pruned` has each number of leaves that some variant prunes."""
    is_free = maker.generator and maker.generator.request.pruned is None
    if is_free and maker.kind.is_searched and len(pruned) > 1:
        yield (
            f"{maker.spec.id}: trees can prune from {min(pruned)} to {max(pruned)} leaves. "
            "Set pruned to give everyone equal work."
        )


def _shared_answers(maker: VariantMaker, tally: Tally, count: int) -> Iterator[str]:
    def is_common(answers: Counter[str]) -> bool:
        return max(answers.values()) > count * (_MOST if len(answers) > 3 else _MOST_OF_FEW)

    spec, generator = maker.spec, maker.generator
    for item, parts in tally.items():
        if item in parts:
            [(answer, times)] = parts[item].most_common(1)
            if times == count if item == "move" else is_common(parts[item]):
                who = "every student has" if times == count else "most students have"
                yield (
                    f"{spec.id}.{item}: {who} the same answer ({answer[:40]}), so it can be "
                    "copied. Loosen the constraints, or do not ask this part."
                )
    nodes = [node for node, answers in tally.get("nodes", {}).items() if is_common(answers)]
    if nodes and generator:
        yield f"{spec.id}: most students have the same answer at {listed(nodes, most=5)}."
    if generator and "move" in spec.asked and len(generator.slots) == 1:
        [(width, moves)] = generator.slots.items()
        if 1 < len(moves) < width:
            yield f"{spec.id}.move: the best move can only be {listed(moves, 'or')}."
