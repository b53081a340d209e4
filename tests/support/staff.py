"""An instructor who uses the pages as a browser does: by filling in the forms that they show."""

import io
from contextlib import closing, contextmanager

from lxml import html

from autograde.web.app import create_app
from autograde.web.served_exam import ServedExam
from autograde.web.service import Service

SECRET = "a secret of some length"


class Page:
    def __init__(self, staff, reply):
        assert reply.status_code == 200, reply.text
        self.staff, self.reply, self.path = staff, reply, reply.request.full_path
        self.root = html.fromstring(reply.text)
        self.text = " ".join(self.root.text_content().split())

    def _texts(self, path):
        return [" ".join(found.text_content().split()) for found in self.root.xpath(path)]

    @property
    def refusal(self):
        return "".join(self._texts("//p[@class='note error']"))

    @property
    def warnings(self):
        return self._texts("//p[@class='note warning']")

    @property
    def doubts(self):
        return self._texts("//p[@class='doubt']")

    def form(self, button, **hidden):
        """The action and the fields of the first form with this button and these fields."""
        for control in self.root.xpath("//form//button"):
            form = next(control.iterancestors("form"))
            fields = dict(form.form_values())
            if control.text_content().startswith(button) and hidden.items() <= fields.items():
                if control.get("name"):
                    fields[control.get("name")] = control.get("value")
                return form.get("action") or self.path, fields
        raise AssertionError(f"no form has {button}: {self.text}")

    def press(self, button, typed=None, **hidden):
        action, fields = self.form(button, **hidden)
        return self.staff.post(action, fields | (typed or {}))


class Staff:
    def __init__(self, desk):
        self.app = create_app(Service(desk, SECRET, True))
        self.client = self.app.test_client()
        self.client.post("/instructor/login", data={"secret": SECRET})

    def open(self, path=""):
        return Page(self, self.client.get(f"/instructor{path}"))

    def post(self, action, fields):
        """The page that follows, or the reply if it is a file. A file is given as (name, bytes)."""
        data = {
            name: (io.BytesIO(value[1]), value[0]) if isinstance(value, tuple) else value
            for name, value in fields.items()
        }
        reply = self.client.post(action, data=data, follow_redirects=True)
        return Page(self, reply) if reply.mimetype == "text/html" else reply

    def upload(self, name, content, **options):
        content = content if isinstance(content, bytes) else content.encode()
        return self.open("/uploads").press("Store and mark", {"table": (name, content), **options})


@contextmanager
def signed_in(made):
    with closing(ServedExam(made.folder)) as desk:
        yield Staff(desk)
