"""The headers that are known, in English, German, Spanish, French, Portuguese, Italian and Dutch.

Each list is in order of preference. Headers are compared by `term`, so one spelling stands for
many.
"""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

from autograde.tables.model import header_key

_SMALL_WORDS = frozenset(
    {"d", "da", "de", "del", "dell", "dello", "des", "di", "do", "du", "l", "la", "van"}
    | {"your", "dein", "deine", "ihr", "ihre", "tu", "su", "ton", "votre", "seu", "tuo", "uw", "je"}
)
_NUMBER_WORDS = frozenset({"n", "no", "nr", "nro", "num", "number", "numero", "nummer"})
_LONGEST_TITLE = 80


def _titles(*groups: str) -> tuple[str, ...]:
    return tuple(title.strip() for group in groups for title in group.split(","))


# These head the student's id in some tables, and the name in others.
STUDENT = _titles(
    "student",
    "studentin, student in, studierende, studierende r, teilnehmer, teilnehmer in",
    "estudiante, alumno, alumno a",
    "étudiant, étudiant e, élève",
    "aluno, aluno a, estudante",
    "studente",
    "leerling, cursist",
)
# The student's id, or a system's own number for the student or the row.
PLAIN_ID = ("id",)
STUDENT_NUMBERS = _titles(
    "student id, studentid, student number, student no, roll number, roll no, rollno, roll",
    "registration number, reg no, enrollment number, enrolment number, matric number",
    "matriculation number",
    "matrikelnummer, matrikel nr, matrikel, matr nr, mat nr, mtknr, immatrikulationsnummer",
    "studierendennummer, studentennummer, studierenden id, studenten id, leginummer, legi nr",
    "studenten nr, studierenden nr",
    "matrícula, número de matrícula, número de estudiante, número de alumno, id de estudiante",
    "id de alumno, código de estudiante, código de alumno, número de cuenta, número de control",
    "legajo, carné, carnet, nia, niu",
    "numéro étudiant, code étudiant, id étudiant, identifiant étudiant, matricule",
    "numéro de matricule, code permanent, numéro apogée",
    "número de aluno, número de estudante, id do aluno, número mecanográfico, ra",
    "matricola, numero di matricola, id studente, codice studente",
    "studentnummer, leerlingnummer, stamnummer",
)
CANDIDATE_NUMBERS = ("candidate number",)
# What a learning system calls the number that the institution gave.
SYSTEM_NUMBERS = _titles(
    "sis user id, sis id, sid, id number, idnumber, orgdefinedid, org defined id",
    "id nummer",
    "número de id",
    "numéro d identification, id sis",
    "número de identificação id, número de identificação",
    "codice identificativo",
    "nummer id",
)
USER_IDS = _titles("user id, userid, benutzer id, identificación, id de usuario, gebruikers id")
LOGINS = _titles(
    "netid, username, user name, sis login id, login",
    "anmeldename, benutzername, nutzername, benutzerkennung",
    "nombre de usuario, usuario",
    "nom d utilisateur, identifiant",
    "nome de utilizador, nome de usuário, identificação de usuário, utilizador",
    "nome utente",
    "gebruikersnaam",
)
EMAILS = _titles(
    "email, email address, e mail, e mail address",
    "e mail adresse, mailadresse, mail",
    "dirección de correo, dirección de correo electrónico, correo electrónico, correo",
    "dirección email",
    "adresse de courriel, adresse e mail, adresse mail, adresse de messagerie, courriel, mél",
    "adresse électronique",
    "endereço de e mail, correio eletrónico, endereço eletrónico",
    "indirizzo email, posta elettronica, indirizzo di posta elettronica",
    "e mailadres, mailadres",
)
# Identity cards, which some universities go by.
DOCUMENT_NUMBERS = _titles("dni, nif, dni nie, rut, cédula, cpf, codice fiscale")

# Alone, these head the whole name. Beside one half of it, they head the other.
PLAIN_NAMES = _titles("name, nombre, nom, nome, naam")
FULL_NAMES = _titles(
    "full name, student name, fullname, display name",
    "vollständiger name, vor und nachname, name vorname, nachname vorname, vorname nachname",
    "vorname name",
    "nombre completo, nombre completo del usuario, nombre y apellidos, nombre y apellido",
    "apellidos y nombre, apellidos y nombres, apellido y nombre, apellidos nombre",
    "nombres y apellidos, nombre apellido s, nombre del estudiante, nombre del alumno",
    "nom complet, nom complet de l utilisateur, nom et prénom, prénom et nom, nom prénom",
    "prénom nom, prénom nom de famille, nom de l étudiant",
    "nome completo, nome completo do utilizador, nome do aluno, nome do estudante",
    "nome e sobrenome, nome sobrenome, nome apelido",
    "nome completo dell utente, nome e cognome, cognome e nome, nome cognome, cognome nome",
    "nominativo, nome studente",
    "volledige naam, volledige naam van de gebruiker, voor en achternaam, naam student",
    "studentnaam, voornaam achternaam",
)
FIRST_NAMES = _titles(
    "first name, firstname, given name, forename, first",
    "vorname, vornamen, rufname",
    "nombres, nombre de pila, primer nombre",
    "prénom, prénoms",
    "nome próprio, primeiro nome",
    "voornaam, roepnaam, voorletters",
)
NAME_PREFIXES = _titles("tussenvoegsel, tussenvoegsels, voorvoegsel, voorvoegsels")
LAST_NAMES = _titles(
    "last name, lastname, surname, family name, last",
    "nachname, familienname, zuname",
    "apellidos, apellido, primer apellido, apellido paterno, apellido 1",
    "nom de famille, nom d usage, nom patronymique",
    "sobrenome, apelido, apelidos, último nome",
    "cognome",
    "achternaam, familienaam",
)
SECOND_LAST_NAMES = _titles("segundo apellido, apellido materno, apellido 2")

