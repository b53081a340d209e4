"""The parts that `lti1p3platform` leaves for a platform to fill in."""

from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.membership import Context
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration
from lti1p3platform.request import Request
from lti1p3platform.score import UpdateScoreStatus
from lti1p3platform.service_connector import AssignmentsGradesService, NamesRoleProvisioningService

from support.lti_courses import RefusedError, require
from support.lti_keys import public_pem


class _Registration(Registration):
    """It holds the private key itself, since reading one from PEM for each token is slow."""

    def get_kid(self):
        return self.get_jwks()[0]["kid"]


class Configuration(LTI1P3PlatformConfAbstract):
    """One request's view of the platform. The library's is not safe to share among threads."""

    def init_platform_config(self, lms, key):
        self.lms = lms
        self._registration = (
            _Registration()
            .set_iss(lms.issuer)
            .set_client_id(lms.client_id)
            .set_deployment_id(lms.deployment)
            .set_platform_private_key(key)
            .set_platform_public_key(public_pem(key))
            .set_oidc_login_url(lms.tool.login_url)
            .set_launch_url(lms.tool.launch_url)
            .set_deeplink_launch_url(lms.tool.picker_url or lms.tool.launch_url)
        )

    def get_registration_by_params(self, **_):
        return self._registration

    def get_tool_key_set(self):
        return self.lms.tool.key_set() or self.fetch_public_key(self.lms.tool.keys_url)


class Asked(Request):
    def build_metadata(self, request):
        return {"form_data": {}, "get_data": {}} | request


class Login(OIDCLoginAbstract):
    def set_lti_message_hint(self, hint):
        self._lti_message_hint = hint

    def get_redirect(self, url):
        return url


class Launch(LTIAdvantageMessageLaunchAbstract):
    def render_launch_form(self, launch_data):
        return launch_data


def _page_of(rows, page, limit):
    return {
        "content": rows[(page - 1) * limit : page * limit],
        "has_next": page * limit < len(rows),
    }


class Roster(NamesRoleProvisioningService):
    def __init__(self, asked, configuration, course):
        super().__init__(asked, configuration, course.roster_url)
        self.course = course

    def get_context_by_id(self):
        return Context(id=self.course.id, label=self.course.title, title=self.course.title)

    def get_member_data_page(self, page, limit, role=""):
        short = role.rpartition("#")[2]
        members = [each for each in self.course.members() if each["roles"][0].endswith(short)]
        return _page_of(members, page, limit)


class Grades(AssignmentsGradesService):
    """The library lets any scope do anything, so each request names the scopes that allow it."""

    allowed_scopes = ()

    def __init__(self, asked, configuration, course, scopes):
        super().__init__(asked, configuration, course.line_items_url)
        self.course, self.allowed_scopes = course, scopes

    def _item(self, line_item_id):
        if line_item_id not in self.course.line_items:
            raise RefusedError(404, "The line item does not exist")
        return self.course.line_items[line_item_id]

    def find_lineitems(self, page, limit, resource_link_id=None, resource_id=None, tag=None):
        found = [
            item.as_json()
            for item in self.course.line_items.values()
            if resource_link_id in {None, item.resource_link}
            and resource_id in {None, item.resource_id}
            and tag in {None, item.tag}
        ]
        return _page_of(found, page, limit)

    def find_lineitem(self, line_item_id):
        return self._item(line_item_id).as_json()

    def create_lineitem(self, fields):
        require(fields.get("label"), "a line item needs a label")
        require(fields.get("scoreMaximum", 0) > 0, "a line item needs a scoreMaximum")
        rest = [fields.get(name, "") for name in ("resourceId", "tag", "resourceLinkId")]
        return self.course.add_line_item(fields["scoreMaximum"], fields["label"], *rest).as_json()

    def update_lineitem(self, fields):
        item = self._item(fields["id"])
        item.maximum, item.label = fields["scoreMaximum"], fields["label"]
        return item.as_json()

    def delete_lineitem(self, line_item_id):
        del self.course.line_items[self._item(line_item_id).id]

    def update_score(self, line_item_id, score):
        self._item(line_item_id).take(score)
        return UpdateScoreStatus.SUCCESS

    def get_results(self, line_item_id, page, limit, user_id=None):
        results = self._item(line_item_id).results()
        return _page_of(
            [each for each in results if user_id in {None, each["userId"]}], page, limit
        )
