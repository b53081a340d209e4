import gc

import pytest

from support.exams import Exam
from support.paths import DATA, ROOT

pytest_plugins = [
    "support.browser",
    "support.jobs",
    "support.journeys",
    "support.lti_studio",
    "support.studio",
]

# At the usual threshold, looking for garbage takes a tenth of the tests' time.
gc.set_threshold(100_000)


@pytest.fixture(scope="module")
def exam(tmp_path_factory):
    def make(blueprint, roster="id,name\na,Student A\nb,Student B\n", *flags):
        return Exam(tmp_path_factory.mktemp("t") / "home", blueprint, roster, flags)

    return make


@pytest.fixture(scope="session")
def midterm():
    return (ROOT / "question_bank/presets/midterm.toml").read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def samples():
    return DATA / "samples"


@pytest.fixture(scope="session")
def schemas():
    folder = ROOT.parent / "shared/lms/schemas"
    if not folder.is_dir():
        pytest.skip("the third-party schemas in ../shared are absent")
    return folder
