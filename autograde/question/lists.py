"""Reading an answer whose order matters: a window, labels in sequence, or a value for each leaf."""

import re

from autograde.parsing.typed_text import INFINITY, SKIPPED, CannotRead, typed_number
from autograde.question.model import Figure, ListField, SequenceField, ValuesField
from autograde.tree.numbers import plain


def read_list(text: str, field: ListField, figure: Figure) -> str:
    """The answer in its plainest spelling."""
    if isinstance(field, SequenceField):
        return " ".join(_sequence(text, field, figure))
    if isinstance(field, ValuesField):
        return ", ".join(_values(text, field.count))
    return "pruned" if SKIPPED.fullmatch(text) or re.fullmatch("n/?a", text) else _window(text)


def _entries(text: str, count: int) -> list[str]:
    """The text split into `count` entries by the first separator that gives so many, if any."""
    text = re.sub(r"(?<![\w.])([+-]) ", r"\1", re.sub(r"[()\[\]{}<>]", " ", text))
    text = " ".join(text.split()).strip(" ,;")
    for separator in (r" ?; ?", r" ?, ?", r" ?, ", r" ", r"[ ,;]+"):
        if len(entries := re.split(separator, text)) == count:
            return entries
    return []


def _window(text: str) -> str:
    name = r"(?:α|β|\balpha|\bbeta|\ba|\bb) ?[=:] ?"
    names = ["b" if found[0] in "bβ" else "a" for found in re.findall(name, text)]
    ends = _entries(re.sub(name, "", text), 2)
    if not ends or sorted(names) not in ([], ["a", "b"]):
        raise CannotRead("is not α then β, such as (-inf, 3), or X")
    alpha, beta = (
        "-inf"
        if re.fullmatch(f"-{INFINITY}", end)
        else "inf"
        if re.fullmatch(rf"\+?{INFINITY}", end)
        else plain(typed_number(end))
        for end in (ends[::-1] if names == ["b", "a"] else ends)
    )
    return f"({alpha}, {beta})"


def _values(text: str, count: int) -> list[str]:
    label = r"\bl(\d{1,6}) ?[=:] ?"
    places = [int(place) for place in re.findall(label, text)] or range(1, count + 1)
    entries = _entries(re.sub(label, "", text), count)
    if not entries or sorted(places) != list(range(1, count + 1)):
        raise CannotRead(f"is not {count} numbers, one for each leaf from the left")
    return [plain(typed_number(entry)) for _, entry in sorted(zip(places, entries, strict=True))]


def _sequence(text: str, field: SequenceField, figure: Figure) -> list[str]:
    shape, is_path = figure.shape, field.of == "path"
    example = "N1 N3 L5" if is_path else "L1 L2 L4"
    is_tree = text.count("[") > 1
    text = re.sub(
        r"\b([nl]) (?=\d)", r"\1", re.sub(r"[()\[\]{}]|(?<!-)-*>|→|\bthen\b|\band\b", " ", text)
    )
    if is_path or re.fullmatch(r"l\d+( ?- ?l\d+){2,}", text.strip()):
        text = text.replace("-", " ")
    elif re.search(r"l\d+ ?-", text):
        raise CannotRead(
            f"has a dash, which could mean a run of leaves: list each, as in {example}"
        )
    words = [word.upper() for word in re.split(r"[ ,;]+|(?<=\d)(?=[nl])", text) if word]
    if words and not is_path and not any(word[0] in "LN" for word in words):
        words = _unlabelled(words, figure, is_tree)
    if not words or not set(words) <= set(shape.labels[0 if is_path else shape.inner :]):
        raise CannotRead(f"is not a list of this tree's labels, such as {example}")
    if field.of == "all-leaves" and sorted(words) != sorted(shape.labels[shape.inner :]):
        raise CannotRead(f"does not give each of the {shape.leaf_count} leaves once")
    return ["N1", *words] if is_path and words[0] != "N1" else words


def _unlabelled(words: list[str], figure: Figure, is_tree: bool) -> list[str]:
    """Leaves that are given by plain numbers, if labels and values cannot mean different ones."""
    leaves, numbers = figure.leaves, [plain(typed_number(word)) for word in words]
    meanings = []
    if not is_tree and all(n.isdigit() and 1 <= int(n) <= len(leaves) for n in numbers):
        meanings.append([f"L{number}" for number in numbers])
    if set(numbers) <= set(leaves):
        if any(leaves.count(number) > 1 for number in set(numbers)):
            raise CannotRead("has values that several leaves share: write labels such as L5")
        labels = {value: f"L{leaf}" for leaf, value in enumerate(leaves, 1)}
        meanings.append([labels[number] for number in numbers])
    if meanings and meanings[0] != meanings[-1]:
        raise CannotRead("could be leaf labels or leaf values, which differ here: write L5 L6")
    return meanings[0] if meanings else []
