"""A made-up class, for the demo and the benchmarks. Its rates are invented, not observed."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from autograde.display.spreadsheets import WHO, key_cells
from autograde.exam.store import open_store
from autograde.fields.answers import Amount, Answer, Unreadable, stored_amount
from autograde.fields.closeness import numbers_in
from autograde.fields.typed_answers import read_answer
from autograde.generate.stream import Stream
from autograde.grading.follow_through import backed_up, source_values
from autograde.question.model import Item, Key, Posed
from autograde.tables.csv_output import write_csv


def simulate_class(folder: Path, out: Path, seed: str, copiers: int = 0) -> None:
    """Write an answers table for every paper. The last `copiers` copy the first ones' keys."""
    with open_store(folder) as store:
        papers, columns = store.papers(), store.columns()

        def rows() -> Iterator[list[str]]:
            yield [*WHO, *columns]
            for paper in papers:
                stream, from_end = Stream(seed, paper.student), len(papers) - paper.number
                skill = 0.15 + 0.85 * stream.fraction() ** 0.7
                cells: dict[str, str] = {}
                for posed, key in store.keys(from_end + 1 if from_end < copiers else paper.number):
                    cells |= key_cells(posed, key)
                    if from_end >= copiers and stream.fraction() > skill:
                        errors = _errors(posed, key, stream)
                        cells |= {f"{posed.id}.{part}": text for part, text in errors.items()}
                yield [paper.student, paper.name, paper.code, *(cells.get(c, "") for c in columns)]

        write_csv(out, rows())


def _errors(posed: Posed, key: Key, stream: Stream) -> dict[str, str]:
    """A named mistake, one slip that is carried upwards, wild guesses, or nothing at all."""
    items, way = {part: item for item in posed.items for part in item.parts}, stream.fraction()
    if way < 0.55 and key.predictions:
        # Squaring favours the mistakes at the head of the list, so that some are common.
        chosen = key.predictions[int(stream.fraction() ** 2 * len(key.predictions))]
        return {
            p: text.split("|")[0] for p, text in zip(items, chosen.answers, strict=True) if text
        }
    if way > 0.94:
        return dict.fromkeys(items, "")
    slipped = list(items) if way > 0.85 else [stream.choice(list(items))]
    answers = {part: _slip(items[part], posed, key.accepted[part][0], stream) for part in slipped}
    for part in key.steps or items:
        if part not in slipped and (backup := key.backups.get(part)):
            values = source_values(backup, key, answers)
            results = backed_up(backup, values)
            if results and items[part].picks_one:
                answers[part] = frozenset([values.index(results[0]) + 1])
            elif results and answers.keys() & backup.sources:
                answers[part] = Amount(results[0])
    return {part: items[part].field.spelling(answer) for part, answer in answers.items()}


def _slip(item: Item, posed: Posed, right: str, stream: Stream) -> Answer:
    field, answer = item.field, item.field.read_stored(right)
    pick, figure = field.pick, posed.figure
    if pick and not pick.many:
        return frozenset([stream.between(1, pick.count)])
    if pick and not pick.is_nested and isinstance(answer, frozenset):
        return answer ^ {stream.between(1, pick.count)}
    if isinstance(answer, Amount) and figure and all(figure.leaves):
        leaf = stored_amount(stream.choice(figure.leaves))
        # A paranoid search keeps only the first payoff of each leaf.
        return Amount(numbers_in(leaf.value or 0)[0]) if field.is_one_number else leaf
    text = stream.choice([*islice(field.near_misses(right, item.setting(figure)), 8)] or [right])
    slip = read_answer(text, field, posed.figure)
    return answer if slip is None or isinstance(slip, Unreadable) else slip
