"""Fetches the emulator rp2350js from npm, and makes the command that runs an image on it."""

import base64
import hashlib
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from .errors import Failure

GLUE = Path(__file__).with_name("rp2350") / "main.mjs"
# The library, and the one package that it imports. Its other dependencies are for its servers.
PACKAGES = {
    "rp2350js@2.0.1":
        "8YrAAiPbzKV5hufhZBwWj4YtMCsgiwqI1qqioVPJTJjzP+j43LObGcNjpcc9mDHnbdlJLTIJlJep4O15UQEO1g==",
    "uf2@2.0.0":
        "/tVorVP9mGuKrkyBxZpMb1B4ENmUgqR01lqh3232XKEuzcEKIojAI5s0raufAgM8Qxe0DahemfHUsPQBPDnMGw==",
}
FETCH_SECONDS = 300
UF2_MAGIC = b"UF2\n"


def program(name: str) -> str:
    if (found := shutil.which(name)) is None:
        raise Failure(f"{name} is not installed; Debian has it in nodejs and npm")
    return found


def fetch(package: str, modules: Path) -> None:
    """`npm pack` runs none of a package's scripts, and fetches none of its dependencies."""
    with tempfile.TemporaryDirectory(dir=modules) as name:
        folder = Path(name)
        try:
            packed = subprocess.run([program("npm"), "pack", package], cwd=folder, text=True,
                                    stdin=subprocess.DEVNULL, capture_output=True,
                                    timeout=FETCH_SECONDS)
        except subprocess.TimeoutExpired:
            raise Failure(f"npm did not fetch {package} in {FETCH_SECONDS} seconds") from None
        archives = list(folder.glob("*.tgz"))
        if packed.returncode != 0 or not archives:
            reason = (packed.stderr.splitlines() or ["it gave no reason"])[0]
            raise Failure(f"npm could not fetch {package}: {reason}")
        digest = base64.b64encode(hashlib.sha512(archives[0].read_bytes()).digest()).decode()
        if digest != PACKAGES[package]:
            raise Failure(f"what npm fetched as {package} has the wrong checksum")
        with tarfile.open(archives[0]) as archive:
            # Newer Pythons warn unless they are given a filter, and older ones have none.
            setattr(archive, "extraction_filter", getattr(tarfile, "data_filter", None))
            archive.extractall(folder)
        (folder / "package").rename(modules / package.split("@")[0])


def library() -> Path:
    """The package's folder in the user's cache. It appears whole or not at all."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")) / "rvcalc"
    home = cache.absolute() / "+".join(PACKAGES)
    if not home.is_dir():
        print(f"rvcalc: fetching {' and '.join(PACKAGES)} from npm into {cache}", file=sys.stderr)
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as name:
            modules = Path(name, "new", "node_modules")
            modules.mkdir(parents=True)
            for package in PACKAGES:
                fetch(package, modules)
            try:
                modules.parent.rename(home)
            except OSError:
                if not home.is_dir():  # or another run was quicker
                    raise
    return home / "node_modules" / "rp2350js"


def command(image: Path, *options: str) -> list[str]:
    """rp2350/main.mjs lists the options."""
    if not image.read_bytes().startswith(UF2_MAGIC):
        raise Failure(f"{image} is not a UF2 file, which is what rp2350js boots")
    return [program("node"), str(GLUE), str(library()), str(image.absolute()), *options]
