"""Answers may be typed in the exam's language, and English is always understood."""

import json

import pytest
from msgspec.structs import replace

from autograde.authoring.assembly import figure_of
from autograde.catalogues import TYPED, Language, message_key
from autograde.display.stored_sentences import without_spreadsheet_advice
from autograde.fields.answers import Unreadable
from autograde.fields.typed_answers import read_answer
from autograde.fields.types.choice import ChoiceField
from autograde.fields.types.function import FunctionField
from autograde.fields.types.number import NumberField
from autograde.fields.types.range import RangeField
from autograde.fields.types.subset import SubsetField
from autograde.fields.types.true_false import TrueFalseField
from autograde.fields.types.vector import VectorField
from autograde.fields.types.window import WindowField
from autograde.language import ENGLISH, speaking
from autograde.parsing.typed_text import SPREADSHEET_ERROR
from autograde.tree.notation import parse_tree

FIGURE = figure_of(parse_tree("[[3, 12], [2, 4], [14, 5]]"))
NUMBER, LEAVES, MOVE = NumberField(searched=True), SubsetField(6), ChoiceField(3)
TRUTH, YES_NO = TrueFalseField(), ChoiceField(2, ("Ja", "Nein"))


def language(code, words, sentences=()):
    messages = {message_key(english, TYPED): typed for english, typed in words.items()}
    messages |= {message_key(".", "decimal mark"): ",", **dict(sentences)}
    return Language(code, json.dumps(messages))


GERMAN = language(
    "de",
    {
        **{"none": "keine|keine Blätter", "and": "und", "or": "oder", "to": "bis", "all": "alle"},
        **{"true": "wahr|w", "false": "falsch|f", "yes": "ja|j", "no": "nein", "move": "Zug"},
        **{"pruned": "abgeschnitten|nicht besucht", "at most": "höchstens", "left": "links"},
        **{"infinity": "unendlich", "if": "falls", "else": "sonst", "leaves": "Blätter|Blatt"},
    },
    {
        SPREADSHEET_ERROR: "ist ein Fehler; formatieren",
        "is a spreadsheet's error": "ist ein Fehler",
    },
)
SPANISH = language("es", {"and": "y|e", "or": "o", "to": "a"})


def read(text, field, spoken, figure=FIGURE):
    with speaking(spoken):
        answer = read_answer(text, field, figure)
    return answer if isinstance(answer, Unreadable) else field.spelling(answer)


@pytest.mark.parametrize(
    ("field", "text", "stored"),
    [
        (NUMBER, "2,5", "2.5"),
        (NUMBER, "1,125", "1.125"),
        (NUMBER, "1.125", "1.125"),
        (NUMBER, "Höchstens 2,5", "<=2.5"),
        (NUMBER, "hochstens 2", "<=2"),
        (NUMBER, "nicht besucht", "pruned"),
        (NUMBER, "pruned", "pruned"),
        (NumberField(whole=True), "15.625", "15625"),
        (LEAVES, "Keine", "none"),
        (LEAVES, "keine Blätter", "none"),
        (LEAVES, "none", "none"),
        (LEAVES, "Blatt 1 und L3 bis L5", "L1 L3 L4 L5"),
        (MOVE, "Zug 2", "2"),
        (MOVE, "links", "1"),
        (TRUTH, "W", "true"),
        (TRUTH, "falsch", "false"),
        (TRUTH, "TRUE", "true"),
        (YES_NO, "j", "A"),
        (YES_NO, "no", "B"),
        (VectorField(2), "(2,5; 3)", "(2.5, 3)"),
        (VectorField(2), "2,5 3", "(2.5, 3)"),
        (VectorField(3), "(2,5,3)", "(2, 5, 3)"),
        (WindowField(), "(minus unendlich; 2,5)", "(-inf, 2.5)"),
        (WindowField(), "(2,5)", "(2, 5)"),
        (RangeField("x"), "x = 2,5 oder x > 7", "x = 2.5 or x > 7"),
        (RangeField("x"), "(2,5; 3]", "2.5 < x <= 3"),
        (RangeField("x"), "(2,5]", "2 < x <= 5"),
        (RangeField("x"), "alle x", "any x"),
        (FunctionField("x"), "max(2,5; x)", "max(2.5; x)"),
        (FunctionField("x"), "2,5 falls x < 2,5; sonst x", "2.5 if x < 2.5; else x"),
    ],
)
def test_german_is_read(field, text, stored):
    assert read(text, field, GERMAN) == stored


@pytest.mark.parametrize(
    ("field", "text"),
    [
        (VectorField(3), "(2,5; 3)"),
        (RangeField("x"), "{2,5}"),
        (RangeField("x", integer=True), "x = 2,5"),
        (FunctionField("x"), "min(x,2,5)"),
    ],
)
def test_a_comma_that_could_be_decimal_is_not_guessed(field, text):
    assert isinstance(read(text, field, GERMAN), Unreadable)


@pytest.mark.parametrize(
    ("field", "text"), [(NUMBER, "nicht besucht"), (RangeField("x"), "x<1,125")]
)
def test_no_cache_carries_one_language_into_another(field, text):
    readings = [read(text, field, spoken) for spoken in (GERMAN, ENGLISH, GERMAN)]
    assert [isinstance(reading, Unreadable) for reading in readings] == [False, True, False]


def test_a_word_of_one_letter_never_hides_a_letter_or_a_name():
    figure = replace(FIGURE, labels=tuple("ABCDEOXYZW"))
    assert read("y < 1 o y > 2", RangeField("y"), SPANISH) == "y < 1 or y > 2"
    assert read("a y e", SubsetField(5, tuple("12345")), SPANISH) == "A E"
    assert read("X Y Z", LEAVES, SPANISH, figure) == "L3 L4 L5"
    assert "dos maneras" in read("X y Z", LEAVES, SPANISH, figure).cause


@pytest.mark.parametrize(
    ("field", "stored", "shown"),
    [
        (LEAVES, "none", "keine"),
        (NUMBER, "pruned", "abgeschnitten"),
        (RangeField("x"), "x < 1 or x > 2", "x < 1 oder x > 2"),
        (RangeField("x"), "any x", "alle"),
    ],
)
def test_a_key_is_shown_in_words_that_read_back(field, stored, shown):
    with speaking(GERMAN):
        assert field.with_names(stored, FIGURE) == shown
    assert read(shown, field, GERMAN) == stored


def test_advice_on_spreadsheets_is_left_out_in_any_language():
    cause = read("#NAME?", NUMBER, GERMAN).cause
    with speaking(GERMAN):
        assert without_spreadsheet_advice(cause) == "ist ein Fehler" != cause
