"""What the packaging tests share."""

import os
import shlex
import sys

import pytest
from harness import ROOT, TIMEOUT, make, succeed
from rvcalc import VERSION

CONSUMER = ROOT / "tests/packaging/consumer"
STRICT = "-Wall -Wextra -Wconversion -Werror"

needs_git = pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is not a git checkout")


def tarball():
    make("dist")
    return ROOT / f"build/rvcalc-{VERSION}.tar.gz"


def cmake(source, build, *settings):
    succeed(["cmake", "-S", source, "-B", build, "-DCMAKE_C_EXTENSIONS=OFF", *settings])
    succeed(["cmake", "--build", build, "--", "--silent"])


def cmake_install(source, build, prefix, *settings):
    cmake(source, build, "-DCMAKE_INSTALL_LIBDIR=lib", *settings)
    succeed(["cmake", "--install", build, "--prefix", prefix])


def pkg_config(prefix, *arguments):
    only_there = os.environ | {"PKG_CONFIG_LIBDIR": str(prefix / "lib/pkgconfig")}
    return shlex.split(succeed(["pkg-config", *arguments], env=only_there))


def files_under(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


def package_files(folder):
    return [name for name in files_under(folder / "rvcalc") if "__pycache__" not in name]


def imports_and_calculates(python=sys.executable, arguments="", **environment):
    program = (f"import rvcalc\nwith rvcalc.emulate(timeout={TIMEOUT}, {arguments}) as board:\n"
               "    print(repr(board.evaluate('19.99*3').value))")
    only = {"PATH": os.environ["PATH"], **environment}
    return succeed([python, "-c", program], cwd="/", env=only) == "Decimal('59.97')\n"
