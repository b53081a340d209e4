"""Who on the roster a row from elsewhere could be, and making one student of the two."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, combinations, count

from autograde.course.roster import Member, email_column, email_of
from autograde.exam.records import Paper
from autograde.exam.student_ids import loose
from autograde.issuing.names import Words, is_one_name, name_keys
from autograde.issuing.newcomers import Enrolled
from autograde.tables.roster import MAX_ID_LENGTH, Student

# A name of fewer words, less one of them, fits too many people.
_FEWEST_WORDS_TO_SHORTEN = 3


class Candidates:
    """Students on the roster, to look up the rows of one list in.

    A student whom `rows` has under their exact id is not a candidate for any other row.
    """

    def __init__(self, members: Iterable[Member], rows: Sequence[Student] = ()) -> None:
        self._members = {member.number: member for member in members}
        self._enrolled = Enrolled([as_paper(member) for member in self._members.values()], rows)
        self._by_name: dict[Words, list[int]] = defaultdict(list)
        self._by_shortened: dict[Words, list[int]] = defaultdict(list)
        listed_ids = {row.id for row in rows}
        for number, member in self._members.items():
            if member.id in listed_ids:
                continue
            for words in name_keys(member.name):
                self._by_name[words].append(number)
            for words in _shortened(member.name):
                self._by_shortened[words].append(number)

    def of(self, row: Student) -> list[Member]:
        """List everyone whom a row could be: by an id first, and then by name."""
        found = {member.number: member for member in self.by_id(row) + self.by_name(row)}
        return list(found.values())

    def by_id(self, row: Student) -> list[Member]:
        """List those whom any of a row's ids could mean."""
        return [self._members[paper.number] for paper in self._enrolled.papers_of(row)]

    def by_name(self, row: Student) -> list[Member]:
        """List those who have a row's name, or else that name with one word more or less."""
        keys = name_keys(row.name)
        numbers = _under(self._by_name, keys) or (
            _under(self._by_shortened, keys) | _under(self._by_name, _shortened(row.name))
        )
        return [self._members[number] for number in sorted(numbers)]


def search_keys(row: Student) -> set[str]:
    """Return texts of which a row shares at least one with each of its `Candidates`."""
    names = {" ".join(words) for words in name_keys(row.name) | _shortened(row.name)}
    return names | {loose(text) for text in (row.id, *row.identifiers.values())}


def free_id(wanted: str, is_taken: Callable[[str], bool]) -> str:
    """Return an id, with a number at its end if it is taken."""
    endings = chain([""], (f"-{number}" for number in count(2)))
    ids = (wanted[: MAX_ID_LENGTH - len(ending)] + ending for ending in endings)
    return next(id_ for id_ in ids if not is_taken(id_))


def merged(member: Member, row: Student) -> Member:
    """Return a student with a row's email and ids, by which that row finds them from then on.

    Their own id and name stay, and an empty cell clears nothing. `store_member` stores the result.
    """
    identifiers = dict(member.identifiers)
    for title, text in row.identifiers.items():
        held = loose(identifiers.get(title, ""))
        # What a spreadsheet or another system has for the id must not reach the column that
        # gradebooks match by.
        is_own_id = held == loose(member.id) and title != email_column(row.identifiers)
        if row.id == member.id or not (held == loose(text) or is_own_id):
            identifiers[title] = text
        else:
            _keep_beside(identifiers, title, text)
    if loose(row.id) != loose(member.id):
        _keep_beside(identifiers, "other id", row.id)
    email = email_of(row) or member.email
    return member._replace(name=member.name or row.name, email=email, identifiers=identifiers)


def updated(member: Member, row: Student) -> Member:
    """Return a student `merged` with a row, and with its name.

    A list that knows them by another id does not change how their name is written.
    """
    is_respelled = loose(row.id) != loose(member.id) and is_one_name(member.name, row.name)
    return merged(member, row)._replace(
        name=member.name if is_respelled else row.name or member.name
    )


def as_paper(member: Member) -> Paper:
    """Return a student in the form that `Enrolled` looks people up in."""
    return Paper(member.number, "", member.id, member.name, member.identifiers, is_open=False)


def _keep_beside(identifiers: dict[str, str], title: str, text: str) -> None:
    """Add an id under a free title, unless it is there."""
    if loose(text) not in map(loose, identifiers.values()):
        titles = chain([title], (f"{title} ({number})" for number in count(2)))
        identifiers[next(free for free in titles if free not in identifiers)] = text


def _shortened(name: str) -> set[Words]:
    """Return a name without each of its words in turn, such as a middle name."""
    keys = [words for words in name_keys(name) if len(words) >= _FEWEST_WORDS_TO_SHORTEN]
    return {fewer for words in keys for fewer in combinations(words, len(words) - 1)}


def _under(index: dict[Words, list[int]], keys: Iterable[Words]) -> set[int]:
    return {number for words in keys for number in index.get(words, ())}
