"""Who a row belongs to, under the headers of seven languages."""

import pytest

from autograde.errors import TableError
from autograde.tables.answer_rows import read_answers
from autograde.tables.roster import read_roster

from support.commands import refusal, rows, run
from support.exams import given

BLUEPRINT = given("[1,2]", "value = 2")
EMAIL = "ann@example.edu"


def students(tmp_path, text, **options):
    (tmp_path / "roster.csv").write_bytes(text.encode())
    return [(s.id, s.name) for s in read_roster(tmp_path / "roster.csv", **options).students]


# The first name, last name, number and address of Moodle's grade export, and of typed lists.
ROSTERS = [
    "Vorname,Nachname,ID-Nummer,E-Mail-Adresse",
    "Nombre,Apellido(s),Número de ID,Dirección de correo",
    "Prénom,Nom de famille,Numéro d’identification,Adresse de courriel",
    "Nome,Apelido,Número de identificação (ID),E-mail",
    "Nome,Sobrenome,Número de identificação,Endereço de email",
    "Nome,Cognome,Codice identificativo,Indirizzo email",
    "Voornaam,Achternaam,Nummer (ID),E-mailadres",
    "Vorname,Nachname,Matrikelnummer,E-Mail-Adresse",
    "Vorname,Name,Matr.-Nr.,Mail",
    "NOMBRES,APELLIDOS,Nº de matricula,Correo electronico",
    "Prenom,Nom,N° étudiant,Courriel",
    "prénom,nom,Numero d'etudiant,Adresse e-mail",
    "Nome,Cognome,Matricola,Email",
    "Roepnaam,Naam,Studentnummer,E-mail",
    "First name,Name,Student No.,E-mail",
]


@pytest.mark.parametrize("header", ROSTERS)
def test_a_translated_roster_gives_ids_names_and_a_gradebook(exam, header):
    made = exam(BLUEPRINT, f"Kurs 1\n{header}\nAnn,Lee,00123,{EMAIL}\n")
    assert [(row["student"], row["name"]) for row in made.key.values()] == [("00123", "Ann Lee")]
    assert made.scores(made.file(f"{header.split(',')[3]},q.value\n{EMAIL},2\n")) == {"00123": 2}
    run("gradebook", made.folder, "--format", "moodle", "--column", "Quiz")
    assert rows(made.folder / "gradebook-moodle.csv") == [{"Email address": EMAIL, "Quiz": "2"}]
    run("gradebook", made.folder, "--format", "canvas")
    assert rows(made.folder / "gradebook-canvas.csv")[1]["SIS User ID"] == "00123"


@pytest.mark.parametrize(
    ("header", "row", "name"),
    [
        ("Nom", "Ann Lee", "Ann Lee"),
        ("Nom,Prénom", "Martin,Martin", "Martin Martin"),
        ("Name,First name", "Ann Lee,Ann", "Ann Lee"),
        ("Name,Vorname,Nachname", "Dr Ann Lee,Ann,Lee", "Dr Ann Lee"),
        ("Nom,Prénom", "Lee,", "Lee"),
        ("Apellidos y nombre", "Lee Ann", "Lee Ann"),
        ("Primer apellido,Segundo apellido,Nombre", "Lee,Roe,Ann", "Ann Lee Roe"),
        ("Achternaam,Tussenvoegsel,Voornaam", "Lee,van der,Ann", "Ann van der Lee"),
        ("Alumno", "Ann Lee", "Ann Lee"),
        ("Student", "Ann Lee", "Ann Lee"),
    ],
)
def test_a_name_is_put_together_from_its_pieces(tmp_path, header, row, name):
    assert students(tmp_path, f"{header},Matrícula\n{row},77\n") == [("77", name)]


def test_a_student_column_that_holds_ids_is_the_id(tmp_path):
    assert students(tmp_path, f"Estudiante,Correo\ns1,{EMAIL}\n") == [("s1", "")]
    assert students(tmp_path, "student,student id\nann,77\n") == [("ann", "")]


