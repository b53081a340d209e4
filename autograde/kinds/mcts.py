"""Monte Carlo tree search: UCB1 scores, selection, backing up given playouts, and the final move.

The case's tree gives only the shape and the names. Its counts and playouts are in the details.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from msgspec import structs

from autograde.authoring.assembly import ItemDraft, PredictionDraft, assemble, bare_figure, one
from autograde.authoring.descriptions import Description
from autograde.authoring.labels import if_moves_tie, move_label
from autograde.authoring.mcts import wording as mcts_wording
from autograde.authoring.mcts.answers import (
    COUNT_ITEMS,
    PARTS,
    Run,
    bare_tree,
    case_of,
    counts_in,
    fixed,
    node_numbers,
)
from autograde.authoring.mcts.keys import Keys, check_keys, search_of
from autograde.authoring.mcts.mistakes import MCTS_MISTAKES, mistaken_searches
from autograde.authoring.mcts.variants import check_given, check_traps, deal, drawn_results
from autograde.authoring.mcts.wording import Names
from autograde.authoring.phrases import Label
from autograde.authoring.spec import Case, Kind, Spec
from autograde.authoring.teaching_notes import with_notes_on
from autograde.fields.base import Field
from autograde.fields.types.choice import ChoiceField
from autograde.fields.types.number import NumberField
from autograde.fields.types.sequence import SequenceField
from autograde.generate.stream import VariantSeed
from autograde.language import say
from autograde.markup.text import join_texts
from autograde.question.model import Explanation, Question, View
from autograde.tree.figure import NO_OVERLAY, Figure, Overlay
from autograde.tree.model import MAX, Tree
from autograde.tree.numbers import exact
from autograde.tree.tallies import Path, Tally, read_tallies

# What a score needs in a box or a bubble grid beside its decimals: two digits, and the point.
_ROOM_BEFORE_DECIMALS = 3
# A node's box holds its tally, in which each of the two numbers may gain a character.
_ROOM_TO_GROW = 2
# A tree that has grown past these might not fit the page, and is left to the notes.
_MOST_GROWN_LEAVES = 10
_MOST_GROWN_DEPTH = 4


def _read(text: str, turns: str | None) -> Case:
    return case_of(read_tallies(text))


def _check(spec: Spec) -> None:
    check_keys(spec, counts_in(spec.source) if isinstance(spec.source, Case) else None)
    check_traps(spec)


def _run_of(spec: Spec, case: Case) -> Run:
    results = tuple(map(exact, case.details["results"]))
    return Run(spec, search_of(spec), case.required_tree.shape, counts_in(case), results)


def _select(spec: Spec, case: Case, seed: VariantSeed) -> Case:
    """Add the playouts to a given tree, and refuse it if it would not make a sound question."""
    case = case_of(counts_in(case), drawn_results(spec.options, seed.stream("playouts")))
    check_given(_run_of(spec, case))
    return case


def _names(right: Run, tree: Tree) -> Names:
    """Return each node's name. One that the search adds is called after its parent, as `L2.1`."""
    names = {path: tree.names[node] for path, node in right.numbers.items()}
    for path, _ in right.after.walk():
        if path not in names:
            names[path] = f"{names[path[:-1]]}.{path[-1] + 1}"
    return names


# The items.


def _row(label: str, field: Field, name: str, captions: list[str], key: list[str]) -> ItemDraft:
    """Return an item with a box under each caption."""
    columns = tuple(f"{caption}-{name}" for caption in captions)
    return ItemDraft(label, field, [(text,) for text in key], columns, captions=tuple(captions))


def _numbered(answers: list[str]) -> list[str]:
    return [str(number) for number in range(1, len(answers) + 1)]


def _score_item(right: Run, name: str) -> ItemDraft:
    keys, answers, field = right.keys, right.answers(name), NumberField(approximate=True)
    if keys.scores_at > 1:
        when = say("Use the counts from just before iteration {number}.", number=keys.scores_at)
    else:
        when = say("Use the counts as drawn.") if mcts_wording.backs_up(right) else ""
    if name == "top-score":
        question = say("What is the highest UCB1 score of a visited child of the root?")
        digits = keys.places + _ROOM_BEFORE_DECIMALS
        label = join_texts(question, when)
        return one(label, field, *answers, essentials=when, digits=digits)
    question = say("What is the UCB1 score of each visited child of the root?")
    ids = [right.shape.ids[right.numbers[(place,)]] for place in right.scored_children]
    row = _row(join_texts(question, when), field, "score", ids, answers)
    return row._replace(essentials=when)


