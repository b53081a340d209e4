"""The answer type for a formula in some letters, such as `2*b^(d/2) - 1`.

Its parser is imported on first use, since most exams never need it.
"""

from collections.abc import Iterator

from autograde.fields.base import Field, Setting
from autograde.fields.text_field import TextField
from autograde.tree.figure import Figure
from autograde.tree.numbers import Number

_SLIPS = (
    ("- 1", "+ 1"),
    ("+ 1", "- 1"),
    ("2", "3"),
    ("3", "2"),
    ("ceil", "floor"),
    ("floor", "ceil"),
)


class FormulaField(TextField, frozen=True, tag="formula"):
    """A formula in `letters`. It must be right wherever each takes one of its `values`."""

    letters: str
    values: tuple[tuple[int, ...], ...]

    def read_text(self, typed: str, tidy: str, figure: Figure | None) -> str:
        from autograde.parsing.formulas import read_formula

        return read_formula(typed, self)

    def likeness(self, given: str, right: str) -> Number:
        from autograde.parsing.formulas import is_same_formula

        return 1 if is_same_formula(given, right, self) else 0

    def near_misses(self, right: str, setting: Setting) -> Iterator[str]:
        """Yield the key with each slip made at its first place, and then at its last."""
        for old, new in (*_SLIPS, ("- 1", f"- {self.letters[0]}")):
            yield right.replace(old, new, 1)
            yield new.join(right.rsplit(old, 1))


FIELD: type[Field] = FormulaField
