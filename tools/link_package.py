"""Lets Python import what `make install` has put in share/rvcalc, through a symbolic link.

The link is relative, so the installed tree can still be moved.
"""

import os
import site
import sys
from pathlib import Path


def site_folder(prefix: Path) -> Path:
    """The folder in the prefix where this Python looks for packages, or else the usual one."""
    for folder in map(Path, [*site.getsitepackages(), site.getusersitepackages()]):
        if folder.parents[2] == prefix:  # as in PREFIX/lib/python3.11/dist-packages
            return folder
    usual = prefix / "lib/python{}.{}/site-packages".format(*sys.version_info)
    print(f"install: for `import rvcalc`, add {usual} to PYTHONPATH", file=sys.stderr)
    return usual


def link(root: Path, prefix: Path) -> None:
    """`root` is the prefix, with any DESTDIR before it."""
    name = root / site_folder(prefix).relative_to(prefix) / "rvcalc"
    if name.is_symlink():
        name.unlink()
    if name.exists():
        print(f"install: {name} was installed in another way, and is left alone", file=sys.stderr)
        return
    name.parent.mkdir(parents=True, exist_ok=True)
    name.symlink_to(os.path.relpath(root.resolve() / "share/rvcalc/rvcalc", name.parent.resolve()))


if __name__ == "__main__":
    os.umask(0o022)  # as install(1) has it, so that every user can import the package
    link(Path(sys.argv[1]), Path(os.path.abspath(sys.argv[2])))
