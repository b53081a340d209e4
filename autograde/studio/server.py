"""Running the studio."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from autograde.course.store import start_course
from autograde.studio.app import open_studio
from autograde.studio.sign_in import owner_path
from autograde.studio.uploads import MAX_REQUEST
from autograde.web.server import run_server


def serve_course(
    folder: Path,
    host: str,
    port: int,
    *,
    behind_proxy: bool,
    on_ready: Callable[[str, str], object],
) -> None:
    """Serve a course until interrupted, making it if need be.

    Once it is listening, `on_ready` is given its address and a link that signs its owner in.
    """
    folder = folder.resolve()
    start_course(folder)
    run_server(
        partial(open_studio, folder, behind_proxy),
        host,
        port,
        behind_proxy=behind_proxy,
        most_bytes=MAX_REQUEST,
        on_ready=lambda url, _: on_ready(url, url + owner_path(folder)),
    )
