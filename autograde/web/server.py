"""Running the service under waitress."""

import logging
import os
import secrets
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import Any

from flask import Flask
from waitress.server import BaseWSGIServer, create_server

from autograde.errors import ExamError
from autograde.exam.schedule import Schedule
from autograde.exam.store import open_store
from autograde.remedies import Message, Remedy
from autograde.web.addresses import without_tokens
from autograde.web.app import create_app
from autograde.web.lanes import Lanes, adapt
from autograde.web.served_exam import ServedExam
from autograde.web.service import MAX_UPLOAD, Limiter, Service, Tally
from autograde.web.workers import LOG_FORMAT, AppOpener, Setup

SECRET_FILE = "instructor-secret"
MAX_CONNECTIONS = 4000
_SHORTEST_SECRET = 16
_SECRET_BYTES = 24
# Windows can watch only 512 sockets at once.
_MAX_CONNECTIONS_ON_WINDOWS = 500
# Only half of the files that the process may open are given to connections.
_FILES_PER_CONNECTION = 2
_IDLE_SECONDS = 60


def instructor_secret(folder: Path) -> str:
    """Return the exam's secret. It is made at first start, in a file that only its owner reads."""
    path = folder / SECRET_FILE
    with suppress(FileExistsError):
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
        try:
            with os.fdopen(descriptor, "w") as file:
                print(secrets.token_urlsafe(_SECRET_BYTES), file=file)
        except OSError as error:
            path.unlink()
            raise OSError(error.errno, error.strerror, str(path)) from None
    secret = path.read_text(encoding="utf-8", errors="replace").strip()
    if len(secret) < _SHORTEST_SECRET:
        raise ExamError(
            f"{path} has under {_SHORTEST_SECRET} characters. Delete it to get a new secret."
        )
    return secret


def _check_writable(folder: Path) -> None:
    """Refuse at the start, and not at each save, an exam that can only be read."""
    with open_store(folder) as store, store.transaction(keep=False):
        store.sittings.set_schedule(Schedule())


def _without_tokens(record: logging.LogRecord) -> bool:
    """Take the tokens of students' links out of a line of the log, and let the line through."""
    record.msg, record.args = without_tokens(record.getMessage()), None
    return True


def _connection_limit() -> int:
    """Raise this process's limit on files as needed, and return how many connections fit it."""
    if sys.platform == "win32":
        return _MAX_CONNECTIONS_ON_WINDOWS
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _FILES_PER_CONNECTION * MAX_CONNECTIONS
    if hard != resource.RLIM_INFINITY:
        wanted = min(wanted, hard)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
    files, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return min(MAX_CONNECTIONS, files // _FILES_PER_CONNECTION)


def _keep_to_one_core() -> set[int]:
    """Keep this process to one core, and return all those that it could use before.

    Python's threads take turns anyway, and turns across cores halve the rate of saving.
    """
    if sys.platform != "linux":
        return set()
    cores = os.sched_getaffinity(0)
    with suppress(OSError):
        os.sched_setaffinity(0, {sorted(cores)[os.getpid() % len(cores)]})
    return cores


def serve(
    folder: Path | None,
    host: str,
    port: int,
    *,
    practice: bool,
    behind_proxy: bool,
    on_ready: Callable[[str, Service], object],
) -> None:
    """Serve until interrupted. `on_ready` is given the address once it is listening."""
    if folder:
        _check_writable(folder)
    secret = instructor_secret(folder) if folder else secrets.token_urlsafe(_SECRET_BYTES)
    open_app = partial(_app_of_exam, folder, secret, practice, behind_proxy)
    run_server(open_app, host, port, behind_proxy=behind_proxy, on_ready=on_ready)


@contextmanager
def _app_of_exam(
    folder: Path | None, secret: str, practice: bool, is_secure: bool, limiter: Limiter
) -> Iterator[Flask]:
    with closing(ServedExam(folder)) if folder else nullcontext() as exam:
        yield create_app(Service(exam, secret, practice, limiter), is_secure=is_secure)


def run_server(
    open_app: AppOpener,
    host: str,
    port: int,
    *,
    behind_proxy: bool,
    on_ready: Callable[[str, Service], object],
    most_bytes: Callable[[Flask, str], int] = lambda app, cookies: MAX_UPLOAD,
) -> None:
    """Serve an application, in this process and its workers, until interrupted.

    A request of over `MAX_UPLOAD` is refused without being read, unless `most_bytes` allows more
    for its Cookie header.
    """
    _set_up_logging()
    cores, limiter = _keep_to_one_core(), Tally()
    with open_app(limiter) as app, ExitStack() as stack:
        lanes = Lanes(app, Setup(open_app, cores), limiter)
        stack.callback(lanes.shutdown)
        server = _listen(lanes, host, port, partial(most_bytes, app), behind_proxy=behind_proxy)
        on_ready(_address_of(server, host), app.extensions["autograde"])
        server.run()


def _set_up_logging() -> None:
    logging.basicConfig(format=LOG_FORMAT)
    logging.getLogger("waitress").addFilter(_without_tokens)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)


def _listen(
    lanes: Lanes, host: str, port: int, most_bytes: Callable[[str], int], *, behind_proxy: bool
) -> Any:
    """Return a waitress server that listens, and that will give every request to `lanes`."""
    options: dict[str, Any] = {"_dispatcher": lanes}
    if behind_proxy:
        options["trusted_proxy"] = host
        options["trusted_proxy_headers"] = "x-forwarded-for x-forwarded-proto"
    sockets: dict[int, Any] = {}
    try:
        server = create_server(
            lanes,
            map=sockets,
            host=host,
            port=port,
            ident="autograde",
            connection_limit=_connection_limit(),
            backlog=MAX_CONNECTIONS,
            asyncore_use_poll=True,
            max_request_body_size=MAX_UPLOAD,
            channel_timeout=_IDLE_SECONDS,
            **options,
        )
    except (OSError, ValueError) as error:
        raise ExamError(
            Message(f"cannot listen on {host}, port {port}: {error}. ", Remedy.ANOTHER_ADDRESS)
        ) from None
    # A host name such as localhost may stand for several addresses, each with its listener.
    for listener in sockets.values():
        if isinstance(listener, BaseWSGIServer):
            adapt(listener, most_bytes)
    return server


def _address_of(server: Any, host: str) -> str:
    """Return the server's URL, with the port that it got, which differs if 0 was asked for."""
    if hasattr(server, "effective_listen"):
        _, port = server.effective_listen[0]
    else:
        port = server.effective_port
    is_ipv6 = ":" in host
    return f"http://[{host}]:{port}" if is_ipv6 else f"http://{host}:{port}"
