"""The staff's pages for adding, approving and removing platforms, and for the studio's key."""

import json
from typing import Any

from flask import Blueprint, g, render_template, request

from autograde.course.store import Course
from autograde.errors import CourseError
from autograde.exam.sittings import stamp
from autograde.lti import keys, sites
from autograde.lti.origins import origin_of
from autograde.lti.platform_values import (
    KINDS,
    checked_origins,
    platform_from,
    usual_values,
    values_of,
)
from autograde.lti.platforms import (
    Platform,
    platform_or_proposal,
    platforms_of,
    proposals_of,
    remove_platform,
    require_owner,
    save_platform,
)
from autograde.lti.tool import Tool, canvas_configuration
from autograde.studio.service import current_course
from autograde.studio.signed_in import current_member
from autograde.studio.student_links import address_of, address_warnings
from autograde.web.forms import Outcome, Unconfirmed, acting, ask_first, is_confirmed
from autograde.words import listed

_OVERVIEW = "studio.lti.overview"
_SETUP = "studio.lti.platforms.setup"
_DETAILS = "studio.lti.platforms.details"

pages = Blueprint("platforms", __name__)


# The macro `moment` takes a time in that form, and not in seconds.
pages.add_app_template_filter(stamp, "as_stamp")


@pages.app_template_global()
def platforms_card() -> dict[str, Any]:
    """Return what the card of platforms shows."""
    with current_course() as course:
        platforms = platforms_of(course)
        return {
            "platforms": platforms,
            "proposals": proposals_of(course),
            "sites": sites.sites_of(course),
            "warning": _address_warning(course) if platforms else "",
        }


def _address_warning(course: Course) -> str:
    address = address_of(course)
    if not course.setting("address"):
        return f"The course's address is not set, so learning systems are told {address}."
    if address_warnings(address):
        return f"The course's address, {address}, works only on this computer."
    if not address.startswith("https://"):
        return (
            f"The course's address, {address}, does not start with https://. Browsers will not "
            "open it inside a learning system."
        )
    return ""


@pages.get("/setup")
def setup() -> str:
    """Show the two ways to register, the studio's values, and its key."""
    with current_course() as course:
        tool = Tool(address_of(course))
        return render_template(
            "lti/setup.html",
            tool=tool,
            canvas_json=json.dumps(canvas_configuration(tool), indent=2),
            key=keys.current_key(course),
            old_keys_until=keys.old_keys_until(course),
            old_key_days=keys.OLD_KEY_LASTS.days,
            approval_hours=sites.APPROVAL_HOURS,
            approved=[site for site in sites.sites_of(course) if site.is_approved],
            kinds=KINDS,
            warning=_address_warning(course),
        )


@pages.get("/system")
def details() -> str:
    """Show a platform's values, or those that a new one's address suggests."""
    platform, values = None, {}
    try:
        if number := request.values.get("number", 0, int):
            with current_course() as course:
                platform = platform_or_proposal(course, number)
            values = values_of(platform)
        elif "site" in request.args:
            values = usual_values(request.args.get("kind", ""), request.args["site"])
    except CourseError as error:
        g.refusal = error.message
        return setup()
    return render_template("lti/system.html", platform=platform, values=values)


@pages.post("/system")
@acting(_DETAILS)
def save() -> Outcome:
    """Store a platform's values. The owner is first shown whom they would be trusting."""
    member, number = current_member(), request.form.get("number", 0, int)
    typed = platform_from(request.form, number)
    if not typed.deployments:
        raise CourseError("give at least one deployment ID. Without it, no launch is accepted.")
    with current_course() as course, course.transaction():
        before = platform_or_proposal(course, number) if number else None
        saved = save_platform(course, member, typed)
        doubts = _doubts_about(saved, before)
        if member.is_owner and doubts:
            ask_first(doubts, "Approve it")
    if saved.proposed_by:
        message = f"Proposed “{saved.name}”. It does nothing until the course's owner approves it."
    elif doubts:
        message = f"Approved “{saved.name}”, at {listed(saved.origins)}."
    else:
        message = f"Saved the changes to “{saved.name}”."
    return Outcome(message, query={"number": str(saved.number)})


