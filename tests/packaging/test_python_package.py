"""pip installs the package from a wheel, and from a git URL. Nothing here uses the network."""

import shutil
import sys

import pytest
from harness import ROOT, image, make, run, succeed
from releasing import imports_and_calculates, package_files
from rvcalc import VERSION, Failure, boards, machines

OFFLINE = ["--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir"]


def pip(python, *arguments):
    succeed([python, "-m", "pip", "--isolated", *arguments, *OFFLINE])


@pytest.fixture
def source(tmp_path):
    """What pip needs of the tree, and a file of another kind in a folder of the package."""
    folder = tmp_path / "source"
    for name in "tools", "docs":
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in "pyproject.toml", "setup.cfg", "LICENSE":
        shutil.copy(ROOT / name, folder)
    (folder / "tools/rvcalc/some-data").mkdir()
    (folder / "tools/rvcalc/some-data/glue.js").touch()
    return folder


def wheel(source):
    """From a source distribution, as a release would be."""
    succeed([sys.executable, "-c", "from setuptools import build_meta as b; b.build_sdist('.')"],
            cwd=source)
    pip(sys.executable, "wheel", "-w", source, source / f"rvcalc-{VERSION}.tar.gz")
    return source / f"rvcalc-{VERSION}-py3-none-any.whl"


def git_url(source):
    author = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    for words in ["init"], ["add", "."], [*author, "commit", "-m", "All"]:
        succeed(["git", *words], cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.slow
@pytest.mark.parametrize("pack", [wheel, pytest.param(git_url, marks=pytest.mark.slow)])
def test_pip_installs_it(tmp_path, source, pack, monkeypatch):
    environment, files = tmp_path / "environment", package_files(source / "tools")
    succeed([sys.executable, "-m", "venv", "--without-pip", "--system-site-packages", environment])
    python = environment / "bin/python"
    pip(python, "install", "--ignore-installed", pack(source))
    shutil.rmtree(source)

    (site,) = environment.glob("lib/python3*/site-packages")
    assert package_files(site) == files and "py.typed" in files
    assert succeed([environment / "bin/rvcalc", "--version"]) == f"rvcalc {VERSION}\n"

    make("install", f"PREFIX={tmp_path}/.local", "INSTALL_BOARDS=virt")
    monkeypatch.setenv("HOME", str(tmp_path))
    assert imports_and_calculates(python, f"image='{image('virt')}'", HOME=str(tmp_path))
    assert run([environment / "bin/rvcalc", "--timeout=inf", "-e", "6*7"]).stdout == "42\n"


def test_with_no_firmware_an_emulator_says_what_to_do(tmp_path, monkeypatch):
    monkeypatch.setattr(boards, "IS_CHECKOUT", False)
    monkeypatch.setattr(boards, "PARENT", tmp_path)
    monkeypatch.setattr(boards, "PREFIXES", [tmp_path])
    with pytest.raises(Failure, match="does not include: run `make install"):
        machines.find_built()
