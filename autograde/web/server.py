"""Running the service under waitress."""

import logging
import os
import re
import secrets
import sys
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any

from waitress.server import BaseWSGIServer, create_server

from autograde.errors import ExamError
from autograde.exam.schedule import Schedule
from autograde.exam.store import open_store
from autograde.remedies import Message, Remedy
from autograde.web.app import create_app
from autograde.web.lanes import Lanes, adapt
from autograde.web.served_exam import ServedExam
from autograde.web.service import MAX_UPLOAD, Service
from autograde.web.workers import LOG_FORMAT, Setup

SECRET_FILE = "instructor-secret"
MAX_CONNECTIONS = 4000
_LEAST_SECRET = 16


def instructor_secret(folder: Path) -> str:
    """Made at first start, and readable by its owner alone."""
    path = folder / SECRET_FILE
    with suppress(FileExistsError):
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
        try:
            with os.fdopen(descriptor, "w") as file:
                print(secrets.token_urlsafe(24), file=file)
        except OSError as error:
            path.unlink()
            raise OSError(error.errno, error.strerror, str(path)) from None
    secret = path.read_text(encoding="utf-8", errors="replace").strip()
    if len(secret) < _LEAST_SECRET:
        raise ExamError(
            f"{path} has under {_LEAST_SECRET} characters. Delete it to get a new secret."
        )
    return secret


def _check_writable(folder: Path) -> None:
    """Refuse at the start, and not at each save, an exam that can only be read."""
    with open_store(folder) as store, store.transaction(keep=False):
        store.sittings.set_schedule(Schedule())


def _without_tokens(record: logging.LogRecord) -> bool:
    record.msg, record.args = re.sub(r"/p/[\w-]+", "/p/…", record.getMessage()), None
    return True


def _connection_limit() -> int:
    """As many as this process may open, once its limit on files is raised as far as it can be."""
    if sys.platform == "win32":
        return 500
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = (
        2 * MAX_CONNECTIONS if hard == resource.RLIM_INFINITY else min(hard, 2 * MAX_CONNECTIONS)
    )
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
    return min(MAX_CONNECTIONS, resource.getrlimit(resource.RLIMIT_NOFILE)[0] // 2)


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
    logging.basicConfig(format=LOG_FORMAT)
    logging.getLogger("waitress").addFilter(_without_tokens)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    cores = _keep_to_one_core()
    proxy: dict[str, Any] = {}
    if behind_proxy:
        proxy = {
            "trusted_proxy": host,
            "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto",
        }
    with ExitStack() as stack:
        desk = stack.enter_context(closing(ServedExam(folder))) if folder else None
        secret = instructor_secret(folder) if folder else secrets.token_urlsafe(24)
        service = Service(desk, secret, practice)
        setup = Setup(folder, secret, practice, behind_proxy, cores)
        lanes: Any = Lanes(create_app(service, is_secure=behind_proxy), setup, service.limiter)
        stack.callback(lanes.shutdown)
        sockets: dict[int, Any] = {}
        try:
            server: Any = create_server(
                lanes,
                map=sockets,
                _dispatcher=lanes,
                host=host,
                port=port,
                ident="autograde",
                connection_limit=_connection_limit(),
                backlog=MAX_CONNECTIONS,
                asyncore_use_poll=True,
                max_request_body_size=MAX_UPLOAD,
                channel_timeout=60,
                **proxy,
            )
        except (OSError, ValueError) as error:
            raise ExamError(
                Message(f"cannot listen on {host}, port {port}: {error}. ", Remedy.ANOTHER_ADDRESS)
            ) from None
        # A host name such as localhost may stand for several addresses, each with its listener.
        for listener in sockets.values():
            if isinstance(listener, BaseWSGIServer):
                adapt(listener)
        bound = (
            server.effective_listen[0][1]
            if hasattr(server, "effective_listen")
            else server.effective_port
        )
        on_ready(f"http://{f'[{host}]' if ':' in host else host}:{bound}", service)
        server.run()
