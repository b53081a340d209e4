"""What new papers must know of an exam's earlier variants, without reading every one of them.

They need the fingerprints, so as to repeat none, and the parts, so as to list every column. Each
batch of papers leaves a summary of both in a receipt. Papers that no summary covers, such as those
of an earlier release, are read from the store, and the next summary covers them.
"""

from collections.abc import Sequence

import msgspec

from autograde.exam.store import Store
from autograde.issuing.author import SeenVariants
from autograde.issuing.fingerprints import variant_fingerprint
from autograde.issuing.tallies import Tally, add_parts
from autograde.record import Record


class _QuestionSummary(Record, frozen=True):
    """The fingerprints that no earlier summary has, and the parts of items with new ones."""

    fingerprints: list[bytes]
    parts: dict[str, list[str]]


class _Summary(Record, frozen=True):
    """Together with the earlier summaries, it covers the papers up to `last_paper`."""

    last_paper: int
    questions: list[_QuestionSummary]


class EarlierVariants:
    """The variants that an exam holds. `seen` and `tallies` have an entry for each question.

    The tallies have every part, but count no answers. Add new variants to both, then `save`.
    """

    def __init__(self, store: Store, question_count: int) -> None:
        self._store = store
        self.tallies = [Tally() for _ in range(question_count)]
        self._summarised = [set[bytes]() for _ in range(question_count)]
        last_covered = self._read_summaries()
        self._summarised_parts = [_parts_of(tally) for tally in self.tallies]
        self.seen = [SeenVariants(set(fingerprints)) for fingerprints in self._summarised]
        self._read_papers(range(last_covered + 1, store.paper_count() + 1))

    def save(self) -> None:
        """Summarise what no summary has yet. Call it in the transaction that adds the papers."""
        questions = [
            _QuestionSummary(
                sorted(seen.fingerprints - summarised),
                {item: own for item, own in _parts_of(tally).items() if own != parts.get(item)},
            )
            for seen, summarised, tally, parts in zip(
                self.seen, self._summarised, self.tallies, self._summarised_parts, strict=True
            )
        ]
        summary = _Summary(self._store.paper_count(), questions)
        text = msgspec.json.encode(summary).decode()
        self._store.receipts.add("papers summarised", str(summary.last_paper), text)

    def _read_summaries(self) -> int:
        """Take in the stored summaries, and return the number of the last paper that they cover."""
        last_covered = 0
        for text in self._store.receipts.texts("papers summarised"):
            summary = msgspec.json.decode(text, type=_Summary)
            last_covered = summary.last_paper
            for position, question in enumerate(summary.questions):
                self._summarised[position].update(question.fingerprints)
                for item, parts in question.parts.items():
                    add_parts(self.tallies[position], item, parts)
        return last_covered

    def _read_papers(self, numbers: Sequence[int]) -> None:
        for number in numbers:
            for position, posed in enumerate(self._store.issued(number)):
                self.seen[position].fingerprints.add(variant_fingerprint(posed))
                for item in posed.items:
                    add_parts(self.tallies[position], item.name, item.parts)


def _parts_of(tally: Tally) -> dict[str, list[str]]:
    return {item: list(parts) for item, parts in tally.items()}
