"""Practice and the stepper. Neither stores anything, and both can be switched off."""

import re
from typing import Any

from flask import Blueprint, abort, redirect, render_template, request, url_for
from werkzeug.wrappers import Response

from autograde.display.question_json import posed_json
from autograde.errors import AutogradeError
from autograde.exam.marks import PartMark, StudentMarks
from autograde.grading.scoring import mark_question
from autograde.kinds import all_habits
from autograde.question.model import Question
from autograde.web import stepper_frames as stepping
from autograde.web import views
from autograde.web.service import (
    PRACTICE_PER_ADDRESS,
    Answers,
    body,
    checked,
    limit,
    service,
    unreadable,
)
from autograde.workflow import practice as practising
from autograde.workflow.practice import Exercise

pages = Blueprint("practice", __name__)


@pages.before_request
def _guard() -> None:
    if not service().allows_practice():
        abort(403, "Practice is switched off for now.")
    limit(PRACTICE_PER_ADDRESS)


def _address(exercise: Exercise, endpoint: str = "practice.exercise") -> str:
    return url_for(endpoint, recipe=exercise.recipe, seed=exercise.seed, trap=exercise.trap or None)


def _find(recipe: str, seed: str) -> tuple[Exercise, Question]:
    found = Exercise(recipe, seed, request.args.get("trap", ""))
    if not (re.fullmatch(r"[\w-]{1,40}", seed) and practising.exists(found)):
        abort(404, "There is no such exercise.")
    return found, practising.question_for(found)


def _mark(question: Question, cells: dict[str, str]) -> dict[str, PartMark]:
    typed = {column.partition(".")[2]: text for column, text in cells.items()}
    return mark_question(question.posed, question.key, typed)


@pages.get("/practice")
def topics() -> str:
    return render_template(
        "topics.html", topics=practising.topics(), levels=practising.DIFFICULTIES
    )


@pages.get("/practice/new")
def new() -> Response:
    found = practising.new_exercise(request.args.get("topic"), request.args.get("difficulty"))
    return redirect(
        _address(found or abort(404, "There is no exercise on that topic at that level."))
    )


@pages.route("/practice/<recipe>/<seed>", methods=["GET", "POST"])
def exercise(recipe: str, seed: str) -> str:
    found, question = _find(recipe, seed)
    posed, about = question.posed, practising.practice_recipes()[recipe]
    typed: dict[str, str | int | None] = {c: " ".join(texts) for c, texts in request.form.lists()}
    cells = checked(typed, [posed])
    shown = {
        "recipe": about,
        "address": _address(found),
        "trap": found.trap,
        "habits": all_habits(),
    }
    # An answer that cannot be read is sent back to be mended, before anything is given away.
    if (causes := unreadable(cells, [posed])) or request.method == "GET":
        return render_template(
            "exercise.html", form=views.form(posed), answers=cells, causes=causes, **shown
        )
    marks = _mark(question, cells)
    following = practising.next_exercise(found, marks)
    return render_template(
        "result.html",
        result=views.marked(question, marks, with_key=True),
        is_right=all(mark.status == "right" for mark in marks.values()),
        following=_address(following),
        next_trap=following.trap,
        stepper=stepping.address_for(question, about),
        **shown,
    )


@pages.get("/api/practice")
def list_recipes() -> dict[str, Any]:
    return {"recipes": [recipe.as_json() for recipe in practising.practice_recipes().values()]}


@pages.get("/api/practice/<recipe>/<seed>")
def read_exercise(recipe: str, seed: str) -> dict[str, Any]:
    return posed_json(_find(recipe, seed)[1].posed)


@pages.post("/api/practice/<recipe>/<seed>")
def check_exercise(recipe: str, seed: str) -> dict[str, Any]:
    found, question = _find(recipe, seed)
    marks = _mark(question, checked(body(Answers).answers, [question.posed]))
    line = StudentMarks(
        "", "", "", {}, {f"q.{part}": mark for part, mark in marks.items()}
    ).as_json()
    return {key: line[key] for key in ("score", "max", "parts")} | {
        "solution": views.explained_json(question, marks),
        "next": _address(practising.next_exercise(found, marks), "practice.read_exercise"),
    }


@pages.get("/stepper")
def stepper() -> tuple[str, int]:
    given = stepping.DEFAULTS | {k: v for k, v in request.args.items() if k in stepping.DEFAULTS}
    try:
        figure, steps = stepping.steps_of(given)
    except AutogradeError as error:
        return render_template("stepper.html", given=given, error=str(error)), 400
    return render_template(
        "stepper.html", given=given, error="", board=views.board(figure), steps=steps
    ), 200


@pages.get("/api/steps")
def read_steps() -> dict[str, Any]:
    return {"steps": stepping.steps_of(stepping.DEFAULTS | request.args.to_dict())[1]}
