"""What `build` says when a constraint gives most students one answer, or unequal work."""

from collections import Counter
from collections.abc import Iterator

from autograde.kinds.making import Maker
from autograde.words import counted, listed
from autograde.workflow.issuing import Author, Batch, Tally, count_answers, variant_of

# A class smaller than this is topped up with trial variants before its answers are compared.
_SAMPLE = 60
_MOST = 0.6
# Among two or three possible answers, one of them has a large share by chance alone.
_MOST_OF_FEW = 0.75


def fairness_warnings(author: Author, batch: Batch) -> list[str]:
    warnings = []
    for position, maker in enumerate(author.makers):
        if maker.fixed:
            continue
        tally, different = batch.tallies[position], len(batch.seen[position].marks)
        if different < len(batch.papers):
            warnings.append(
                f"{maker.spec.id}: {len(batch.papers):,} papers share "
                f"{counted(different, 'variant')}, since this question has few."
            )
        for trial in range(len(batch.papers), _SAMPLE):
            count_answers(tally, variant_of(author.sample(position, trial)))
        if different > 1 or len(batch.papers) == 1:
            warnings += _shared_answers(maker, tally, max(len(batch.papers), _SAMPLE))
    return warnings


def _shared_answers(maker: Maker, tally: Tally, count: int) -> Iterator[str]:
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
    if generator and "pruned" in spec.asked and generator.request.pruned is None:
        counts = [answer.count("L") for answer in tally["pruned"]["pruned"]]
        if min(counts) < max(counts):
            yield (
                f"{spec.id}: trees can prune from {min(counts)} to {max(counts)} leaves. "
                "Set pruned to give everyone equal work."
            )