def _count_item(right: Run, name: str) -> ItemDraft:
    answers, letter = right.answers(name), "w" if name == "wins" else "n"
    if right.keys.counted_nodes == "path":
        return _counts_along_the_path(right, name, letter)
    captions = [right.shape.ids[right.numbers[path]] for path in right.counted_paths]
    label = say("After the last backup, what is {letter} at each of these nodes?", letter=letter)
    return _row(label, NumberField(), name, captions, answers)._replace(is_count=True)


def _counts_along_the_path(right: Run, name: str, letter: str) -> ItemDraft:
    """Return a box for the root, and one for each depth that the last path might reach."""
    answers, may_be_short = right.answers(name), len(right.path_lengths) > 1
    question = say(
        "After the last backup, what is {letter} at each node from the root to where that "
        "playout started?",
        letter=letter,
    )
    on_boxes = join_texts(
        say("Include any new node.") if right.keys.expansion != "none" else "",
        say("Put 0 at any depth that the path does not reach.") if may_be_short else "",
    )
    columns = [f"d{depth}" for depth in range(len(answers))]
    # Translators: the caption of a box for a node so many steps below the root.
    below_root = [say("depth {depth}", depth=depth) for depth in range(1, len(answers))]
    row = _row(join_texts(question, on_boxes), NumberField(), name, columns, answers)
    captions = (right.shape.ids[0], *below_root)
    return row._replace(captions=captions, is_count=True, essentials=on_boxes)


def _path_item(right: Run) -> ItemDraft:
    answers, grows = right.answers("path"), right.keys.expansion != "none"
    field = SequenceField(max(right.shape.depths) + 1, "path", grows=grows)
    instruction = say("List the nodes from the root down.")
    if len(answers) == 1:
        question = say("Which path does selection follow in the drawn tree?")
        return one(Label(question, instruction=instruction), field, *answers)
    question = say("Which path does each iteration follow in the drawn tree?")
    return _row(
        Label(question, instruction=instruction), field, "path", _numbered(answers), answers
    )


def _move_item(right: Run, tree: Tree, name: str) -> ItemDraft:
    [moves] = right.answers(name)
    if name == "final-move":
        on_ties = if_moves_tie() if "|" in moves else ""
        label = move_label(tree, say("Which is the final move?"), on_ties)
    elif right.keys.rounds == 1:
        label = move_label(tree, say("Which move does selection take at the root?"))
    else:
        label = move_label(tree, say("Which move does the last iteration take at the root?"))
    return one(label, ChoiceField(len(right.root.children)), *moves.split("|"))


def _item(right: Run, tree: Tree, name: str) -> ItemDraft:
    if name in COUNT_ITEMS:
        return _count_item(right, name)
    if name.endswith("move"):
        return _move_item(right, tree, name)
    return _path_item(right) if name == "path" else _score_item(right, name)


# The figure and the solution.


def _figure(right: Run, tree: Tree, root: Tally) -> Figure:
    """Return the figure of some tallies, under the names of a tree that has their shape."""
    states = tuple(root.at(path).text for path in _paths_of(tree))
    room = max(max(map(len, states)) + _ROOM_TO_GROW, right.keys.places + _ROOM_BEFORE_DECIMALS)
    if right.keys.stores == "single":
        tree = tree.with_players((MAX,) * tree.shape.inner)
    return structs.replace(bare_figure(tree), states=states, has_tallies=True, room=room)


def _paths_of(tree: Tree) -> list[Path]:
    """Return the path to each node, in the order of their numbers."""
    numbers = node_numbers(tree.shape)
    return sorted(numbers, key=numbers.__getitem__)


def _is_in_tree(right: Run, path: Path) -> bool:
    """Whether a node was drawn or has been added. The solver also lists the untried moves."""
    return path in right.numbers or right.keys.expansion == "all" or right.after.at(path).visits > 0