def _doubts_about(platform: Platform, before: Platform | None) -> list[str]:
    """Say what trust a change gives that was not given before."""
    if before is None or before.proposed_by:
        return [_trust_in(platform.origins)]
    doubts = [_trust_in(platform.origins)] if set(platform.origins) - set(before.origins) else []
    if (platform.issuer, platform.client_id) != (before.issuer, before.client_id):
        doubts.append(
            "The issuer or client ID changes, and the courses that are connected stay so. If this "
            "is a different learning system, add it as a new one instead."
        )
    return doubts


def _trust_in(origins: tuple[str, ...]) -> str:
    return (
        f"The studio will contact {listed(origins)}, and no other address, for this learning "
        "system. It will believe what that system says about who each student is."
    )


@pages.post("/system/remove")
@acting(_OVERVIEW)
def remove() -> Outcome:
    """Remove a platform, at once, or turn down a proposal."""
    with current_course() as course, course.transaction():
        platform = remove_platform(course, current_member(), request.form.get("number", 0, int))
        if not platform.proposed_by and not is_confirmed():
            doubt = (
                f"At once, nobody can come in from “{platform.name}”, and no more marks are sent "
                "to it. Students, papers and marks stay here, and students' own links still work."
            )
            raise Unconfirmed([doubt], {"Remove it": {}})
    return Outcome(f"Removed “{platform.name}”.")


def _approve_site() -> Outcome:
    address, others = request.form.get("address", ""), request.form.get("others", "").split()
    with current_course() as course, course.transaction():
        site = sites.approve_site(course, current_member(), address, others)
        if not is_confirmed():
            raise Unconfirmed([_trust_in(site.origins)], {"Approve it": {}})
    return Outcome(
        f"Approved {site.origin} for one registration, within {sites.APPROVAL_HOURS} hours. "
        "Its administrator can register the studio now."
    )


@pages.post("/sites")
@acting(_SETUP)
def add_site() -> Outcome:
    """Let a site register itself, or else ask the owner to."""
    if current_member().is_owner:
        return _approve_site()
    [origin] = checked_origins([request.form.get("address", "")])
    with current_course() as course:
        sites.note_request(course, origin)
    return Outcome(f"Proposed {origin}. It can register once the course's owner approves it.")


@pages.post("/sites/approve")
@acting(_OVERVIEW)
def approve_site() -> Outcome:
    """Let a site that has asked register itself."""
    return _approve_site()


@pages.post("/sites/dismiss")
@acting(_OVERVIEW)
def dismiss_site() -> Outcome:
    """Turn down a site's request, or take back its approval."""
    origin = origin_of(request.form.get("address", ""))
    with current_course() as course:
        sites.dismiss_site(course, current_member(), origin)
    return Outcome(f"The site {origin} cannot register.")


@pages.post("/key/replace")
@acting(_SETUP)
def rotate() -> Outcome:
    """Sign with a new key, after a warning about each platform that holds a copy of the old."""
    require_owner(current_member(), "replace the studio's key")
    days = keys.OLD_KEY_LASTS.days
    with current_course() as course:
        warnings = [
            f"“{each.name}” holds a pasted copy of the old key. Its roster, its marks and the "
            "picking of exams will fail until its administrator pastes in the new one."
            for each in platforms_of(course)
            if each.has_pasted_key
        ]
        if not is_confirmed():
            doubt = f"The new key is used at once. The old one stays published for {days} days."
            raise Unconfirmed([doubt, *warnings], {"Replace it": {}})
        keys.rotate(course, current_member())
    return Outcome(f"The studio has a new key. The old one is published for {days} days.", warnings)


@pages.post("/key/withdraw")
@acting(_SETUP)
def withdraw() -> Outcome:
    """Stop publishing the old keys."""
    with current_course() as course:
        keys.withdraw_old_keys(course, current_member())
    return Outcome("Only the studio's present key is published now.")