def test_names_are_read_beside_a_column_that_the_user_names(tmp_path):
    text = "Platz,Vorname,Nachname\n7,Ann,Lee\n"
    assert students(tmp_path, text, id_column="Platz") == [("7", "Ann Lee")]


@pytest.mark.parametrize("title", ["Nr.", "N°", "Nº", "No.", "#", "Número", "Lfd. Nr."])
def test_a_numbering_column_is_not_the_id(tmp_path, title):
    text = f"{title},Name,Matrikelnummer\n1,Ann,77\n2,Bo,78\n"
    assert students(tmp_path, text) == [("77", "Ann"), ("78", "Bo")]
    with pytest.raises(TableError, match="no id column"):
        students(tmp_path, f"{title},Name\n1,Ann\n")


@pytest.mark.parametrize(
    "header",
    [
        "ID,Startzeit,Fertigstellungszeit,E-Mail,Name",
        "Id,Hora de inicio,Hora de finalización,Correo electrónico,Nombre",
        "ID,Heure de début,Heure de fin,Adresse de messagerie,Nom",
        "ID,Hora de início,Hora de conclusão,Email,Nome",
        "ID,Ora di inizio,Ora di completamento,Posta elettronica,Nome",
        "ID,Begintijd,Tijd van voltooien,E-mail,Naam",
    ],
)
def test_microsoft_forms_gives_the_address_the_name_and_the_time(tmp_path, header):
    text = f"{header},q.value\n4,2026-03-02 09:00,2026-03-02 09:30,{EMAIL},Ann Lee,2\n"
    assert students(tmp_path, text) == [(EMAIL, "Ann Lee")]
    [row] = read_answers(tmp_path / "roster.csv", ["q.value"]).rows
    assert (row.ids, row.name, row.submitted) == ((EMAIL,), "Ann Lee", "2026-03-02 09:30")


def test_a_forms_numbering_never_meets_a_roster_numbered_alike(exam):
    made = exam(BLUEPRINT, "id,name\n1,Ann\n2,Bo\n")
    row = "1,2026-03-02 09:00,2026-03-02 09:30,anonymous,,2\n"
    polish = "ID,Godzina rozpoczęcia,Godzina ukończenia,Adres e-mail,Nazwa,q.value\n"
    assert "no student or paper column" in refusal("grade", made.folder, made.file(polish + row))
    german = "ID,Startzeit,Fertigstellungszeit,E-Mail,Name,q.value\n"
    assert made.scores(made.file(german + row)) == {}
    assert "names no student" in made.review[0]["cause"]


def test_totals_and_test_students_get_no_paper_in_any_language(tmp_path):
    text = "Name,Matrikelnummer,Punkte,Vorname\nSumme,77,3,Ann\nSumme,,3,\n"
    assert students(tmp_path, text) == [("77", "Ann Summe")]
    assert "line 3: 'Summe' is taken for a total" in read_roster(tmp_path / "roster.csv").notices[0]
    canvas = 'Student,ID,SIS Login ID,Section\n"Lee, Ann",7,ann,A\n"prueba, Estudiante de",8,f3,A\n'
    assert students(tmp_path, canvas) == [("7", "Lee, Ann")]


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text,
        lambda text: text.upper().replace(",", ";"),
        lambda text: "Marks of the midterm\n" + text.replace(",mistakes", ",notes"),
        lambda text: text.replace(",max,", ",out of,"),
    ],
)
def test_a_copy_of_the_marks_is_never_answers(exam, change):
    made = exam(BLUEPRINT)
    assert made.scores(made.file("student,q.value,score,max\na,2,,\n")) == {"a": 2}
    copy = made.file(change((made.folder / "grades.csv").read_text(encoding="utf-8")))
    assert "holds marks" in refusal("grade", made.folder, copy)
