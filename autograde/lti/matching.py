"""Finding a platform's students on the roster, and adding those who are plainly new.

Users may be able to edit their own name, email and number. So an account is matched only once, and
never to a student whom another account has or claims.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from autograde.course.roster import (
    Member,
    add_students,
    member_numbered,
    member_with_id,
    roster_version,
    store_member,
    with_email,
)
from autograde.course.roster_index import candidates_for
from autograde.course.roster_matches import Candidates, free_id
from autograde.course.store import Course
from autograde.exam.student_ids import loose
from autograde.issuing.names import may_be_one_name
from autograde.lti.accounts import Account, Doubt, account_of, accounts_tied_to, store_account
from autograde.lti.enrolments import has_taught
from autograde.tables.roster import Student, student_fault


class Found(NamedTuple):
    """The students whom an account's number or email could mean, and those who have its name."""

    by_id: list[Member]
    by_name: list[Member]


def look_up(course: Course, accounts: Sequence[Account]) -> list[Found]:
    """Say whom each account could be. Call it outside any transaction."""
    candidates = candidates_for(course, (row for each in accounts for row in _rows(each)))
    return [_found(candidates, account) for account in accounts]


def enter_accounts(course: Course, accounts: Iterable[Account]) -> None:
    """Match, add or hold each account that is new. Hold `changing_accounts` for it."""
    new, named = [], []
    for account in {(each.issuer, each.sub): each for each in accounts}.values():
        if (known := account_of(course, account.issuer, account.sub)) is None:
            new.append(account)
        elif account.name and not known.name:
            named.append(known._replace(name=account.name, email=known.email or account.email))
    while new or named:
        version, decided = roster_version(course), _decided(course, new)
        with course.transaction():
            # The work is done outside the transaction, so the roster may have changed meanwhile.
            if version != roster_version(course):
                continue
            for account in decided:
                is_new = account.state == "added"
                store_account(course, with_new_student(course, account) if is_new else account)
            for account in named:
                _give_name(course, account)
        return


def with_new_student(course: Course, account: Account, taken: Iterable[str] = ()) -> Account:
    """Add a student for an account, under none of the ids that are `taken` by others."""
    spellings = set(map(loose, taken))
    own = [text for text in account.ids if loose(text) not in spellings]
    wanted = next(text for text in (*own, account.made_id) if not student_fault(Student(text)))
    student_id = free_id(wanted, lambda text: member_with_id(course, text) is not None)
    identifiers = with_email({}, account.email if account.email in own else "")
    [number] = add_students(course, [Student(student_id, account.name, identifiers)])
    return account._replace(state="added", doubt="", claims=(), student=number)


def _rows(account: Account) -> list[Student]:
    """Return an account as a row for each id, since an exact id would hide whom the other means."""
    return [Student(text, account.name) for text in account.ids] or [Student("", account.name)]


def _found(candidates: Candidates, account: Account) -> Found:
    rows = _rows(account)
    by_id = {each.number: each for row in rows if row.id for each in candidates.by_id(row)}
    return Found(list(by_id.values()), candidates.by_name(rows[0]))


def _decided(course: Course, accounts: Sequence[Account]) -> list[Account]:
    """Return new accounts with their states. One that is `added` has no student yet."""
    matches = look_up(course, accounts)
    query = "SELECT value FROM lti_accounts, json_each(claims) WHERE state = 'waiting'"
    claims = Counter(number for (number,) in course.db.execute(query))
    claims.update(member.number for found in matches for member in found.by_id)
    decided, added_ids = [], set[str]()
    for account, found in zip(accounts, matches, strict=True):
        ids = set(map(loose, account.ids))
        doubt = _doubt(course, account, found, claims) or ("rival" if ids & added_ids else "")
        if doubt:
            claimed = tuple(member.number for member in found.by_id)
            decided.append(account._replace(doubt=doubt, claims=claimed))
        elif found.by_id:
            decided.append(account._replace(state="matched", student=found.by_id[0].number))
        else:
            decided.append(account._replace(state="added"))
            added_ids |= ids
    return decided


def _doubt(course: Course, account: Account, found: Found, claims: Counter[int]) -> Doubt:
    if has_taught(course, account.issuer, account.sub):
        return "teacher"
    if not found.by_id:
        return "name only" if found.by_name else ""
    if len(found.by_id) > 1:
        return "several"
    [member] = found.by_id
    if accounts_tied_to(course, member.number):
        return "taken"
    if not may_be_one_name(account.name, member.name):
        return "other name"
    if claims[member.number] > 1:
        return "rival"
    return "other number" if _has_other_number(account, member) else ""


def _has_other_number(account: Account, member: Member) -> bool:
    """Whether an account's student number looks like a student's id, but is none of their ids."""
    number, own = account.student_number, (member.id, *member.identifiers.values())
    is_alike = number.isdigit() and member.id.isdigit() and len(number) == len(member.id)
    return is_alike and loose(number) not in map(loose, own)


def _give_name(course: Course, account: Account) -> None:
    """Store a name that was withheld at first. A student who was added without one gets it too."""
    store_account(course, account)
    member = member_numbered(course, account.student)
    if account.state == "added" and member and not member.name:
        store_member(course, member._replace(name=account.name))
