"""All the routes for LTI, and the staff's page that gathers their parts."""

from flask import Blueprint, render_template

from autograde.studio.lti import (
    connections,
    framing,
    launches,
    opening,
    people,
    picker,
    platforms,
    registration,
    scores,
)

public = Blueprint("lti", __name__, url_prefix="/lti")
pages = Blueprint("lti", __name__, url_prefix="/lti")

for _part in (registration.public, framing.public, launches.public, opening.public, picker.public):
    public.register_blueprint(_part)
for _part in (platforms.pages, connections.pages, people.pages, scores.pages):
    pages.register_blueprint(_part)


@pages.get("")
def overview() -> str:
    """Show the platforms, their courses, who waits to be matched, and how marks are getting on."""
    return render_template("lti/overview.html")
