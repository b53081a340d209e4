"""The `studio` command."""

import sys
import webbrowser
from pathlib import Path
from threading import Thread

import click

from autograde.cli.console import PATH, emit, json_option
from autograde.cli.online import listening_options, warn_if_unencrypted


@click.command()
@click.argument("folder", type=PATH, default="course", metavar="[DIR]")
@listening_options
@click.option("--browser/--no-browser", default=True, help="Open the browser, signed in.")
@json_option
def studio(
    folder: Path, host: str, port: int, behind_proxy: bool, browser: bool, as_json: bool
) -> None:
    """Run a whole course in the browser. DIR is made if need be, and is `course` by default."""
    from autograde.studio.server import serve_course

    def announce(url: str, sign_in: str) -> None:
        if as_json:
            emit({"url": url, "sign_in": sign_in, "folder": str(folder)})
        else:
            click.echo(f"The course in {folder} is at {url}. Press Ctrl-C to stop.")
            click.echo(f"This link signs you in, once: {sign_in}")
        warn_if_unencrypted(host, "links and passwords")
        sys.stdout.flush()
        if browser:
            # Some browsers return only when they are closed.
            Thread(target=webbrowser.open, args=[sign_in], daemon=True).start()

    serve_course(folder, host, port, behind_proxy=behind_proxy, on_ready=announce)
