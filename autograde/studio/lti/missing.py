"""What the routes for LTI say where its extra is not installed."""

from flask import Blueprint, abort, render_template

public = Blueprint("lti", __name__, url_prefix="/lti")
pages = Blueprint("lti", __name__, url_prefix="/lti")


@public.route("/<any(register, login, launch, jwks, 'canvas.json'):name>", methods=["GET", "POST"])
def refuse(name: str) -> str:
    """Tell whoever came from a learning system that nothing is set up."""
    abort(501, "This studio is not set up for learning systems. Tell whoever runs it.")


@pages.get("")
def overview() -> str:
    """Say what to install."""
    return render_template("lti/missing.html")
