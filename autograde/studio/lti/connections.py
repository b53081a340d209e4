"""The staff's card of a platform's courses, from which they are connected or declined."""

from flask import Blueprint, request

from autograde.lti.contexts import Context, contexts_of, set_state
from autograde.lti.platforms import Platform, platforms_of
from autograde.studio.service import current_course
from autograde.web.forms import Outcome, acting

pages = Blueprint("connections", __name__)


@pages.app_template_global()
def lti_contexts() -> list[tuple[Context, Platform]]:
    """List the contexts of the approved platforms, each with its platform."""
    with current_course() as course:
        platforms = {platform.number: platform for platform in platforms_of(course)}
        contexts = contexts_of(course)
    return [(each, platforms[each.platform]) for each in contexts if each.platform in platforms]


@pages.post("/courses/connect")
@acting("studio.lti.overview")
def connect() -> Outcome:
    """Let a context's teachers pick exams, and its students sit them."""
    with current_course() as course:
        context = set_state(course, request.form.get("context", 0, int), "connected")
    return Outcome(f"“{context.label}” is connected. Its teachers can now choose exams for it.")


@pages.post("/courses/decline")
@acting("studio.lti.overview")
def decline() -> Outcome:
    """Turn down a context's request, or disconnect it."""
    with current_course() as course:
        context = set_state(course, request.form.get("context", 0, int), "declined")
    if context.state != "connected":
        return Outcome(f"“{context.label}” is declined. It gets nothing from this studio.")
    return Outcome(
        f"“{context.label}” is disconnected. Its activities open nothing, and it is sent no more "
        "marks. Its students keep their papers, and a paper that is open still saves."
    )
