"""Routes."""

from flask import Blueprint

pages = Blueprint("scores", __name__)
