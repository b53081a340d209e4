"""What an instructor says of an account: who it is, that it is to be ignored, or that it is not."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from autograde.course.ending_links import end_paper_links
from autograde.course.roster import Member, members_numbered
from autograde.course.store import Course
from autograde.errors import Confirm, CourseError
from autograde.exam.store import WAIT_SECONDS
from autograde.lti.accounts import (
    Account,
    account_numbered,
    accounts_in,
    accounts_tied_to,
    changing_accounts,
    store_account,
)
from autograde.lti.matching import look_up, with_new_student
from autograde.lti.score_report import has_another_s_grade

CHANGED = "that has changed since you were shown it. Look again."


class Case(NamedTuple):
    """An account that is nobody's, and the students whose it could be."""

    account: Account
    candidates: list[Member]


def cases_of(course: Course, accounts: Sequence[Account]) -> list[Case]:
    """Return each of these accounts with its candidates, as the roster is now."""
    cases = []
    for account, found in zip(accounts, look_up(course, accounts), strict=True):
        members = [*found.by_id, *members_numbered(course, account.claims), *found.by_name]
        cases.append(Case(account, list({each.number: each for each in members}.values())))
    return cases


def likely_cases(course: Course, cases: Sequence[Case]) -> list[Case]:
    """Pick the cases that agree in name with just one student, whom no other account could be."""
    claims = Counter(member.number for case in cases for member in case.candidates)
    return [
        Case(account, candidates)
        for account, candidates in cases
        if account.doubt in ("name only", "other number")
        and len(candidates) == 1
        and claims[candidates[0].number] == 1
        and not accounts_tied_to(course, candidates[0].number)
    ]


def tie_likely(course: Course, last: int, count: int) -> None:
    """Tie the `count` likely cases that were shown, when the latest to wait was numbered `last`."""
    with changing_accounts(course, WAIT_SECONDS):
        likely = likely_cases(course, cases_of(course, accounts_in(course, "waiting")))
        shown = [case for case in likely if case.account.number <= last]
        if len(shown) != count:
            raise CourseError(CHANGED)
        with course.transaction():
            for account, [member] in shown:
                store_account(course, _chosen(account, member))


def tie(course: Course, number: int, member: Member, confirm: Confirm) -> tuple[Account, list[str]]:
    """Say that an account is a student's, and return it with any notices.

    `confirm` is asked first if the student has another in that platform, which is then untied.
    """
    with changing_accounts(course, WAIT_SECONDS):
        account = _untied(course, number)
        others = [a for a in accounts_tied_to(course, member.number) if a.issuer == account.issuer]
        if others:
            confirm(
                [
                    f"Student {member.id} is already matched to the account of {others[0].label}. "
                    "That account would lose their papers, and wait to be matched."
                ]
            )
        with course.transaction():
            for other in others:
                store_account(course, _undone(other))
            store_account(course, _chosen(account, member))
    return account, _part(course, others[0], member) if others else []


def add_as_new(course: Course, number: int) -> Member:
    """Put an account's user on the roster as a new student, and return them."""
    with changing_accounts(course, WAIT_SECONDS):
        account = _untied(course, number)
        [found] = look_up(course, [account])
        taken = [text for each in found.by_id for text in (each.id, *each.identifiers.values())]
        with course.transaction():
            account = with_new_student(course, account, taken)
            store_account(course, account)
    return members_numbered(course, [account.student])[0]


def ignore(course: Course, number: int) -> Account:
    """Leave an account's user off the roster, until someone says who they are."""
    with changing_accounts(course, WAIT_SECONDS), course.transaction():
        account = _untied(course, number)
        store_account(course, account._replace(state="ignored"))
    return account


def reconsider(course: Course, number: int) -> Account:
    """Have an account that was ignored wait again."""
    with changing_accounts(course, WAIT_SECONDS), course.transaction():
        account = _untied(course, number)
        store_account(course, account._replace(state="waiting"))
    return account


def untie(course: Course, number: int, member: Member) -> tuple[Account, list[str]]:
    """Take a student from an account, and end the links that it has been given to their papers."""
    with changing_accounts(course, WAIT_SECONDS), course.transaction():
        account = account_numbered(course, number)
        if account is None or account.student != member.number:
            raise CourseError(CHANGED)
        store_account(course, _undone(account))
    return account, _part(course, account, member)


def _part(course: Course, account: Account, member: Member) -> list[str]:
    """End a student's paper links, and return notices of what an account keeps of theirs.

    Call it once the account is untied, or that could still fetch the new links.
    """
    notices = end_paper_links(course, [member])
    if has_another_s_grade(course, account.issuer, account.sub):
        notices.append(
            f"The gradebook still gives {account.label} marks of student {member.id}. Each is "
            "listed under Differs on its exam's Gradebook tab until it is replaced or removed."
        )
    return notices


def _untied(course: Course, number: int) -> Account:
    account = account_numbered(course, number)
    if account is None or account.student:
        raise CourseError(CHANGED)
    return account


def _chosen(account: Account, member: Member) -> Account:
    return account._replace(state="chosen", doubt="", claims=(), student=member.number)


def _undone(account: Account) -> Account:
    return account._replace(state="waiting", doubt="undone", claims=(account.student,), student=0)
