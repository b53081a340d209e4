"""Reading an instructor's formulas and conditions, and working them out for each draw.

The grammar is our own, so the text is never run as code. Students' formulas have another, in
`parsing.formulas`, which can never change because marks depend on it.
"""

from collections.abc import Collection, Mapping
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from autograde.authoring.own_arithmetic import (
    COMPARISONS,
    CONSTANTS,
    FUNCTIONS,
    Real,
    apply,
    bits_of,
    constant,
)
from autograde.errors import RequestError, quote, suggest
from autograde.search.rules import read_exact

if TYPE_CHECKING:
    from lark import Lark

MAX_FORMULA_LENGTH = 300
# The work that all the draws of a question may take, in operations on small whole numbers.
_MAX_COST = 500_000
_FRACTION_COST = 3
_IRRATIONAL_COST = 20
_SYMPY_COST = 100
_BITS_PER_COST = 200
_BY_SYMPY = ("sqrt", "exp", "ln", "log", "log2", "log10")

_GRAMMAR = r"""
condition: sum (COMPARISON sum)+
?sum: product | sum "+" product -> add | sum "-" product -> sub
?product: signed | product "*" signed -> mul | product "/" signed -> divide
    | product "//" signed -> floordiv | product "%" signed -> mod
?signed: power | "-" signed -> neg | "+" signed
?power: counted | counted ("^" | "**") signed -> power
?counted: atom | atom "!" -> factorial
?atom: NUMBER -> number | NAME -> name | NAME "(" sum ("," sum)* ")" -> call
    | "(" sum ")" | "{" sum "}"
COMPARISON: "<=" | ">=" | "==" | "!=" | "<" | ">" | "="
NUMBER: /[0-9]*\.?[0-9]+/
NAME: /[^\W\d]\w*/
%ignore /\s+/
"""
_SIGNS = str.maketrans({"×": "*", "·": "*", "−": "-", "÷": "/", "≤": "<=", "≥": ">=", "≠": "!="})


class Step(NamedTuple):
    """An operation on the values of other formulas."""

    name: str
    operands: tuple["Formula", ...]


# A number, the name of a variable, or an operation.
Formula: TypeAlias = Real | str | Step


class Condition(NamedTuple):
    """Formulas with a sign between each and the next, as in `a < b <= 9`."""

    sides: tuple[Formula, ...]
    signs: tuple[str, ...]


def read_formula(key: str, text: str, variables: Collection[str]) -> Formula:
    """Read the formula that is given for a key. Raise `RequestError` if it is not one."""
    tree = _parsed(key, text, "sum", "2 * b^(d/2) - 1, with * for every product")
    return _formula(tree, key, variables)


def read_condition(key: str, text: str, variables: Collection[str]) -> Condition:
    """Read a comparison of formulas. Raise `RequestError` if it is not one."""
    pieces = _parsed(key, text, "condition", "a < b or a != 2 * b, one to each entry").children
    sides = tuple(_formula(side, key, variables) for side in pieces[::2])
    return Condition(sides, tuple(map(str, pieces[1::2])))


@cache
def _parser() -> "Lark":
    from lark import Lark

    return Lark(_GRAMMAR, parser="lalr", start=["sum", "condition"])


def _parsed(key: str, text: str, start: str, example: str) -> Any:
    from lark import UnexpectedInput

    if len(text) > MAX_FORMULA_LENGTH:
        raise RequestError(f"{key} is over the limit of {MAX_FORMULA_LENGTH} characters.")
    text = text.translate(_SIGNS)
    try:
        return _parser().parse(text, start=start)
    except UnexpectedInput as error:
        stops_short = getattr(getattr(error, "token", None), "type", "") == "$END"
        place = "at its end" if stops_short else f"at {quote(text[error.pos_in_stream :])}"
        raise RequestError(f"{key} cannot be read {place}. Write it as in {example}.") from None


def _formula(node: Any, key: str, variables: Collection[str]) -> Formula:
    name, children = str(node.data), node.children
    if name == "number":
        return Real(read_exact(f"a number in {key}", children[0]))
    if name == "name":
        return _named(str(children[0]), key, variables)
    if name == "call":
        name, children = str(children[0]), children[1:]
        _check_call(name, len(children), key)
    elif name == "divide" and all(map(_is_bare_logarithm, children)):
        # In a ratio of logarithms, their base does not matter.
        name, children = "log", [call.children[1] for call in children]
    operands = []
    for child in children:
        operands.append(_formula(child, key, variables))
    return Step(name, tuple(operands))


def _is_bare_logarithm(node: Any) -> bool:
    return bool(node.data == "call" and node.children[:-1] == ["log"])


def _named(name: str, key: str, variables: Collection[str]) -> Formula:
    if name in variables:
        return name
    if name in CONSTANTS:
        return constant(name)
    advice = suggest(name, variables) if variables else "Add it to variables."
    raise RequestError(f"{key} uses {quote(name)}, which is not among the variables. {advice}")


def _check_call(name: str, operands: int, key: str) -> None:
    if name not in FUNCTIONS:
        raise RequestError(
            f"{key} uses {quote(name)} as a function. Write * for a product. "
            f"{suggest(name, FUNCTIONS)}"
        )
    wanted = FUNCTIONS[name].operands
    if name == "log" and operands == 1:
        raise RequestError(f"{key} has a log with no base. Write log(x, 2), log10(x) or ln(x).")
    if operands != wanted if wanted else operands < 2:
        numbers = {0: "two numbers or more", 1: "one number", 2: "two numbers"}[wanted]
        raise RequestError(f"{name} takes {numbers}, but {key} gives it {operands}.")


class Calculator:
    """Works formulas out, and refuses to go on once they have taken too much work in all.

    The work is counted and not timed, so a blueprint is accepted on every machine or on none.
    """

    def __init__(self) -> None:
        self._cost = 0
        self._results: dict[tuple[str, tuple[Real, ...]], Real] = {}

    def value(self, formula: Formula, values: Mapping[str, Real]) -> Real:
        """Return the value of a formula for one draw. Raise `NoValue` if it has none."""
        if isinstance(formula, str):
            return values[formula]
        if isinstance(formula, Real):
            return formula
        operands = []
        for operand in formula.operands:
            operands.append(self.value(operand, values))
        # Many draws share each piece of a formula.
        step = (formula.name, tuple(operands))
        if (result := self._results.get(step)) is None:
            result = self._results[step] = apply(formula.name, operands)
            self._cost += _cost_of(formula.name, operands, result)
        self._cost += 1
        if self._cost > _MAX_COST:
            raise RequestError(
                "checking the formulas for every draw would take too long. "
                "Give the variables fewer values."
            )
        return result

    def holds(self, condition: Condition, values: Mapping[str, Real]) -> bool:
        """Return whether a condition is met by one draw. Raise `NoValue` if a side has none."""
        sides = [self.value(side, values) for side in condition.sides]
        for sign, (left, right) in zip(condition.signs, pairwise(sides), strict=True):
            difference = self.value(Step("sub", (left, right)), values)
            if not COMPARISONS[sign](difference.number, 0):
                return False
        return True


def _cost_of(name: str, operands: list[Real], result: Real) -> int:
    """Return about how much more work an operation is than one on small whole numbers."""
    if name in _BY_SYMPY or (name == "power" and operands[1].number.denominator > 1):
        return _SYMPY_COST
    reals = [result, *operands]
    if not all(real.is_exact for real in reals):
        return _IRRATIONAL_COST
    cost = 0 if all(isinstance(real.number, int) for real in reals) else _FRACTION_COST
    return cost + max(bits_of(real.number) for real in reals) // _BITS_PER_COST
