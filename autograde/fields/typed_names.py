"""Reading an answer that calls nodes and moves by their own names, and writing one that does.

Each name is replaced by its node's id, and the result is read as any answer is. A name hides
whatever else its word could mean, such as `left` or `3`. It never hides what a key or a control
stores: ids, the numbers of moves, and `none`.
"""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple, TypeVar

from autograde.language import say
from autograde.parsing.typed_text import NO_CONTENT, NOTHING, CannotRead, in_plain_signs, tidied
from autograde.parsing.typed_words import in_english, spellings_of
from autograde.tree.figure import Figure

T = TypeVar("T")

_JOINING_WORDS = ("and", "or", "to", "then")
_ONLY_COMMAS = re.compile(r"[\s({\[]*\0(\s*[,;]\s*\0)*[\s.)}\]]*")
_SUBSCRIPTED = re.compile(r"\b[^\W\d_]+_(?:\d+\b|\{\d+\})")
_NUMERAL = re.compile(r"[\d.,/+-]+")


class _Names(NamedTuple):
    """The names that an answer may use, by their folded spelling, and patterns that find them.

    Where one name starts with another, the patterns differ in which of the two they take.
    """

    ids: dict[str, set[str]]
    as_printed: frozenset[str]
    longest: re.Pattern[str]
    shortest: re.Pattern[str]


def has_names(figure: Figure | None) -> bool:
    """Whether the instructor has named the nodes or the moves of this figure."""
    return figure is not None and bool(figure.labels or figure.moves)


def example_of(ids: str, figure: Figure) -> str:
    """Return some ids as an example of an answer. With names, each is that of an actual node."""
    if not figure.labels:
        return ids
    shape, words = figure.shape, []
    for word in ids.split():
        last = shape.ids[-1] if word.startswith("L") else shape.ids[shape.inner - 1]
        words.append(word if word in shape.ids else last)
    return by_names(" ".join(dict.fromkeys(words)), figure)


def by_names(text: str, figure: Figure) -> str:
    """Return a list of ids as one of names, with commas if spaces would not tell them apart."""
    names = [figure.name_of(word) for word in text.split()]
    joining = _joining_words() if figure.labels else set()
    needs_commas = "→" not in names and any(
        " " in name or name in joining for name in figure.labels
    )
    return ", ".join(names) if needs_commas else " ".join(names)


def read_with_names(
    text: str, figure: Figure, read: Callable[[str], T], *, is_move: bool = False
) -> T:
    """Return what `read` makes of a text that is not blank, once it is tidied and in ids.

    Raise `CannotRead` if the names in it can be taken in two ways that give different answers.
    """
    if not has_names(figure):
        return read(tidied(text))
    answers, failures = [], []
    for reading in dict.fromkeys(_readings(text, figure, is_move=is_move)):
        try:
            answers.append(read(tidied(reading)))
        except CannotRead as failure:
            failures.append(failure)
    if not answers:
        raise failures[0]
    if any(answer != answers[0] for answer in answers):
        raise CannotRead(say("has names that can be read in two ways: put commas between them"))
    return answers[0]


def in_ids(text: str, figure: Figure, *, before: str = "") -> str:
    """Return a text with an id for each name, or for each that the pattern `before` follows."""
    if not has_names(figure):
        return text
    names = _names(figure.shape.ids, figure.labels, _named_moves(figure), is_move=False)
    text, follows = in_plain_signs(text), re.compile(before)

    def replaced(found: re.Match[str]) -> str:
        return _id_of(found, names) if follows.match(text, found.end()) else found[0]

    return names.longest.sub(replaced, text)


def names_or_values(text: str, figure: Figure) -> str:
    """Return the second reading of a list of names that are numbers, if it could be of values."""
    words = set(re.findall(r"[^\s,;(){}\[\]]+", text))
    if words and words <= set(figure.labels) & set(figure.leaves):
        return say("could be the names of leaves, or their values")
    return ""


