"""What a format needs to know of a field, so that it need not know the fields themselves."""

from fractions import Fraction

from autograde.question.model import (
    ChoiceField,
    EdgesField,
    Field,
    Item,
    NumberField,
    SequenceField,
    SubsetField,
    ValuesField,
    VectorField,
    WindowField,
    options_of,
)
from autograde.tree.numbers import plain


def answer_length(field: Field) -> int:
    """About how many characters a handwritten answer takes."""
    if options_of(field) or isinstance(field, NumberField | ChoiceField):
        return 10
    if isinstance(field, VectorField | WindowField):
        return 16 if isinstance(field, VectorField) else 13
    if isinstance(field, SubsetField):
        return max(30, 2 * field.count)
    if isinstance(field, EdgesField):
        return max(30, field.count)
    if isinstance(field, SequenceField | ValuesField):
        return max(30, 4 * field.count + 2)
    return 30


def scoring_note(item: Item) -> str:
    """What a student should know of how the item is marked."""
    notes, field = [], item.field
    is_set = isinstance(field, SubsetField | EdgesField)
    if item.tolerance != "0" and isinstance(field, NumberField | VectorField):
        notes.append(f"Answer to within {plain(Fraction(item.tolerance))}.")
    if item.places:
        notes.append(f"Answer exactly, or round to {item.places} or more decimal places.")
    if item.rule == "gate" and isinstance(field, ChoiceField):
        notes.append("A wrong choice costs a third of the points.")
    elif item.rule != "partial" and (item.nodes or item.captions or is_set):
        notes.append("No partial marks.")
    elif is_set:
        things = (
            "choices"
            if options_of(field)
            else "edges"
            if isinstance(field, EdgesField)
            else "leaves"
        )
        notes.append(f"Wrong {things} cost marks.")
    return " ".join(notes)
