"""Reading an answer that picks things: moves, leaves, edges or lettered options."""

import re

from autograde.parsing.typed_text import (
    NO_CONTENT,
    NOTHING,
    SEPARATORS,
    SMALL,
    CannotRead,
    tidied,
)
from autograde.question.model import OPTION_LETTERS, Figure

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_MOVE_FILLER = re.compile(r"\b(the|best|is|move|action|branch|option|child|strategy|no|number)s?\b")


def read_moves(text: str, figure: Figure) -> frozenset[int]:
    shape = figure.shape
    count = len(shape.children[0])
    names = {shape.labels[child].lower(): move for move, child in enumerate(shape.children[0], 1)}
    names |= {word: move for move, word in enumerate(_ORDINALS[:count], 1)}
    names |= {word: move for move, word in enumerate(SMALL[1 : count + 1], 1)}
    names |= {"leftmost": 1, "rightmost": count, "last": count}
    if count <= 3:
        names |= {"left": 1, "right": count}
    if count == 3:
        names |= dict.fromkeys(("middle", "centre", "center", "mid"), 2)
    text = re.sub(r"\b(\d+)[.,]0+\b|\bn1 ?-?>", r"\1", text)
    text = re.sub(r"(left|right|middle|mid|centre|center|most|st|second|rd|th) one\b", r"\1", text)
    text = _MOVE_FILLER.sub(" ", re.sub(r"[()\[\]{}#:=]|(?<=[a-z])\.", " ", text))
    moves = set()
    for word in filter(None, SEPARATORS.split(text)):
        numbered = re.fullmatch(r"(?:move|m|a)?(\d{1,3})(?:st|nd|rd|th)?", word)
        move = int(numbered[1]) if numbered else names.get(word, 0)
        if not 1 <= move <= count:
            raise CannotRead(f"is not one of the moves 1 to {count}")
        moves.add(move)
    if not moves:
        raise CannotRead(f"is not one of the moves 1 to {count}")
    return frozenset(moves)


def read_leaves(text: str, figure: Figure) -> frozenset[int]:
    shape = figure.shape
    if NOTHING.fullmatch(text):
        return frozenset()
    if NO_CONTENT.fullmatch(text):
        raise CannotRead("could mean no answer or no leaves: write none for no leaves")
    text = re.sub(r"[()\[\]{}'\":]|\b(are|is|pruned|only)\b", " ", text)
    text = re.sub(r"\b(?:leaf|leaves|l)[ _-]?(?=\d)|(?<=\d)l(?=\d)", " l", text)
    text = re.sub(r"\b(?:nodes?|n)[ _-]?(?=\d)", " n", text)
    text = re.sub(r"\b(leaf|leaves|nodes?)\b", " ", text)
    text = re.sub(r"\b(l\d{1,6}) *(?:-|\.\.\.?|to|through) *l?(\d)", r"\1-\2", text)
    leaves: set[int] = set()
    nodes: set[int] = set()
    bare: list[str] = []
    for word in filter(None, SEPARATORS.split(text)):
        if span := re.fullmatch(r"l(\d{1,6})(?:-(\d{1,6}))?", word):
            first, last = int(span[1]), int(span[2] or span[1])
            if not 1 <= first <= last <= shape.leaf_count:
                raise CannotRead(
                    f"names {word.upper()}, but the leaves are L1 to L{shape.leaf_count}"
                )
            leaves.update(range(first, last + 1))
        elif re.fullmatch(r"n\d{1,6}", word) and 1 <= int(word[1:]) <= shape.inner:
            nodes.add(int(word[1:]) - 1)
        elif re.fullmatch(r"-?\d{1,9}", word):
            bare.append(str(int(word)))
        else:
            raise CannotRead("is not a list of leaves such as L5 L6, or none")
    leaves.update(leaf - shape.inner + 1 for node in nodes for leaf in shape.under[node])
    if not (leaves or bare):
        raise CannotRead("is not a list of leaves such as L5 L6, or none")
    return frozenset(leaves | _bare_leaves(bare, figure))


