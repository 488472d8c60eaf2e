"""What the packaging tests share."""

import pytest
from harness import ROOT, make, run
from rvcalc import VERSION

needs_git = pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is not a git checkout")


def succeed(command, **options):
    result = run(command, timeout=900, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def tarball():
    make("dist")
    return ROOT / f"build/rvcalc-{VERSION}.tar.gz"
