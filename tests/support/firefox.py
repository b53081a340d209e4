"""A real Firefox, driven through Marionette, that talks only to this machine."""

import json
import socket
import subprocess
from contextlib import contextmanager

import pytest

from support.programs import program

_SECONDS_TO_START = 120
_SECONDS_TO_FIND = 30
# With no names to look up, nothing but a numeric address such as 127.0.0.1 can be reached.
_PREFERENCES = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.update.disabledForTesting": True,
    "app.normandy.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "toolkit.telemetry.enabled": False,
    "browser.newtabpage.enabled": False,
    "browser.startup.page": 0,
    "dom.ipc.processPrelaunch.enabled": False,
    "fission.autostart": False,
}


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def firefox_in(profile):
    """Give a session of a headless Firefox, with a new profile in this folder."""
    marionette = pytest.importorskip("marionette_driver.marionette")
    binary, port = program("firefox-esr", "firefox-esr"), _free_port()
    profile.mkdir()
    settings = _PREFERENCES | {"marionette.port": port}
    lines = [f'user_pref("{name}", {json.dumps(value)});\n' for name, value in settings.items()]
    (profile / "user.js").write_text("".join(lines), encoding="utf-8")
    command = [binary, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            session = marionette.Marionette("127.0.0.1", port)
            session.raise_for_port(timeout=_SECONDS_TO_START)
            session.start_session()
            session.timeout.implicit = _SECONDS_TO_FIND
            yield session
            session.delete_session()
        finally:
            process.terminate()
