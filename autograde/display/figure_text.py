"""A figure in words, for screen readers and terminals. It says only what the picture shows."""

from autograde.tree.figure import Figure, Overlay
from autograde.tree.model import CHANCE, player_name
from autograde.words import listed


def describe(figure: Figure) -> list[str]:
    """A sentence for each inner node, level by level."""
    shape, sentences = figure.shape, []
    for node, children in enumerate(shape.children):
        player, names = shape.players[node], [_node(figure, child) for child in children]
        if player == CHANCE:
            names = [
                f"{n} with probability {p}" for n, p in zip(names, figure.odds[node], strict=True)
            ]
        elif node == 0:
            names = [f"{name} by move {move}" for move, name in enumerate(names, 1)]
        facts = [player_name(player)]
        if figure.states and not node:
            facts.append(_state(figure, node))
        if figure.estimates and figure.estimates[node]:
            facts.append(f"estimate {figure.estimates[node]}")
        sentences.append(f"{shape.ids[node]} ({', '.join(facts)}) leads to {listed(names)}.")
    return sentences


def describe_marks(figure: Figure, marks: Overlay) -> list[str]:
    """What a solution adds to the figure."""
    labels = figure.shape.ids
    values = [
        f"{label} is never reached"
        if text == "pruned"
        else f"{label} {'= ' * (text[0] not in '<>')}{text}"
        for label, text in zip(labels, marks.values, strict=False)
        if text
    ]
    cuts = [labels[node] for node in marks.cuts]
    return [f"{'; '.join(values)}."] * bool(values) + [f"Cut off: {listed(cuts)}."] * bool(cuts)


def _node(figure: Figure, node: int) -> str:
    shape = figure.shape
    text = shape.ids[node]
    if node >= shape.inner and (value := figure.leaves[node - shape.inner]):
        text += f" = {value}"
    if figure.states:
        return f"{text} ({_state(figure, node)})"
    return f"{text} (shaded)" if node in figure.shaded else text


def _state(figure: Figure, node: int) -> str:
    state = figure.states[node]
    if "/" not in state:
        return f"position {state}"
    return "rows " + "; ".join(" ".join(row).replace(".", "empty") for row in state.split("/"))
