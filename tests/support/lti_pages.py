"""What a browser sees of the test platform: a page that frames the tool, and the forms between."""

from flask import Blueprint, g, render_template_string, request

_HEAD = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Learning system</title>
<link rel="icon" href="data:,">"""
_FORM = f"""{_HEAD}<form method="post" action="{{{{ action }}}}">
{{% for name, value in fields.items() %}}<input type="hidden" name="{{{{ name }}}}"
value="{{{{ value }}}}">{{% endfor %}}</form><script>document.forms[0].submit()</script>"""
_FRAME = (
    _HEAD
    + """<body style="margin: 0; font-family: sans-serif; background: #dde">
<h1 style="margin: 0; padding: 12px; font-size: 18px">Learning system</h1>
<iframe name="tool" title="Tool" src="{{ address }}"
  style="display: block; margin: auto; border: 0; width: 96%; height: calc(100vh - 60px)"></iframe>
<script>addEventListener("message", (event) => {
  if (event.data.subject === "org.imsglobal.lti.close") document.querySelector("iframe").remove();
})</script>"""
)
_ADDED = _HEAD + "{% for each in added %}<p>Added {{ each.title }}</p>{% endfor %}"

pages = Blueprint("pages", __name__)


@pages.get("/frame")
def frame():
    return render_template_string(_FRAME, address=request.args["source"])


@pages.get("/start/<course>/<sub>")
def start(course, sub):
    lms, place = g.lms, g.lms.courses[course]
    wanted = request.args.get("activity")
    place = next((each for each in place.activities if each.id == wanted), place)
    fields = lms.login_form(sub, place)
    return render_template_string(_FORM, action=lms.tool.login_url, fields=fields)


@pages.route("/auth", methods=["GET", "POST"])
def auth():
    action, fields = g.lms.authorize(request.values.to_dict())
    return render_template_string(_FORM, action=action, fields=fields)


@pages.post("/courses/<course>/picked")
def picked(course):
    added = g.lms.take_picked(request.form["JWT"], g.lms.courses[course])
    return render_template_string(_ADDED, added=added)
