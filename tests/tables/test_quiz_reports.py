"""Every attempt in a learning system's report is marked or named.

The Moodle files are from a live Moodle. The New Quizzes reports are imitations.
"""

import csv
import io
import shutil

import pytest

from autograde.responses.lms_attempts import find_code
from autograde.tables.answer_rows import read_answers

from support.commands import lines, refusal, rows, run
from support.paths import DATA

MOODLE = DATA / "moodle"


@pytest.fixture
def folder(tmp_path):
    shutil.copy(MOODLE / "exam.db", tmp_path)
    return tmp_path


def records(name):
    with (MOODLE / name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def saved(folder, table):
    out = io.StringIO()
    csv.writer(out).writerows(table)
    (folder / "report.csv").write_bytes(out.getvalue().encode())
    return folder / "report.csv"


def shares(folder, path):
    """Each student's share of the marks, by the number in their id or address."""
    return {
        int(line["student"].partition("@")[0][-2:].lstrip("s")): line["score"] / line["max"]
        for line in lines("grade", folder, path)
    }


def review(folder):
    return [(row["line"], row["cause"]) for row in rows(folder / "review.csv")]


def test_open_and_abandoned_attempts_are_named(folder):
    marks = shares(folder, MOODLE / "responses-abandoned.csv")
    assert marks[2] == 1 and 9 not in marks
    abandoned, still_open = (entry for entry in review(folder) if "not submitted" in entry[1])
    assert abandoned[0] == "8" and "Never submitted" in abandoned[1]
    assert still_open[0] == "9" and "In progress" in still_open[1]


def test_an_open_attempt_is_named_in_a_report_with_no_grades(folder):
    table = [row[:7] + row[8:] for row in records("responses-abandoned.csv")]
    assert shares(folder, saved(folder, table))[2] == 1
    assert [line for line, cause in review(folder) if "not submitted" in cause] == ["8", "9"]


def test_a_student_with_no_attempt_is_absent_and_one_with_no_codes_is_named(folder):
    header, first, second, *_ = records("responses.csv")
    no_attempt = ["Absent", "Kim", "s11@example.com"] + ["-"] * (len(header) - 3)
    no_codes = ["Edited" if find_code(cell) else cell for cell in second]
    assert shares(folder, saved(folder, [header, first, no_attempt, no_codes])) == {1: 1}
    [(line, cause)] = review(folder)
    assert line == "4" and "shows a variant's code" in cause


def test_the_last_try_of_each_question_counts(folder):
    assert shares(folder, MOODLE / "responses-all-tries.csv") == {1: 1, 2: 1, 3: 1}
    assert review(folder) == []


def test_responses_are_found_by_their_header_when_columns_have_been_moved(folder):
    table = records("responses.csv")
    expected = shares(folder, MOODLE / "responses.csv")
    assert min(expected.values()) == 0
    swapped = [list(row) for row in table]
    for row in swapped:
        row[9::3], row[10::3] = row[10::3], row[9::3]
    for moved in (swapped, [row[::-1] for row in table]):
        assert shares(folder, saved(folder, moved)) == expected


def test_a_report_in_an_unknown_language_is_read_by_the_place_of_its_columns(folder):
    header, *body = records("responses.csv")
    unknown = [f"x{title}" for title in header]
    marks = shares(folder, saved(folder, [unknown, *body]))
    assert marks == shares(folder, MOODLE / "responses.csv")


def test_a_first_try_never_passes_for_the_last(folder):
    first_tries = [row for row in records("responses-all-tries.csv") if row[2]]
    assert shares(folder, saved(folder, first_tries)) == {1: 1}
    assert [line for line, cause in review(folder) if "last try" in cause] == ["3", "4"]


def test_a_try_is_never_joined_to_another_students_attempt(folder):
    header, _, bea_first, _, _, jose_last = records("responses-all-tries.csv")
    assert shares(folder, saved(folder, [header, bea_first, jose_last])) == {}
    assert [line for line, _ in review(folder)] == ["2", "3"]


def test_a_report_with_no_question_text_gets_the_advice_to_tick_it(exam, folder):
    many_columns = exam('[[question]]\nkind = "alphabeta-full"\ndepth = 4\n')
    for name in ("other-exam-no-question-text.csv", "responses-no-question-text.csv"):
        for target in (folder, many_columns.folder):
            assert "question text ticked" in refusal("grade", target, MOODLE / name)


# From Moodle's language packs: the details, then the three columns of a slot, then a cloze's word.
TRANSLATED = {
    "de": "Nachname,Vorname,E-Mail-Adresse,Status,Begonnen,Beendet,Dauer,Bewertung/100.00,"
    "Frage {},Antwort {},Richtige Antwort {},Teil",
    "es": "Apellido(s),Nombre,Dirección de correo,Estado,Comenzado,Finalizado,Duración,"
    "Calificación/100.00,Pregunta {},Respuesta {},Respuesta correcta {},parte",
    "fr": "Nom de famille,Prénom,Adresse de courriel,Statut,Commencé,Terminé,Durée,Note/100.00,"
    "Question {},Réponse {},Réponse correcte {},partie",
    "pt": "Apelido,Nome,E-mail,Estado,Iniciada,Terminada,Tempo gasto,Avaliação/100.00,"
    "Pergunta {},Resposta {},Resposta correta {},parte",
    "it": "Cognome,Nome,Indirizzo email,Stato,Iniziato,Completato,Tempo impiegato,"
    "Valutazione/100.00,Domanda {},Risposta data {},Risposta giusta,parte",
    "nl": "Achternaam,Voornaam,E-mailadres,Status,Gestart,Voltooid,Tijdsduur,Cijfer/100.00,"
    "Vraag {},Antwoord {},Juist antwoord {},deel",
}


def translated(name, language):
    *titles, part = TRANSLATED[language].split(",")
    header, *body = records(name)
    slots = range(1, (len(header) - 8) // 3 + 1)
    header = titles[:8] + [title.format(n) for n in slots for title in titles[8:]]
    return [header, *([cell.replace("part ", f"{part} ") for cell in row] for row in body)]


def outline(path):
    attempts = read_answers(path, ["q1.value"], find_code=find_code).attempts
    return [(a.line, a.ids, a.name, a.submitted, len(a.drawn), a.fault) for a in attempts]


@pytest.mark.parametrize("language", TRANSLATED)
def test_a_translated_report_reads_as_the_english_one(folder, language):
    for name in ("responses-abandoned.csv", "responses-all-tries.csv"):
        assert outline(saved(folder, translated(name, language))) == outline(MOODLE / name)
    table = translated("responses-all-tries.csv", language)

    def without(place):
        return [[c for n, c in enumerate(row) if n < 8 or (n - 8) % 3 != place] for row in table]

    assert "question text ticked" in refusal("grade", folder, saved(folder, without(0)))
    assert "may not hold the students'" in refusal("grade", folder, saved(folder, without(1)))
    assert shares(folder, saved(folder, without(2))) == {1: 1, 2: 1, 3: 1}


@pytest.fixture(scope="module")
def new_quiz(exam):
    """An exam of two variants, and a function that writes its report from each student's blocks."""
    made = exam(
        '[[question]]\nid = "q"\nkind = "minimax"\ntree = "[[5,9],[-3,0]]"\nask = { nodes = 2 }',
        "id,name\na,Student A\nb,Student B\nc,Student C\n",
    )
    run("export", made.folder, "--format", "json", "--out", made.home / "variants")
    text = (made.home / "variants").read_text(encoding="utf-8")
    code, _ = find_code("Variant " + text.partition('"code"')[2].split('"')[1])

    def report(blocks, question=f"Variant {code}. Fill in N2; N3."):
        header = ["Name", "ID", "SISID", "SectionIDs", "Submitted", "ElapsedTime", "Attempt"]
        table = [[*header, "ItemID", "ItemType", question, "EarnedPoints", "Status", "NoResponse"]]
        for number, (student, (item, response)) in enumerate(blocks.items(), 700):
            who = [f"Student {student.upper()}", number, student, 1]
            block = [item, "rich-fill-blank", response, 0, "Graded"] if item else [""] * 5
            table.append([*who, "2026-03-02 10:30:00 UTC", "00:10:00", 1, *block, 0])
        return saved(made.home, table)

    return made, report


def test_new_quizzes_is_read_where_every_blank_is_there(new_quiz):
    made, report = new_quiz
    path = report({"a": ("41", "5,-3"), "b": ("41", "5"), "c": ("", "")})
    assert made.scores(path) == {"a": 2, "b": 0}
    causes = {row["student"]: row["cause"] for row in made.review}
    assert "one for one" in causes["b"] and "variant's code" in causes["c"]


def test_new_quizzes_is_named_where_the_variant_is_not_certain(new_quiz):
    made, report = new_quiz
    made.grade(report({"a": ("41", "5,-3"), "b": ("42", "5,-3")}))
    assert [row["student"] for row in made.review if "several items" in row["cause"]] == ["a", "b"]
    no_code = report({"a": ("41", "5,-3")}, question="Root value?")
    assert "New Quizzes" in refusal("grade", made.folder, no_code)
