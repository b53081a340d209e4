"""The test platform's server, which records each request and misbehaves when it is told to."""

import socket
from contextlib import suppress
from dataclasses import dataclass
from threading import Condition, Event

from flask import Flask, Response, g, request

from support.lti_courses import BrokenRuleError, RefusedError
from support.lti_pages import pages
from support.lti_services import services

ALWAYS = float("inf")
_SECONDS_BETWEEN_DROPS = 0.02
_LONGEST_WAIT = 90


@dataclass
class Seen:
    """A request. `body` is its JSON or its form, and `status` is None until it is answered."""

    service: str
    method: str
    url: str
    headers: dict[str, str]
    body: object
    status: int | None = None


@dataclass
class _Trouble:
    kind: str
    times: float
    reply: tuple | None = None


class Server:
    """A service is the name of a route in `lti_services` or `lti_pages`, such as "scores"."""

    def __init__(self):
        self.requests, self.broken_rules = [], []
        self._troubles, self._recovered, self._changed = {}, Event(), Condition()
        self.app = Flask(__name__)
        self.app.register_blueprint(services)
        self.app.register_blueprint(pages)
        self.app.before_request(self._before)
        self.app.after_request(self._after)
        self.app.register_error_handler(RefusedError, self._refusal)

    def seen(self, service):
        return [each for each in self.requests if each.service == service]

    def wait_until(self, is_so):
        """Return once this is true. It is tried whenever a request arrives or is answered."""
        with self._changed:
            assert self._changed.wait_for(is_so, _LONGEST_WAIT), self.requests[-5:]

    def refuse(self, service, status=503, times=ALWAYS, body="", headers=None):
        """Give this reply, whatever it is, and do nothing."""
        self._troubles[service] = _Trouble("refuse", times, (body, status, headers or {}))

    def hang(self, service, times=ALWAYS):
        """Say nothing until `recover`, and then act on the request."""
        self._troubles[service] = _Trouble("hang", times)

    def drip(self, service, times=ALWAYS):
        """Act on the request, but send only a space now and then until `recover`."""
        self._troubles[service] = _Trouble("drip", times)

    def lose_reply(self, service, times=1):
        """Act on the request, and close the connection without a reply."""
        self._troubles[service] = _Trouble("lose", times)

    def recover(self):
        self._troubles.clear()
        waited_for, self._recovered = self._recovered, Event()
        waited_for.set()

    def _before(self):
        service = (request.endpoint or "unknown").rpartition(".")[2]
        body = request.get_json(silent=True) or request.form.to_dict()
        g.lms, g.recovered, g.trouble = self, self._recovered, None
        g.seen = Seen(service, request.method, request.url, dict(request.headers), body)
        with self._changed:
            self.requests.append(g.seen)
            trouble = self._troubles.get(service)
            if trouble and trouble.times > 0:
                trouble.times -= 1
                g.trouble = trouble.kind
            self._changed.notify_all()
        if g.trouble == "hang":
            g.recovered.wait(_LONGEST_WAIT)
        return trouble.reply if g.trouble else None

    def _after(self, response):
        with self._changed:
            g.seen.status = response.status_code
            self._changed.notify_all()
        if g.trouble == "lose":
            with suppress(OSError):
                request.environ["werkzeug.socket"].shutdown(socket.SHUT_RDWR)
        if g.trouble == "drip":
            drops = _drops(response.get_data(), g.recovered)
            return Response(drops, response.status, content_type=response.content_type)
        return response

    def _refusal(self, error):
        if isinstance(error, BrokenRuleError):
            self.broken_rules.append(f"{g.seen.service}: {error}")
        if g.seen.service in {"token", "auth", "picked", "registration"}:
            return {"error": str(error)}, error.status
        if self.kind == "moodle":
            return [], error.status
        return {"errors": {"type": "refused", "message": str(error)}}, error.status


def _drops(content, recovered):
    while not recovered.wait(_SECONDS_BETWEEN_DROPS):
        yield b" "
    yield content
