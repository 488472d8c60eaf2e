"""Copies the version from tools/rvcalc/__init__.py into the files that must stand alone."""

import re
from pathlib import Path

from rvcalc import VERSION

ROOT = Path(__file__).resolve().parent.parent
STAMPED = [
    "lib/fxp/fxp.h", "lib/mathex/mathex.h", "lib/coro/coro.h", "lib/store/flash_store.h",
    "docs/rvcalc.1",
]


def stamp(text: str, version: str) -> str:
    major, minor = version.split(".")
    text = re.sub(r"(?<=_VERSION_MAJOR )\d+", major, text)
    text = re.sub(r"(?<=_VERSION_MINOR )\d+", minor, text)
    return re.sub(r'(?m)^(\.TH .*"rvcalc )[\d.]+', rf"\g<1>{version}", text)


if __name__ == "__main__":
    for name in STAMPED:
        (ROOT / name).write_text(stamp((ROOT / name).read_text("utf-8"), VERSION), "utf-8")