def _readings(text: str, figure: Figure, *, is_move: bool) -> Iterator[str]:
    """Yield the text with ids for names, in each way in which that can be done."""
    ids, moves = figure.shape.ids, _named_moves(figure)
    words = text.split()
    # A move may be called L1, as the first of the left ones.
    stored = {ids[child] for _, child in moves} if is_move else set(ids)
    if set(words) <= stored or (words == ["none"] and not is_move):
        yield text
        return
    names = _names(ids, figure.labels, moves, is_move=is_move)
    plain = _without_subscripts(in_plain_signs(text), names)
    with_ids = names.longest.sub(lambda found: _id_of(found, names), plain)
    if _ONLY_COMMAS.fullmatch(names.longest.sub("\0", plain)):
        yield with_ids
        return
    # Neither "n/a" nor "no leaves" is about nodes called N, A or No.
    tidy = in_english(tidied(text), ("none",))
    if NO_CONTENT.fullmatch(tidy) or NOTHING.fullmatch(tidy):
        yield text
        return
    yield with_ids
    yield names.shortest.sub(lambda found: _id_of(found, names), plain)
    joining = _joining_words()

    def unless_it_joins(found: re.Match[str]) -> str:
        """In `X y Z` the `y` may be a word, but as a capital that is printed so, it is a name."""
        is_inside = found.start() > 0 and found.end() < len(plain)
        is_plainly_a_name = found[0] in names.as_printed and not found[0].islower()
        joins = is_inside and found[0].lower() in joining and not is_plainly_a_name
        return found[0] if joins else _id_of(found, names)

    yield names.longest.sub(unless_it_joins, plain)


def _without_subscripts(text: str, names: _Names) -> str:
    """Return a text with `a1` for `a_1` or `a_{1}`, where only the first of those is a name."""

    def as_named(found: re.Match[str]) -> str:
        joined = re.sub("[_{}]", "", found[0])
        is_meant = joined.casefold() in names.ids and found[0].casefold() not in names.ids
        return joined if is_meant else found[0]

    return _SUBSCRIPTED.sub(as_named, text)


def _joining_words() -> set[str]:
    return {*_JOINING_WORDS, "through", *spellings_of(_JOINING_WORDS)}


def _named_moves(figure: Figure) -> tuple[tuple[str, int], ...]:
    """Return the name of each move, if it has one, with the node that it leads to."""
    children = figure.children[0]
    return tuple(zip(figure.moves or [""] * len(children), children, strict=True))


def _id_of(found: re.Match[str], names: _Names) -> str:
    ids = names.ids.get(found[0].casefold(), {found[0]})
    if len(ids) > 1:
        raise CannotRead(say("has the name {name}, which looks like another", name=found[0]))
    [node_id] = ids
    # A name that ends in a sign may touch the next one.
    return node_id if found[0][0].isalnum() and found[0][-1].isalnum() else f" {node_id} "


@lru_cache(maxsize=64)
def _names(
    ids: tuple[str, ...],
    labels: tuple[str, ...],
    moves: tuple[tuple[str, int], ...],
    *,
    is_move: bool,
) -> _Names:
    """Return the names for a move, or else for nodes. A move stands for the node it reaches."""
    of_nodes = [(name, node) for node, name in enumerate(labels)]
    if is_move:
        numbers = {str(number) for number in range(1, len(moves) + 1)}
        nearby = {0, *(child for _, child in moves)}
        of_nodes = [(name, node) for name, node in of_nodes if node in nearby]
        ranked = [list(moves), [(name, node) for name, node in of_nodes if name not in numbers]]
    else:
        ranked = [of_nodes, [(name, node) for name, node in moves if not _NUMERAL.fullmatch(name)]]
    found: dict[str, set[str]] = {}
    printed = set()
    for named in ranked:
        taken = set(found)
        for name, node in named:
            spelling = in_plain_signs(name)
            if spelling and spelling.casefold() not in taken:
                found.setdefault(spelling.casefold(), set()).add(ids[node])
                printed.add(spelling)
    shortest_first = sorted(printed | found.keys(), key=lambda name: (len(name), name))
    return _Names(found, frozenset(printed), _any_of(shortest_first[::-1]), _any_of(shortest_first))


def _any_of(names: list[str]) -> re.Pattern[str]:
    """Return a pattern for these names, but not as part of a word, a decimal or a LaTeX command."""
    patterns = []
    for name in names:
        start = r"(?<![\w\\])" if name[0].isalnum() else ""
        end = r"(?!\w)" if name[-1].isalnum() else ""
        if name.isdecimal():
            start, end = rf"{start}(?<!\d\.)", rf"{end}(?!\.\d)"
        patterns.append(start + re.escape(name) + end)
    return re.compile("|".join(patterns) or "(?!)", re.IGNORECASE)
