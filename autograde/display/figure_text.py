"""A figure in words, for screen readers and terminals. It says only what the picture shows."""

from autograde.fields.answers import NEVER_REACHED
from autograde.tree.figure import Figure, Overlay
from autograde.tree.model import CHANCE, player_name
from autograde.words import listed

_ROOT = 0


def describe(figure: Figure | None) -> list[str]:
    """Return a sentence for each inner node, level by level. No figure has no sentences."""
    if figure is None:
        return []
    names = _spoken_names(figure)
    return [_inner_node(figure, names, node) for node in range(figure.shape.inner)]


def describe_marks(figure: Figure, marks: Overlay) -> list[str]:
    """Return sentences on what a solution adds to the figure: the values, and then the cuts."""
    names, sentences = _spoken_names(figure), []
    values = [_value(name, text) for name, text in zip(names, marks.values, strict=False) if text]
    if values:
        sentences.append(f"{'; '.join(values)}.")
    if marks.cuts:
        sentences.append(f"Cut off: {listed([names[node] for node in marks.cuts])}.")
    return sentences


def _spoken_names(figure: Figure) -> list[str]:
    """A picture can leave a node nameless, but a sentence cannot, so there it goes by its id."""
    return [name or node_id for name, node_id in zip(figure.names, figure.shape.ids, strict=True)]


def _value(name: str, text: str) -> str:
    if text == NEVER_REACHED:
        return f"{name} is never reached"
    is_bound = text.startswith(("<", ">"))
    return f"{name} {text}" if is_bound else f"{name} = {text}"


def _inner_node(figure: Figure, names: list[str], node: int) -> str:
    player = figure.players[node]
    children = [_child(figure, names[child], child) for child in figure.children[node]]
    if player == CHANCE:
        with_odds = zip(children, figure.odds[node], strict=True)
        children = [f"{child} with probability {odds}" for child, odds in with_odds]
    elif node == _ROOT:
        children = [f"{child} by move {move}" for move, child in enumerate(children, 1)]
    facts = [player_name(player)]
    if figure.states and node == _ROOT:
        facts.append(_position(figure.states[node]))
    if figure.estimates and figure.estimates[node]:
        facts.append(f"estimate {figure.estimates[node]}")
    return f"{names[node]} ({', '.join(facts)}) leads to {listed(children)}."


def _child(figure: Figure, name: str, node: int) -> str:
    text, first_leaf = name, len(figure.children)
    if node >= first_leaf and (value := figure.leaves[node - first_leaf]):
        text += f" = {value}"
    if figure.states:
        return f"{text} ({_position(figure.states[node])})"
    return f"{text} (shaded)" if node in figure.shaded else text


def _position(state: str) -> str:
    if "/" not in state:
        return f"position {state}"
    rows = (" ".join(row).replace(".", "empty") for row in state.split("/"))
    return f"rows {'; '.join(rows)}"
