"""make install and cmake --install, from the checkout, from the tarball and from a clone."""

import shutil

import pytest
from harness import BOARDS, ROOT, TIMEOUT, make, run, succeed
from releasing import (
    CONSUMER, cmake, cmake_install, files_under, imports_and_calculates, needs_git, package_files,
    pkg_config, tarball,
)
from rvcalc import VERSION


def calculates(launcher, board, *options):
    command = [launcher, "--timeout", TIMEOUT, "--board", board, *options, "-e", "19.99*3"]
    return succeed(command, cwd=launcher.parent) == "59.97\n"


@pytest.mark.slow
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
    assert calculates(tmp_path / "link", "hifive1", "--model")

    (site,) = prefix.glob("lib/python3*/site-packages")
    assert imports_and_calculates(PYTHONPATH=str(site))
    assert package_files(site) == package_files(ROOT / "tools")

    (prefix / "bin/another").touch()
    make("uninstall", f"PREFIX={prefix}")
    assert files_under(prefix) == ["bin/another"] and not list(site.iterdir())


def test_python_finds_the_package_in_the_users_own_prefix(tmp_path):
    make("install", f"PREFIX={tmp_path}/.local", "INSTALL_BOARDS=virt")
    assert imports_and_calculates(HOME=str(tmp_path))


def unpack(folder):
    succeed(["tar", "-xf", tarball(), "-C", folder])
    return folder / f"rvcalc-{VERSION}"


def clone(folder):
    succeed(["git", "clone", "--depth=1", ROOT.as_uri(), folder / "clone"])
    return folder / "clone"


def check_the_launcher(prefix):
    launcher = prefix / "bin/rvcalc"
    assert calculates(launcher, "virt")
    assert succeed([launcher, "--version"]) == f"rvcalc {VERSION}\n"
    said = succeed([launcher, "--timeout", TIMEOUT, "-e", ":version"])
    assert said.startswith(f"rvcalc {VERSION}, ")
    assert f'"rvcalc {VERSION}"' in (prefix / "share/man/man1/rvcalc.1").read_text()


def check_find_package(prefix, build):
    search = f"-DCMAKE_PREFIX_PATH={prefix}"
    cmake(CONSUMER, build, search, "-DWANTED=1.0", "-DLIBRARIES=mathex;store")
    assert succeed([build / "bill"]) == "60.97\n"
    lacking = run(["cmake", "-S", CONSUMER, "-B", build, search, "-DLIBRARIES=mathex;coro"])
    assert lacking.returncode != 0 and "no library named coro" in lacking.stderr
    too_new = run(["cmake", "-S", CONSUMER, "-B", build, search, f"-DWANTED={VERSION}.1"])
    assert too_new.returncode != 0 and f"version: {VERSION}\n" in too_new.stderr


def check_pkg_config(prefix, program):
    assert pkg_config(prefix, "--modversion", "rvcalc-fxp", "rvcalc-store") == [VERSION] * 2
    flags = pkg_config(prefix, "--cflags", "--libs", "rvcalc-mathex")
    succeed(["g++", CONSUMER / "bill.cpp", *flags, "-o", program])
    assert succeed([program]) == "60.97\n"


@pytest.mark.slow
@needs_git
@pytest.mark.parametrize("fetch", [unpack, clone], ids=["tarball", "git_url"])
def test_the_installed_package_works_without_its_sources(tmp_path, fetch):
    source, first = fetch(tmp_path), tmp_path / "first"
    # One board, since building is what takes the time.
    succeed(["make", "install", f"PREFIX={first}", "INSTALL_BOARDS=virt", "OBJECT_CACHE="],
            cwd=source)
    cmake_install(source, source / "build/cmake", first)
    shutil.rmtree(source)
    prefix = first.rename(tmp_path / "my tools")

    assert files_under(prefix / "include/rvcalc") == [
        "flash_journal.h", "flash_store.h", "fxp.h", "mathex.h"]
    check_the_launcher(prefix)
    check_find_package(prefix, tmp_path / "consumer")
    check_pkg_config(prefix, tmp_path / "bill")
