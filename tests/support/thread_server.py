"""The site on a thread of the test's own process, which starts far sooner than the command."""

from contextlib import ExitStack, closing, contextmanager
from threading import Thread

from werkzeug.serving import WSGIRequestHandler, make_server

from autograde.web.app import create_app
from autograde.web.served_exam import ServedExam
from autograde.web.service import Service

from support.site import SECRET

_SECONDS_TO_NOTICE_THE_END = 0.01


class _Quiet(WSGIRequestHandler):
    def log_request(self, *_):
        """Keep no log of requests."""


@contextmanager
def serving_here(folder=None):
    """Give the URL of a site on a free port of the loopback address. Its secret is `SECRET`.

    It has no lanes or workers, so test those with `commands.serving`.
    """
    with ExitStack() as stack:
        exam = stack.enter_context(closing(ServedExam(folder))) if folder else None
        yield stack.enter_context(on_a_thread(create_app(Service(exam, SECRET, True))))


@contextmanager
def on_a_thread(app):
    """Give the URL of any application, on a free port of the loopback address."""
    server = make_server("127.0.0.1", 0, app, threaded=True, request_handler=_Quiet)
    thread = Thread(target=server.serve_forever, args=[_SECONDS_TO_NOTICE_THE_END])
    thread.start()
    try:
        yield f"http://127.0.0.1:{server.port}"
    finally:
        server.shutdown()
        thread.join()
