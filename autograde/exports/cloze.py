"""The gaps of a cloze question, in Moodle's syntax."""

import re
from html import escape
from math import ceil

from markupsafe import Markup

from autograde.exports.gaps import Gap, Option
from autograde.exports.html_texts import HtmlTexts
from autograde.responses.lms_labels import reportable_html
from autograde.tree.figure import Figure

# The least width of an entry, in characters.
_NARROW = 6
# These would end an option or its gap, so they are written as character references.
_CLOZE_SIGNS = {ord(sign): f"&#{ord(sign)};" for sign in "}~#\\"}


def cloze_controls(
    gaps: list[Gap], weights: dict[str, int], figure: Figure | None, texts: HtmlTexts
) -> dict[str, Markup]:
    """Return each gap by its part. `texts` sets an instructor's own options and their feedback."""
    width, controls = _entry_width(figure, gaps), {}
    for gap in gaps:
        weight = weights[gap.part]
        controls[gap.part] = (
            _pick(gap, weight, texts) if gap.options else _entry(gap, weight, width)
        )
    return controls


def _entry_width(figure: Figure | None, gaps: list[Gap]) -> int:
    """Return the width of all of a question's entries, in characters.

    It depends on the figure and the wording, so it does not reveal an answer. Only a key that would
    not fit makes it double.
    """
    has_chance = figure is not None and bool(figure.odds)
    has_decimals = has_chance or any(gap.tolerance != "0" for gap in gaps)
    width = 2 * _NARROW if has_decimals else _NARROW
    while any(len(gap.value) > width for gap in gaps):
        width *= 2
    return width


def _entry(gap: Gap, weight: int, width: int) -> Markup:
    """Moodle makes a box as wide as its longest answer, so each gets a long one worth nothing."""
    rights = "~".join(f"={value}:{tolerance}" for value, tolerance in gap.targets)
    return Markup(f"{{{weight}:NUMERICAL:{rights}~%0%{'9' * width}:0}}")


def _pick(gap: Gap, weight: int, texts: HtmlTexts) -> Markup:
    choices = [_choice(gap, option, texts) for option in gap.options]
    for position, feedback in enumerate(gap.feedback):
        if feedback:
            choices[position] += "#" + _carrying(texts.fitting(feedback))
    return Markup(f"{{{weight}:{_pick_type(gap)}:{'~'.join(choices)}}}")


def _pick_type(gap: Gap) -> str:
    """Return Moodle's name for the control of a pick.

    With no ending, a type is a drop-down or a column of boxes. `_H` is a row, `_V` a column.
    """
    name = "MULTIRESPONSE" if gap.many else "MULTICHOICE"
    if gap.caption:
        return name
    if gap.is_short:
        return f"{name}_H"
    return name if gap.many else f"{name}_V"


def _choice(gap: Gap, option: Option, texts: HtmlTexts) -> str:
    if gap.is_own:
        label = _carrying(reportable_html(texts.fitting(option.label)))
    else:
        label = escape(option.label, quote=False).translate(_CLOZE_SIGNS)
        # Moodle does not end an option at a sign that follows an ampersand.
        label = re.sub("&amp;$", "&#38;", label)
    if option.is_right:
        return f"={label}"
    if gap.many:
        return f"%-{ceil(100 * gap.cost_of(option.label))}%{label}"
    # A name such as "=5" would mark its own option as right.
    return f"%0%{label}" if label.startswith(("=", "%")) else label


def _carrying(html: str) -> str:
    r"""Return what Moodle reads as this HTML. It decodes references once, and then `\#` as `#`."""
    return escape(str(html).replace("\\#", "\\&#35;"), quote=False).translate(_CLOZE_SIGNS)
