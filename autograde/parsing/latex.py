"""Turning the LaTeX that students type into the plain signs that the readers know.

A command that is not listed here is left as it is, which makes the answer unreadable.
"""

import re

# Braces may nest this deep, and as many passes unwrap the commands inside one another.
_MAX_NESTING = 6

_SIGNS = {
    **dict.fromkeys(("le", "leq", "leqslant", "leqq"), "≤"),
    **dict.fromkeys(("ge", "geq", "geqslant", "geqq"), "≥"),
    **dict.fromkeys(("ne", "neq"), "≠"),
    **dict.fromkeys(("cup", "lor", "vee"), "∪"),
    **dict.fromkeys(("cap", "land", "wedge"), "∩"),
    **dict.fromkeys(("emptyset", "varnothing"), "∅"),
    **dict.fromkeys(("to", "rightarrow", "longrightarrow", "mapsto"), "→"),
    **dict.fromkeys(("Rightarrow", "implies"), "⇒"),
    **dict.fromkeys(("dots", "ldots", "cdots"), "..."),
    **dict.fromkeys(("{", "lbrace"), "{"),
    **dict.fromkeys(("}", "rbrace"), "}"),
    **dict.fromkeys((",", ";", ":", " ", "quad", "qquad"), " "),
    **dict.fromkeys(("(", ")", "[", "]", "!", "displaystyle", "textstyle"), ""),
    **dict.fromkeys(("left", "right", "middle", "big", "bigl", "bigr", "Big", "Bigl", "Bigr"), ""),
    "\\": ";",
    "lt": "<",
    "gt": ">",
    "infty": "∞",
    "in": "∈",
    "forall": "for all ",
    "mid": "|",
    "colon": ":",
    "lbrack": "[",
    "rbrack": "]",
    "langle": "⟨",
    "rangle": "⟩",
    "alpha": "α",
    "beta": "β",
    "min": "min",
    "max": "max",
    "sqrt": "√",
    "lceil": "⌈",
    "rceil": "⌉",
    "lfloor": "⌊",
    "rfloor": "⌋",
    "cdot": "·",
    "times": "×",
    "div": "/",
}


def _braced(depth: int) -> str:
    """A pattern for text in braces that nest up to `depth`. It never backtracks."""
    inside = "[^{}]++" if depth == 1 else f"[^{{}}]++|{_braced(depth - 1)}"
    return rf"\{{(?:{inside})*+\}}"


_ARGUMENT = rf" *+({_braced(_MAX_NESTING)}|\w)"
_FRACTION = re.compile(rf"\\[dt]?frac(?![a-z]){_ARGUMENT}{_ARGUMENT}")
_STYLED = re.compile(
    rf"\\(?:text(?:rm|bf|it)?|math(?:rm|bf|it|bb)|mbox|operatorname|boxed)(?![a-z]){_ARGUMENT}"
)
_CASES = re.compile(r"\\(?:begin|end)\{d?cases\}")
_SUBSCRIPTED_LABEL = re.compile(r"(?<![a-z])([ln])_(?:(\d+)|\{(\d+)\})", re.IGNORECASE)
_COMMAND = re.compile(r"\\([A-Za-z]+|.)")


def from_latex(text: str, *, is_formula: bool = False) -> str:
    r"""The text with `\leq` as `≤`, `\frac{1}{2}` as `1/2`, `L_{5}` as `L5`, and so on.

    In a formula every fraction gets brackets, so that it stays whole beside other operators.
    """
    text = text.replace("$", "").replace("{,}", ",")
    if "\\" in text:
        if _CASES.search(text):
            text = re.sub(r",? ?& ?", ", ", _CASES.sub(" ", " ".join(text.split())))
        for _ in range(_MAX_NESTING):
            text = _STYLED.sub(_unstyled, text)
            text = _FRACTION.sub(_bracketed_fraction if is_formula else _plain_fraction, text)
        text = _COMMAND.sub(lambda found: _SIGNS.get(found[1], found[0]), text.replace("~", " "))
    return _SUBSCRIPTED_LABEL.sub(r"\1\2\3", text)


def _arguments(command: re.Match[str]) -> list[str]:
    return [group.removeprefix("{").removesuffix("}").strip() for group in command.groups()]


def _unstyled(command: re.Match[str]) -> str:
    r"""Words are set apart, as in `x<1\text{or}x>4`. A single letter may be part of a label."""
    [content] = _arguments(command)
    is_label_or_number = re.fullmatch(r"[LNln]|[\d.]+", content)
    return content if is_label_or_number else f" {content} "


def _bracketed_fraction(command: re.Match[str]) -> str:
    top, bottom = _arguments(command)
    return f"(({top})/({bottom}))"


def _plain_fraction(command: re.Match[str]) -> str:
    """A fraction of whole numbers. After a digit it is set apart, as in a mixed number."""
    top, bottom = _arguments(command)
    precedes_digit = command.string[command.end() :][:1].isdecimal()
    if precedes_digit or not (top.removeprefix("-").isdecimal() and bottom.isdecimal()):
        return _bracketed_fraction(command)
    follows_digit = command.string[: command.start()][-1:].isdecimal()
    return f" {top}/{bottom}" if follows_digit else f"{top}/{bottom}"
