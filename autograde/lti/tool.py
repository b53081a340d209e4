"""How the studio describes itself to a platform. Anyone may read this, so it names no course."""

from typing import Any, NamedTuple
from urllib.parse import urlsplit

from autograde.lti import scopes

TOOL_CONFIGURATION = "https://purl.imsglobal.org/spec/lti-tool-configuration"
_DESCRIPTION = "Exams and practice on game trees, with marks sent to the gradebook."
_DEEP_LINKING = "LtiDeepLinkingRequest"
_CANVAS_PLACEMENTS = ("link_selection", "assignment_selection")
# Canvas's word for sending names, email addresses and student numbers.
_CANVAS_PRIVACY = "public"


class Tool(NamedTuple):
    """The studio at an address. Deep linking uses its `launch_url` too."""

    address: str

    @property
    def host(self) -> str:
        return urlsplit(self.address).netloc

    @property
    def name(self) -> str:
        return f"Game trees ({self.host})"

    @property
    def login_url(self) -> str:
        return f"{self.address}/lti/login"

    @property
    def launch_url(self) -> str:
        return f"{self.address}/lti/launch"

    @property
    def keys_url(self) -> str:
        return f"{self.address}/lti/jwks"

    @property
    def register_url(self) -> str:
        return f"{self.address}/lti/register"

    @property
    def canvas_url(self) -> str:
        return f"{self.address}/lti/canvas.json"


def canvas_configuration(tool: Tool) -> dict[str, Any]:
    """Return what Canvas makes a developer key from."""
    placements = [
        {"placement": name, "message_type": _DEEP_LINKING, "target_link_uri": tool.launch_url}
        for name in _CANVAS_PLACEMENTS
    ]
    settings = {"text": tool.name, "selection_width": 800, "selection_height": 700}
    return {
        "title": tool.name,
        "description": _DESCRIPTION,
        "oidc_initiation_url": tool.login_url,
        "target_link_uri": tool.launch_url,
        "public_jwk_url": tool.keys_url,
        "scopes": scopes.ALL,
        "extensions": [
            {
                "platform": "canvas.instructure.com",
                "domain": tool.host,
                "privacy_level": _CANVAS_PRIVACY,
                "settings": settings | {"placements": placements},
            }
        ],
    }


def registration_request(tool: Tool, *, is_canvas: bool) -> dict[str, Any]:
    """Return what dynamic registration asks for: names, email, deep linking, roster and scores."""
    picker: dict[str, Any] = {
        "type": _DEEP_LINKING,
        "target_link_uri": tool.launch_url,
        "label": tool.name,
    }
    configuration = {
        "domain": tool.host,
        "description": _DESCRIPTION,
        "target_link_uri": tool.launch_url,
        "claims": ["iss", "sub", "name", "given_name", "family_name", "email"],
        "messages": [picker],
    }
    if is_canvas:
        picker["placements"] = _CANVAS_PLACEMENTS
        configuration["https://canvas.instructure.com/lti/privacy_level"] = _CANVAS_PRIVACY
    return {
        "application_type": "web",
        "response_types": ["id_token"],
        "grant_types": ["client_credentials", "implicit"],
        "initiate_login_uri": tool.login_url,
        "redirect_uris": [tool.launch_url],
        "client_name": tool.name,
        "jwks_uri": tool.keys_url,
        "token_endpoint_auth_method": "private_key_jwt",
        "scope": " ".join(scopes.ALL),
        TOOL_CONFIGURATION: configuration,
    }
