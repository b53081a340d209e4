"""The variables of a `number` question: their values, and their places in its texts."""

import re
from collections.abc import Collection, Mapping
from fractions import Fraction
from math import prod
from typing import Any, NamedTuple

from autograde.authoring.own_arithmetic import FUNCTIONS, Real
from autograde.errors import RequestError, quote, suggest
from autograde.language import decimal_text
from autograde.search.rules import read_ends, read_exact
from autograde.tree.numbers import Number, plain, simplest

MAX_DRAWS = 50_000

_NAME = r"[^\W\d]\w*"
_GAP = re.compile(rf"\{{\{{ *({_NAME}) *\}}\}}")
_MATHS_SIGN = re.compile(r"(?<!\\)\$+")
# After these, LaTeX takes only one character unless there are braces.
_WANTS_AN_ARGUMENT = re.compile(r"(?:[\^_}]|\\[A-Za-z]+)\Z")

# The signs beside which a negative number or a fraction would be misread without brackets.
_SIGN = r"(?:[-−+*×·/÷^]|\\(?:times|cdot|div))"
_SIGN_BEFORE = re.compile(rf"(?:[\w)\]}}$](?: +{_SIGN}\s+|{_SIGN}\s*)|[-−√])\Z")
_TIGHT_SIGN_BEFORE = re.compile(r"(?:[/÷^√]|\\div|\w\*\*)\s*\Z")
_POWER_AFTER = re.compile(r"\}?\s*(?:[\^²³¹⁰-⁹]|\*\* ?[\d{(])")
_TIGHT_SIGN_AFTER = re.compile(r"\s*(?:[/÷]|\\div)|[\w(]")
# So many characters before a value are enough to tell what sign it follows.
_NEAR = 40


class Value(NamedTuple):
    """One value of a variable, with its `text` as the instructor would write it."""

    real: Real
    text: str


def read_variables(given: Mapping[str, Any]) -> dict[str, list[Value]]:
    """Return the values of each variable. Raise `RequestError` for a fault in them."""
    variables = {}
    for name, values in given.items():
        if not re.fullmatch(_NAME, name) or name in FUNCTIONS:
            raise RequestError(
                f"a variable cannot be called {quote(name)}. Use letters, digits and _, "
                "with a letter first, and not the name of a function."
            )
        variables[name] = _values(name, values if isinstance(values, list) else [values])
        _check_count(prod(map(len, variables.values())))
    return variables


def _check_count(draws: int) -> None:
    if draws > MAX_DRAWS:
        raise RequestError(
            f"the variables have over {MAX_DRAWS:,} combinations, which is the limit, "
            "since each one is checked. Give them fewer values."
        )


def _values(name: str, entries: list[Any]) -> list[Value]:
    """Return the values in a list of numbers and ranges, each once."""
    key, texts = f"the variable {name}", dict[Number, str]()
    for entry in map(str, entries):
        if ".." in entry:
            texts |= _range(key, entry)
        else:
            texts[read_exact(key, entry)] = entry.strip()
        _check_count(len(texts))
    if not texts:
        raise RequestError(f'{key} has no values. Give a list, or a range such as "2..5".')
    return [Value(Real(number), text) for number, text in texts.items()]


def _range(key: str, text: str) -> dict[Number, str]:
    """Read `2..5` or `0..1 step 1/4`. With no step, it goes by the last decimal place written."""
    ends, has_step, step_text = text.partition("step")
    low, high = read_ends(key, ends)
    if has_step:
        step = read_exact(f"the step of {key}", step_text)
    elif "/" in ends:
        raise RequestError(f'{key} needs a step, as in "1/4..3/4 step 1/4".')
    else:
        places = max(len(end.strip().partition(".")[2]) for end in ends.split(".."))
        step = simplest(Fraction(1, 10**places))
    if step <= 0:
        raise RequestError(f"the step of {key} must be above 0.")
    count = (high - low) // step + 1
    _check_count(count)
    numbers = [simplest(low + position * step) for position in range(count)]
    return {number: str(number) if "/" in text else plain(number) for number in numbers}


def names_in(key: str, text: str, variables: Collection[str]) -> set[str]:
    """Return the variables that a text shows. Refuse a `{{name}}` that is none of them."""
    names = _GAP.findall(text)
    for name in names:
        if name not in variables:
            advice = suggest(name, variables) if variables else "Add it to variables."
            raise RequestError(f"{key} has {{{{{name}}}}}, which is not a variable. {advice}")
    return set(names)


def _needs_brackets(value: str, before: str, after: str) -> bool:
    """Whether a sign beside a value would bind only a piece of it, as in `-3^2` or `2/1/3`."""
    is_negative, is_fraction = value.startswith("-"), "/" in value
    if _POWER_AFTER.match(after):
        return is_negative or is_fraction
    if is_fraction and (_TIGHT_SIGN_BEFORE.search(before) or _TIGHT_SIGN_AFTER.match(after)):
        return True
    return is_negative and bool(_SIGN_BEFORE.search(before))


def with_values(text: str, values: Mapping[str, str], *, is_markdown: bool) -> str:
    """Return a text with each `{{name}}` replaced, in brackets if it needs them.

    In `$b^{{d}}$` one pair of braces stays.
    """

    def shown(gap: re.Match[str]) -> str:
        value, before = decimal_text(values[gap[1]]), text[: gap.start()]
        is_maths = is_markdown and len(_MATHS_SIGN.findall(before)) % 2
        is_raised = is_maths and before.endswith("^")
        if not is_raised and _needs_brackets(value, before[-_NEAR:], text[gap.end() :]):
            value = f"({value})"
        if not is_maths:
            return value
        # LaTeX would set a space after a bare decimal comma.
        value = value.replace(",", "{,}")
        return f"{{{value}}}" if _WANTS_AN_ARGUMENT.search(before) else value

    return _GAP.sub(shown, text)
