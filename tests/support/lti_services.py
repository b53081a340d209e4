"""What a tool's server asks of the test platform: keys, registration, tokens, roster and grades."""

from urllib.parse import urlencode, urlsplit

import jwt
from flask import Blueprint, g, jsonify, request
from lti1p3platform.constants import LTI_1P3_ACCESS_TOKEN_SCOPES
from lti1p3platform.exceptions import LtiException

from support.lti_courses import BrokenRuleError, RefusedError, require
from support.lti_library import Asked, Grades, Roster

TOOL_CONFIGURATION = "https://purl.imsglobal.org/spec/lti-tool-configuration"
_AGS = "https://purl.imsglobal.org/spec/lti-ags/scope/"
_ASSERTION_TYPE = "urn:ietf:params:oauth:client-assertion-type:jwt-bearer"
_LINE_ITEM_TYPE = "application/vnd.ims.lis.v2.lineitem+json"
_SCORE_TYPE = "application/vnd.ims.lis.v1.score+json"
_REQUIRED_TO_REGISTER = ("client_name", "initiate_login_uri", "redirect_uris", "jwks_uri")

services = Blueprint("services", __name__)


@services.get("/keys")
def keys():
    return g.lms.configuration().get_jwks()


@services.get("/openid-configuration")
def configuration():
    lms = g.lms
    if lms.kind == "canvas":
        require(_bearer(), "Canvas wants the registration token here too", 401)
    return {
        "issuer": lms.issuer,
        "authorization_endpoint": lms.auth_url,
        "token_endpoint": lms.token_url,
        "jwks_uri": lms.keys_url,
        "registration_endpoint": f"{lms.url}/registration",
        "token_endpoint_auth_methods_supported": ["private_key_jwt"],
        "token_endpoint_auth_signing_alg_values_supported": ["RS256"],
        "id_token_signing_alg_values_supported": ["RS256"],
        "scopes_supported": [*LTI_1P3_ACCESS_TOKEN_SCOPES, "openid"],
        "response_types_supported": ["id_token"],
        "claims_supported": ["sub", "iss", "name", "given_name", "family_name", "email"],
        "https://purl.imsglobal.org/spec/lti-platform-configuration": {
            "product_family_code": lms.kind,
            "version": "1",
            "messages_supported": [
                {"type": "LtiResourceLinkRequest"},
                {"type": "LtiDeepLinkingRequest", "placements": ["ContentArea"]},
            ],
        },
    } | lms.configuration_changes


@services.post("/registration")
def registration():
    """Register a tool. It gets names, email, deep linking and each service only by asking."""
    lms, asked = g.lms, request.get_json()
    if _bearer() not in lms.registration_tokens:
        raise RefusedError(401, "token_already_used")
    about = asked.get(TOOL_CONFIGURATION, {})
    for name in _REQUIRED_TO_REGISTER:
        require(asked.get(name), f"missing required attribute {name}")
    require("id_token" in asked.get("response_types", ()), "invalid_response_types")
    require(asked.get("token_endpoint_auth_method") == "private_key_jwt", "invalid auth method")
    require(asked.get("application_type") == "web", "invalid_application_type")
    require({"implicit", "client_credentials"} <= {*asked.get("grant_types", ())}, "grant_types")
    target = about.get("target_link_uri", "")
    require(about.get("domain") == urlsplit(target).netloc, "domain_targetlinkuri_mismatch")
    lms.registration_tokens.remove(_bearer())
    tool = lms.tool
    tool.login_url, tool.keys_url = asked["initiate_login_uri"], asked["jwks_uri"]
    tool.launch_url, tool.redirect_urls, tool.picker_url = target, asked["redirect_uris"], ""
    tool.scopes, tool.claims = asked.get("scope", "").split(), about.get("claims", [])
    for message in about.get("messages", ()):
        if message["type"] == "LtiDeepLinkingRequest":
            tool.picker_url = message.get("target_link_uri", target)
    about = about | {"deployment_id": lms.deployment}
    return asked | {"client_id": lms.client_id, TOOL_CONFIGURATION: about}


