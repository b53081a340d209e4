"""Programs that some tests need, and what happens without them."""

import os
import shutil

import pytest


def lacking(name, packages):
    """Skip a test for want of a program, and say how to get it. In CI that is a failure."""
    advice = f"{name} is not installed. On Debian or Ubuntu: apt-get install {packages}"
    if os.environ.get("CI"):
        pytest.fail(advice)
    pytest.skip(advice)


def program(name, packages):
    return shutil.which(name) or lacking(name, packages)
