"""The studio's routes for LTI: those that a platform calls, and the staff's pages about it.

They need the `lti` extra. Without it, `missing` stands in for them all.
"""

from importlib.util import find_spec

from flask import Blueprint

_LIBRARIES = ("jwt", "cryptography", "httpx")


def is_installed() -> bool:
    """Whether the extra is there now, which it may not have been when the studio started."""
    return all(map(find_spec, _LIBRARIES))


IS_INSTALLED = is_installed()


def blueprints() -> tuple[Blueprint, Blueprint]:
    """Return the routes that are open to platforms, and the staff's."""
    if not IS_INSTALLED:
        from autograde.studio.lti import missing

        return missing.public, missing.pages
    from autograde.studio.lti import routes

    return routes.public, routes.pages
