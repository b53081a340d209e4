"""An exam's site, served inside the test's own process."""

import json
from datetime import UTC, datetime, timedelta

import jsonschema
from lxml import html

import autograde
from autograde.web.app import create_app
from autograde.web.service import Service

from support.commands import run
from support.exams import given
from support.paths import ROOT

SPEC = json.loads((ROOT / "templates/web/openapi.json").read_text(encoding="utf-8"))


SECRET = "a secret of some length"


# The value, 4137/10, is nowhere in the question, so any trace of it is a leak.
QUIZ = given("[{0.3: 1302, 0.7: 33}, 7]", "value = 2, move = 1", "expectiminimax")


def hours(count):
    return (datetime.now(UTC) + timedelta(hours=count)).isoformat()


class Site:
    def __init__(self, desk, made=None):
        self.made, self.app = made, create_app(Service(desk, SECRET, True))
        self.client = self.app.test_client()
        found = autograde.links(made.folder, "http://localhost") if made else []
        self.tokens = {link.student: link.url.rpartition("/")[2] for link in found}

    def api(self, path, body=None, status=200):
        reply = self.client.get(path) if body is None else self.client.post(path, json=body)
        assert reply.status_code == status, reply.text
        rule, _ = self.app.url_map.bind("").match(
            path.partition("?")[0], reply.request.method, return_rule=True
        )
        described = SPEC["paths"][rule.rule.replace("<", "{").replace(">", "}")][
            reply.request.method.lower()
        ]
        response = (
            described["responses"]["200"]
            if status == 200
            else SPEC["components"]["responses"]["Refused"]
        )
        jsonschema.validate(
            reply.json,
            response["content"]["application/json"]["schema"] | {"components": SPEC["components"]},
        )
        return reply.json

    def paper(self, student, end="", body=None, status=200):
        return self.api(f"/api/p/{self.tokens[student]}{end}", body, status)

    def save(self, student, status=200, **answers):
        return self.paper(
            student, "", {"answers": {f"q.{p}": text for p, text in answers.items()}}, status
        )

    def page(self, student):
        return self.client.get(f"/p/{self.tokens[student]}").text

    def schedule(self, *flags):
        run("schedule", self.made.folder, *flags)

    def sign_in(self):
        self.client.post("/instructor/login", data={"secret": SECRET})
        self.csrf = html.fromstring(self.client.get("/instructor").text).xpath(
            "//*[@name='csrf']/@value"
        )[0]

    def act(self, action, **fields):
        return self.client.post(
            f"/instructor/{action}", data={"csrf": self.csrf, **fields}, follow_redirects=True
        )
