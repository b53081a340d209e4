"""Routes."""

from flask import Blueprint

pages = Blueprint("platforms", __name__)
