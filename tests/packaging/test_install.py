"""make install, from the checkout, from the tarball and from a clone."""

import shutil

from harness import BOARDS, ROOT, TIMEOUT, make, succeed
from releasing import needs_git, tarball
from rvcalc import VERSION


def calculates(launcher, board):
    command = [launcher, "--timeout", TIMEOUT, "--board", board, "-e", "19.99*3"]
    return succeed(command, cwd=launcher.parent) == "59.97\n"


def files_under(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


def test_a_staged_install_can_be_moved_linked_to_and_removed(tmp_path):
    stage = tmp_path / "a stage"
    make("install", f"DESTDIR={stage}", "PREFIX=/opt/my tools")
    prefix = (stage / "opt/my tools").rename(tmp_path / "moved")
    assert files_under(stage) == []
    assert {
        "share/man/man1/rvcalc.1", "share/rvcalc/hifive1/rvcalc.hex",
        "share/rvcalc/unleashed/rvcalc.bin", "share/rvcalc/unmatched/rvcalc.bin",
    } <= set(files_under(prefix))
    (tmp_path / "link").symlink_to(prefix / "bin/rvcalc")
    for board in BOARDS:
        assert calculates(tmp_path / "link", board)

    (prefix / "bin/another").touch()
    make("uninstall", f"PREFIX={prefix}")
    assert files_under(prefix) == ["bin/another"]


def install_and_calculate(source, prefix):
    """One board, since building is what takes the time."""
    succeed(["make", "install", f"PREFIX={prefix}", "INSTALL_BOARDS=virt"], cwd=source)
    shutil.rmtree(source)
    assert calculates(prefix / "bin/rvcalc", "virt")


@needs_git
def test_from_the_tarball(tmp_path):
    succeed(["tar", "-xf", tarball(), "-C", tmp_path])
    install_and_calculate(tmp_path / f"rvcalc-{VERSION}", tmp_path / "prefix")


@needs_git
def test_from_a_clone(tmp_path):
    succeed(["git", "clone", "--depth=1", ROOT.as_uri(), tmp_path / "clone"])
    install_and_calculate(tmp_path / "clone", tmp_path / "prefix")