def _as_grown(right: Run, path: Path = ()) -> Tally:
    """Return the tree at the end, from one node down, without the moves that have no node yet."""
    node = right.after.at(path)
    below = [(*path, place) for place in range(len(node.children))]
    children = [_as_grown(right, child) for child in below if _is_in_tree(right, child)]
    return node._replace(children=tuple(children))


def _grown_views(right: Run, tree: Tree, names: Names) -> tuple[View, ...]:
    """Return the whole tree at the end, if several iterations have added nodes to it."""
    if right.keys.rounds == 1 or len(names) == tree.shape.size:
        return ()
    after = _as_grown(right)
    grown = bare_tree(after)
    if grown.shape.leaf_count > _MOST_GROWN_LEAVES or max(grown.shape.depths) > _MOST_GROWN_DEPTH:
        return ()
    in_tree = [names[path] for path, _ in right.after.walk() if _is_in_tree(right, path)]
    name_at = dict(zip((path for path, _ in after.walk()), in_tree, strict=True))
    labels = tuple(name_at[path] for path in _paths_of(grown))
    figure = _figure(right, replace(grown, labels=labels, moves=tree.moves), after)
    return (View(say("The tree after the last backup"), figure, NO_OVERLAY),)


def _overlay(right: Run) -> Overlay:
    """Return the last path, with the counts that changed, or else the scores that chose it."""
    texts, last = [""] * right.shape.size, right.iterations[-1]
    if mcts_wording.backs_up(right):
        for path, node in right.numbers.items():
            if right.after.at(path).visits > right.root.at(path).visits:
                texts[node] = right.after.at(path).text
    else:
        for choice in last.choices:
            for place, score in enumerate(choice.scores):
                texts[right.numbers[(*choice.path, place)]] = fixed(score, right.keys.places)
    return Overlay(values=tuple(texts), best_line=tuple(right.drawn_nodes(last.path)[1:]), cuts=())


def _predictions(right: Run, names: Names) -> Iterator[PredictionDraft]:
    for mistake, searches in mistaken_searches(right.search).items():
        for mistaken in map(right.mistaken, searches):
            why = partial(mcts_wording.first_difference, right, mistaken, names)
            yield PredictionDraft(mistake, right.handed_in(mistaken), why)


def _work(right: Run) -> int:
    """Count the drawn children that selection compares, and the playouts."""
    choices = [choice for iteration in right.iterations for choice in iteration.choices]
    drawn = [choice for choice in choices if (*choice.path, 0) in right.numbers]
    return sum(len(choice.scores) for choice in drawn) + len(right.iterations)


def _pose(spec: Spec, case: Case) -> Question:
    tree, right = case.required_tree, _run_of(spec, case)
    names = _names(right, tree)
    views = _grown_views(right, tree, names)
    solved = Explanation(_overlay(right), notes=(), trace=(), views=views, work=_work(right))
    asks = [replace(a, tolerance=right.tolerances.get(a.name, a.tolerance)) for a in spec.asks]
    return assemble(
        replace(spec, asks=tuple(asks)),
        case,
        title=say("Monte Carlo tree search"),
        task=say("Continue this Monte Carlo tree search."),
        conventions=mcts_wording.conventions(right, names),
        figure=_figure(right, tree, right.root),
        parts={name: _item(right, tree, name) for name in spec.asked},
        explanation=with_notes_on(solved, mcts_wording.teaching_notes(right, names)),
        guesses=_predictions(right, names),
        notation=case.detail("counts"),
    )


KIND = Kind(
    name="mcts",
    algorithm="minimax",
    ask={"scores": 3, "path": 1, "wins": 2, "visits": 1},
    pose=_pose,
    parts=dict.fromkeys(PARTS, ()),
    options=Keys,
    mistakes=MCTS_MISTAKES,
    select=_select,
    read=_read,
    deal=deal,
    check=_check,
    is_searched=False,
    reads_trees=True,
    description=Description(
        "Monte Carlo tree search",
        "Work out UCB1 scores, select a path, and back up a playout.",
        "Other searches and games",
        {
            "scores": "The scores of the moves",
            "top-score": "The highest score",
            "selected-move": "The selected move",
            "path": "The selected path",
            "wins": "The wins afterwards",
            "visits": "The visits afterwards",
            "final-move": "The move that is played",
        },
    ),
)