def _bare_leaves(numbers: list[str], figure: Figure) -> set[int]:
    """Leaves that are given by plain numbers, if labels and values cannot mean different ones."""
    leaves = figure.leaves
    if numbers == ["0"]:
        raise CannotRead("could mean no leaves or a leaf worth 0: write none, or a label")
    meanings = []
    if all(1 <= int(number) <= len(leaves) for number in numbers):
        meanings.append({int(number) for number in numbers})
    if (given := set(numbers)) <= set(leaves):
        by_value = {leaf for leaf, value in enumerate(leaves, 1) if value in given}
        if len(by_value) != len(numbers):
            raise CannotRead("could be labels or values that repeat: write labels such as L5")
        meanings.append(by_value)
    if not meanings:
        raise CannotRead("is neither labels nor values of leaves: write labels such as L5 L6")
    if meanings[0] != meanings[-1]:
        raise CannotRead("could be leaf labels or leaf values, which differ here: write L5 L6")
    return meanings[0]


def read_edges(text: str, figure: Figure) -> frozenset[int]:
    """The lower node of each edge. One that lies under another in the list adds nothing."""
    shape = figure.shape
    if NOTHING.fullmatch(text):
        return frozenset()
    nodes = {label.lower(): node for node, label in enumerate(shape.labels)}
    text = re.sub(r" ?(?:-+>?|→|\bto\b) ?", "-", re.sub(r"[\[\]{}]|\bedges?\b", " ", text))

    def joined(pair: re.Match[str]) -> str:
        """A parent and its child are one edge. Any other two labels are two."""
        is_edge = shape.parents[nodes.get(pair[2], 0)] == nodes.get(pair[1])
        return f"{pair[1]}{'-' if is_edge else ' '}{pair[2]}"

    text = re.sub(r"(?<=\()([nl]\d+)[, ]+([nl]\d+)(?=\))", joined, text)
    text = re.sub(r"([nl]\d+) ?/ ?([nl]\d+)", joined, text)
    groups = [group.strip() for group in re.split(r"[,;]|\band\b", text) if group.strip()]
    pairs = [re.sub(r"^([nl]\d+) ([nl]\d+)$", joined, group) for group in groups]
    if pairs != groups:
        if len(pairs) == 1 or not all("-" in pair for pair in pairs):
            raise CannotRead(
                "could name an edge by both its ends, or two edges: join an edge's ends with a dash"
            )
        text = " ".join(pairs)
    text = re.sub("[()]", " ", text)
    edges = set()
    for word in filter(None, SEPARATORS.split(text)):
        ends = [nodes.get(end, -1) for end in re.split(r"-|(?<=\d)(?=[nl])", word)]
        is_edge = len(ends) == 1 or (len(ends) == 2 and shape.parents[max(ends)] == min(ends))
        if min(ends) < 0 or not max(ends) or not is_edge:
            raise CannotRead("is not a list of this tree's edges, such as N5 L7, or none")
        edges.add(max(ends))
    if not edges:
        raise CannotRead("is not a list of this tree's edges, such as N5 L7, or none")

    def is_covered(node: int) -> bool:
        return node > 0 and (shape.parents[node] in edges or is_covered(shape.parents[node]))

    return frozenset(node for node in edges if not is_covered(node))


def read_options(text: str, options: tuple[str, ...]) -> frozenset[int]:
    """Options, from 1, by their letters or by the text of one."""
    texts, letters = [tidied(option) for option in options], OPTION_LETTERS[: len(options)].lower()
    for spellings in (texts, [option.removeprefix("move ") for option in texts]):
        if text in spellings:
            return frozenset([spellings.index(text) + 1])
    if text in ("y", "n") and texts == ["yes", "no"]:
        return frozenset(["yn".index(text) + 1])
    if NOTHING.fullmatch(text):
        return frozenset()
    chosen = "".join(SEPARATORS.split(re.sub(r"[()\[\]{}.]|\b(options?|only)\b", " ", text)))
    if not chosen or not set(chosen) <= set(letters) or len(set(chosen)) < len(chosen):
        raise CannotRead(f"is not among the options A to {letters[-1].upper()}: give the letter")
    return frozenset(letters.index(letter) + 1 for letter in chosen)