@services.post("/token")
def token():
    lms, form = g.lms, request.form.to_dict()
    require(request.mimetype == "application/x-www-form-urlencoded", "invalid_request")
    require(form.get("client_assertion_type") == _ASSERTION_TYPE, "unsupported_grant_type")
    scopes = [scope for scope in form.get("scope", "").split() if scope in lms.tool.scopes]
    if not scopes:
        raise RefusedError(400, "invalid_scope")
    try:
        granted = lms.token_configuration().get_access_token(form | {"scope": " ".join(scopes)})
    except (LtiException, jwt.PyJWTError) as error:
        raise RefusedError(400, "invalid_client") from error
    claims = jwt.decode(form["client_assertion"], options={"verify_signature": False})
    if claims.get("sub") != lms.client_id:
        raise RefusedError(400, "invalid_client")
    require({"iss", "aud", "iat", "exp", "jti"} <= claims.keys(), "the assertion lacks a claim")
    require(lms.token_url in as_list(claims["aud"]), "the assertion's audience is not this address")
    require(claims["jti"] not in lms.used_assertions, "the assertion was used before")
    lms.used_assertions.add(claims["jti"])
    lms.access_tokens.add(granted["access_token"])
    return granted | {"token_type": "Bearer"}


def as_list(audience):
    return audience if isinstance(audience, list) else [audience]


@services.get("/courses/<course>/members")
def roster(course):
    service = Roster(_asked("role"), g.lms.token_configuration(), _course(course))
    reply = _handled(service.handle_get_members)
    return _page(reply, {name: reply.result[name] for name in ("id", "context", "members")})


@services.route("/courses/<course>/lineitems", methods=["GET", "POST"])
def line_items(course):
    if request.method == "POST":
        require(request.mimetype == _LINE_ITEM_TYPE, "a line item has a media type of its own")
        return _reply(_handled(_grades(course, "lineitem").handle_create_lineitem))
    reply = _handled(_grades(course, "lineitem", "lineitem.readonly").handle_get_lineitems)
    return _page(reply, reply.result["content"])


@services.route("/courses/<course>/lineitems/<item>", methods=["GET", "PUT"])
def line_item(course, item):
    if request.method == "PUT":
        require(request.mimetype == _LINE_ITEM_TYPE, "a line item has a media type of its own")
        return _reply(_handled(_grades(course, "lineitem").handle_update_lineitem, item))
    service = _grades(course, "lineitem", "lineitem.readonly")
    return _reply(_handled(service.handle_get_lineitem, item))


@services.post("/courses/<course>/lineitems/<item>/scores")
def scores(course, item):
    require(request.mimetype == _SCORE_TYPE, "a score has a media type of its own")
    _handled(_grades(course, "score").handle_update_score, item)
    return "" if g.lms.kind == "moodle" else {"resultUrl": request.url.replace("scores", "results")}


@services.get("/courses/<course>/lineitems/<item>/results")
def results(course, item):
    reply = _handled(_grades(course, "result.readonly").handle_get_results, item)
    return _page(reply, reply.result["content"])


def _bearer():
    return request.headers.get("Authorization", "").removeprefix("Bearer ")


def _course(id):
    if id not in g.lms.courses:
        raise RefusedError(404, "The course does not exist")
    return g.lms.courses[id]


def _grades(course, *scopes):
    if g.lms.kind == "moodle":
        require(request.args.get("type_id") == "1", "the address has lost its query string")
    asked = _asked("resource_link_id", "resource_id", "tag", "user_id")
    scopes = [_AGS + scope for scope in scopes]
    return Grades(asked, g.lms.token_configuration(), _course(course), scopes)


def _asked(*filters):
    """The request as the library takes it, with a page that is no longer than the platform's."""
    query = {name: request.args[name] for name in filters if name in request.args}
    query["page"] = request.args.get("page", 1, type=int)
    query["limit"] = min(request.args.get("limit", g.lms.page_size, type=int), g.lms.page_size)
    body = request.get_json(silent=True)
    return Asked(
        {"method": request.method, "headers": request.headers, "get_data": query, "json": body}
    )


def _handled(handler, *arguments):
    if _bearer() not in g.lms.access_tokens:
        raise RefusedError(401, "Invalid access token")
    try:
        return handler(*arguments)
    except LtiException as error:
        raise BrokenRuleError(401, "the token lacks this service's scope") from error


def _reply(reply):
    return jsonify(reply.result), reply.code, {"Content-Type": reply.media_type}


def _page(reply, content):
    def link(page, relation):
        query = urlencode(request.args.to_dict() | {"page": page})
        return f'<{request.base_url}?{query}>; rel="{relation}"'

    links = [link(1, "first")]
    if reply.result.get("next"):
        links.append(link(request.args.get("page", 1, type=int) + 1, "next"))
    return jsonify(content), {"Content-Type": reply.media_type, "Link": ", ".join(links)}