# Microsoft Forms' two times.
FORM_STARTS = _titles(
    "start time, startzeit, hora de inicio, heure de début, ora di inizio, begintijd"
)
FORM_ENDS = _titles(
    "completion time, fertigstellungszeit, hora de finalización, heure de fin, hora de conclusão",
    "ora di completamento, tijd van voltooien, abschlusszeit, voltooiingstijd",
)
TIMESTAMPS = _titles(
    "timestamp, zeitstempel, marca temporal, marca de tiempo, horodateur, horodatage",
    "carimbo de data hora, informazioni cronologiche, tijdstempel",
    *FORM_ENDS,
    "submitted, submitted at, submission time, completed, date and time, date time",
    "beendet, abgeschlossen, abgegeben, eingereicht, abgabezeit, abgabezeitpunkt, zeitpunkt",
    "finalizado, completado, enviado, entregado, presentado, fecha y hora, fecha de envío",
    "terminé, terminé le, soumis, envoyé, date et heure, date de soumission",
    "terminada, completo, concluído, data e hora, data hora",
    "completato, terminato, inviato, consegnato, data e ora",
    "voltooid, beëindigd, ingeleverd, ingediend, datum en tijd",
)
TIMES = _titles("time, uhrzeit, zeit, hora, heure, ora, orario, tijd, tijdstip")
DATES = _titles("date, datum, fecha, data")

PAPERS = _titles("paper, paper code, code")
QUESTIONS = _titles("question, frage, pregunta, pergunta, questão, domanda, vraag")
PARTS = _titles("part, column, item, teil, parte, partie, onderdeel")
ANSWERS = _titles(
    "answer, response, antwort, respuesta, réponse, resposta, risposta, risposta data, antwoord"
)
STATUSES = _titles("status, state, estado, statut, état, situação, stato")

# These are cells, not headers.
ANONYMOUS = _titles("anonymous, anonym, anónimo, anonyme, anoniem")
TOTALS = _titles(
    "total, overall average",
    "gesamt, summe, gesamtdurchschnitt, promedio general, moyenne globale, média, média geral",
    "totale, media generale, totaal, algemeen gemiddelde",
)
TEST_STUDENTS = _titles(
    "test student, testteilnehmer, teststudent, estudiante de prueba, étudiant test",
    "étudiant d essai, aluno de teste, studente di prova, testcursist",
)


def term(title: str) -> str:
    """A header without its case, accents, spacing, punctuation and small words.

    `N° étudiant` and `Numero d'etudiant` are one term, and so are `Apellido(s)` and `apellidos`.
    """
    return _term(title) if len(title) <= _LONGEST_TITLE else ""


@lru_cache(maxsize=4096)
def _term(title: str) -> str:
    letters = unicodedata.normalize("NFD", header_key(title))
    words = "".join(letter for letter in letters if not unicodedata.combining(letter)).split()
    return "".join(
        "nr" if word in _NUMBER_WORDS else word for word in words if word not in _SMALL_WORDS
    )


@cache
def _ranks(titles: tuple[str, ...]) -> dict[str, int]:
    terms = dict.fromkeys(map(term, titles))
    return {known: rank for rank, known in enumerate(terms)}


def is_among(title: str, titles: tuple[str, ...]) -> bool:
    """Whether a header is one of `titles`, however it is spelt."""
    return term(title) in _ranks(titles)


def columns_headed(header: Sequence[str], titles: Iterable[str]) -> list[int]:
    """The first column under each of `titles`, in their order."""
    ranks = _ranks(tuple(titles))
    found: dict[int, int] = {}
    for column, title in enumerate(header):
        if (rank := ranks.get(term(title))) is not None:
            found.setdefault(rank, column)
    return [found[rank] for rank in sorted(found)]


def column_headed(header: Sequence[str], titles: Iterable[str]) -> int | None:
    """The column under the earliest of `titles` that the header has."""
    return next(iter(columns_headed(header, titles)), None)
