"""What the packaging tests share."""

import pytest
from harness import ROOT, make
from rvcalc import VERSION

needs_git = pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is not a git checkout")


def tarball():
    make("dist")
    return ROOT / f"build/rvcalc-{VERSION}.tar.gz"
