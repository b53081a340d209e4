"""What all typed answers share: tidying the text, and reading a number."""

import re
import unicodedata

from autograde.parsing.latex import from_latex
from autograde.tree.numbers import Number, read_number

MAX_ANSWER_LENGTH = 2000
INFINITY = r"(?:∞|infinity|infty|inf|oo)"


class CannotRead(Exception):
    """Typed text is no answer, or could be two.

    Its message finishes a sentence that starts with the answer.
    """


_LOOK_ALIKES = str.maketrans(
    {
        **dict.fromkeys("−–—‐‑‒―﹣", "-"),
        **dict.fromkeys("\u200b\u200c\u200d\u200e\u200f\u2060\ufeff", ""),
        **dict.fromkeys("≤⩽≦", "<="),
        **dict.fromkeys("≥⩾≧", ">="),
        **dict.fromkeys("⁄∕÷", "/"),
        **dict.fromkeys("×✗✘✕", "x"),
        **dict.fromkeys("‘’“”", "'"),
        **dict.fromkeys("،、", ","),
        **dict.fromkeys("⟨〈", "("),
        **dict.fromkeys("⟩〉", ")"),
        **{chr(code): " " + chr(code) for code in (*range(0xBC, 0xBF), *range(0x2150, 0x215F))},
        "٫": ".",
    }
)
_MONTHS = "jan|feb|mar|mär|apr|may|mai|jun|jul|aug|sep|oct|okt|nov|dec|dez"
_DATE = re.compile(
    rf"\d{{4}}-\d\d?-\d\d?([ t][\d:.]+)?|\d\d?([/.-])\d\d?\2(\d\d|\d{{4}})( [\d:]+( ?[ap]m)?)?"
    rf"|\d{{4}}/\d\d?/\d\d?|\d\d?[-./ ]+({_MONTHS})[a-z]*([-./ ]+\d+)?|({_MONTHS})[a-z]*[-./ ]+\d+"
)
NOTHING = re.compile(
    r"(none|nothing|nil|no|no leaf|no leaves|no nodes?|zero leaves)( (is |are |was |were |gets? )?"
    r"(pruned|cut|skipped))?|no pruning|no cut-?offs?|none of (them|these|the above)"
    r"|(the )?empty( set)?|null|∅|ø|φ|\{ ?\}|\[ ?\]|\( ?\)"
)
SKIPPED = re.compile(
    r"pruned?|x|cut( off)?|skip(ped)?|none|(not |never |un)(visited|reached|evaluated|searched)"
)
NO_CONTENT = re.compile(r"-+|n/?a|\?+")
SMALL = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
SEPARATORS = re.compile(r"[\s,;&+|/]+|\band\b|\bor\b")


def _tidy(text: str) -> str:
    """Lower case, plain digits and signs, single spaces, and no quotes or final full stop."""
    if not text.isascii():
        # Superscripts would otherwise flatten, and 2² would read as 22.
        text = re.sub("[²³¹⁰-⁹]", "^", text.translate(_LOOK_ALIKES))
        text = unicodedata.normalize("NFKC", text)
        # This can spell one character out as eighteen. So long a text is refused anyway.
        if len(text) > 2 * MAX_ANSWER_LENGTH:
            return text
        text = text.translate(_LOOK_ALIKES)
        text = "".join(str(unicodedata.decimal(c)) if c.isdecimal() else c for c in text)
    is_bound = text.startswith(("=<", "=>"))
    text = " ".join(text.lower().split())
    return (text if is_bound else text.lstrip("=")).strip("'\"` ").removesuffix(".").strip()


def _within_limit(text: str) -> str:
    if len(text) > MAX_ANSWER_LENGTH:
        raise CannotRead(f"is over the limit of {MAX_ANSWER_LENGTH:,} characters")
    return text


def tidied(text: str) -> str:
    """The text in plain signs and lower case, and no longer than the limit. Raises `CannotRead`."""
    # Tidying can spell one character out as eighteen, so the limit holds after it too.
    tidy = _within_limit(_tidy(from_latex(_within_limit(text))))
    if _DATE.fullmatch(tidy):
        raise CannotRead(
            "looks like a date that a spreadsheet made of a set or a fraction: "
            "format the column as text and type the answer again"
        )
    if re.match(r"#(name|value|ref|div|num|n/a)|err:\d", tidy):
        raise CannotRead("is a spreadsheet's error: format the column as text and type it again")
    if text.strip() and not tidy:
        raise CannotRead("holds no answer")
    return tidy


def says_unreached(tidy: str) -> bool:
    """Whether a tidied answer says that the search never reaches the node."""
    return bool(SKIPPED.fullmatch(tidy)) or tidy in ("na", "n/a")


def typed_number(text: str) -> Number:
    """Read a tidied number: `-3`, `2,5`, `2 1/2`, `minus two` or `1e3`. Raises `CannotRead`."""
    text = re.sub(r"^(minus|negative) ?|^([\d.,]+)-$", r"-\2", text)
    text = re.sub(r" ?/ ?", "/", re.sub(r"^([+-]) ", r"\1", text))
    text = text.removesuffix(" leaves").removesuffix(" leaf")
    if re.fullmatch(r"\(\s*[\d.,/]+\s*\)", text):
        raise CannotRead("has brackets, which a spreadsheet uses for a negative number")
    if re.fullmatch(r"\([+-].*\)", text):
        text = text[1:-1].strip()
    if text.lstrip("-") in SMALL:
        text = text.replace(text.lstrip("-"), str(SMALL.index(text.lstrip("-"))))
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text):
        raise CannotRead("could have a decimal comma or a thousands comma: write it with neither")
    if re.fullmatch(r"[+-]?\d*,\d+", text):
        text = text.replace(",", ".")
    try:
        if mixed := re.fullmatch(r"([+-]?)(\d+) (\d+/\d+)", text):
            size = read_number(mixed[2]) + read_number(mixed[3])
            return -size if mixed[1] == "-" else size
        if scientific := re.fullmatch(r"([+-]?[\d.]+)e([+-]?)(\d\d?)", text):
            scale = 10 ** int(scientific[3])
            return read_number(scientific[1]) * read_number(
                f"1/{scale}" if scientific[2] == "-" else str(scale)
            )
        return read_number(text)
    except ValueError as error:
        raise CannotRead(f"cannot be read: {error}") from None
