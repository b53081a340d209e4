"""Which columns of a table say who a student is."""

from collections.abc import Sequence

from autograde.tables.model import header_key

# In order of preference.
ID_HEADERS = (
    *("student", "id", "student id", "studentid", "student number", "student no", "roll number"),
    *("roll no", "rollno", "roll", "registration number", "reg no", "enrollment number"),
    *("enrolment number", "matric number", "matriculation number", "candidate number"),
    *("sis user id", "sis id", "sid", "id number", "idnumber", "orgdefinedid", "org defined id"),
    *("user id", "userid", "netid", "username", "user name", "sis login id", "login", "email"),
    *("email address", "e mail", "e mail address"),
)
FULL_NAMES = ("name", "full name", "student name", "fullname", "display name")
FIRST_NAMES = ("first name", "firstname", "given name", "forename", "first")
LAST_NAMES = ("last name", "lastname", "surname", "family name", "last")
NAME_HEADERS = (*FULL_NAMES, *FIRST_NAMES, *LAST_NAMES)


def is_canvas(keys: Sequence[str]) -> bool:
    return "id" in keys and ("sis login id" in keys or {"student", "section"} <= set(keys))


def id_columns(header: Sequence[str]) -> list[int]:
    """The columns that may hold an id, the likeliest first."""
    keys = [header_key(title) for title in header]
    not_ids = set()
    if "start time" in keys and "completion time" in keys:
        not_ids.add("id")  # Microsoft Forms numbers its responses under this header.
    if is_canvas(keys) or ("student" in keys and "id" in keys):
        not_ids.add("student")  # Beside an id, this column holds the name.
    return [keys.index(key) for key in ID_HEADERS if key in keys and key not in not_ids]


def clean_id(text: str, header: Sequence[str]) -> str:
    """Brightspace starts each id with `#`, which is not part of it."""
    return text.removeprefix("#") if header[-1].startswith("End-of-Line") else text
