"""A studio that was installed without the `lti` extra."""

import subprocess
import sys

PROGRAM = """
import sys
from pathlib import Path

sys.modules.update(dict.fromkeys(["jwt", "cryptography", "httpx"]))

from autograde.course.store import start_course
from autograde.studio.app import open_studio
from autograde.studio.sign_in import owner_path
from autograde.web.service import Tally

folder = Path(sys.argv[1])
start_course(folder)
with open_studio(folder, False, Tally()) as app:
    client = app.test_client()
    for path in (owner_path(folder), "/studio/lti", "/lti/login", "/lti/canvas.json"):
        reply = client.get(path, follow_redirects=True)
        print(reply.status_code, ascii(reply.text))
"""


def test_the_studio_works_and_says_what_is_missing(tmp_path):
    command = [sys.executable, "-c", PROGRAM, tmp_path / "course"]
    pages = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    assert [page[:3] for page in pages] == ["200", "200", "501", "501"]
    assert "This needs one more part" in pages[1]
    assert "not set up for learning systems" in pages[2]
