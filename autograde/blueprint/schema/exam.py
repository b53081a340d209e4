"""The keys that stand above the questions."""

from typing import Annotated, Any

from autograde.authoring.descriptions import Column, labelled
from autograde.blueprint.schema.shared import Conventions, Markup, Scoring, TomlTable


class Print(TomlTable, frozen=True, kw_only=True):
    """The `[print]` table."""

    paper: Annotated[
        str,
        labelled(
            "Paper size",
            "For worksheets, keys and feedback.",
            choices={"a4": "A4", "letter": "US Letter"},
        ),
    ] = "a4"
    large_print: Annotated[
        bool, labelled("Large print", "Larger type and trees on every paper.")
    ] = False
    duplex: Annotated[
        bool, labelled("Double-sided", "Each student's paper starts on a new sheet.")
    ] = True


class HeaderTable(TomlTable, frozen=True, kw_only=True):
    """The `[header]` table."""

    lines: Annotated[
        list[str],
        labelled(
            "Lines above the title",
            "Up to 6, such as your institution. The first is bold.",
            columns=(Column("", "Line"),),
        ),
    ] = []
    logo: Annotated[
        str, labelled("Logo", "A picture to the left of those lines. Add it under Pictures first.")
    ] = ""
    fields: Annotated[
        list[str],
        labelled(
            "Boxes to fill in",
            "Up to 6, beside the student's name, such as Section or Signature.",
            columns=(Column("", "Box"),),
        ),
    ] = []
    marks_table: Annotated[
        bool, labelled("Table of marks", "Each question's points, with a row for the marker.")
    ] = False
    date: Annotated[str, labelled("Date", "Printed as you write it.")] = ""
    time_allowed: Annotated[
        str | int,
        labelled("Time allowed", "Minutes, or words such as 2 hours. This is only printed."),
    ] = ""


class Document(TomlTable, frozen=True, kw_only=True):
    """The top level of a blueprint."""

    title: Annotated[
        str | None, labelled("Title", "Heads each paper.", usual="Game-tree search")
    ] = None
    subtitle: Annotated[
        str, labelled("Subtitle", "A line under the title, for the course and term.")
    ] = ""
    instructions: Annotated[
        str,
        labelled(
            "Instructions",
            "An empty line starts a paragraph, and a dash starts a list item.",
            is_long=True,
        ),
    ] = ""
    markup: Annotated[
        Markup,
        labelled(
            "Formatting",
            "Markdown allows **bold**, lists, $maths$ and pictures in every text.",
            choices={"plain": "Plain text"},
        ),
    ] = "plain"
    language: Annotated[
        str,
        labelled("Language", "Of the wording that comes with each question. Yours stays as it is."),
    ] = "en"
    header: HeaderTable = HeaderTable()
    wording: Annotated[
        dict[str, str],
        labelled(
            "Sentences to replace",
            "Give a sentence as it is printed, and yours.",
            columns=(Column("", "Sentence"), Column("", "Your wording")),
        ),
    ] = {}
    conventions: Conventions = Conventions()
    scoring: Scoring = Scoring()
    print: Print = Print()
    scannable: Annotated[
        bool,
        labelled(
            "Scannable", "Adds bubbles and page codes, so that scans of the papers can be marked."
        ),
    ] = False
    handwriting: Annotated[
        bool,
        labelled(
            "Handwritten numbers",
            "On scannable papers, whole numbers are written in cells and read from the scans.",
        ),
    ] = False
    id_length: Annotated[
        int,
        labelled(
            "Length of an id",
            "The columns of bubbles for a student's id.",
            usual="as the roster needs",
        ),
    ] = 8
    id_alphabet: Annotated[
        str,
        labelled(
            "Characters in an id",
            "All those that a student's id may hold.",
            usual="as the roster needs",
        ),
    ] = "0123456789"
    banks: list[str] | str = []
    # Which keys a question may have depends on its kind, so each is checked on its own.
    question: list[dict[str, Any]] = []
