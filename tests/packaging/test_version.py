"""The version is stated once. test_install.py follows it into what is installed."""

import shutil

import pytest
from harness import ROOT, succeed
from rvcalc import VERSION
from stamp_version import STAMPED, stamp


@pytest.mark.parametrize("name", STAMPED)
def test_each_copy_is_stamped(name):
    text = (ROOT / name).read_text()
    assert stamp(text, VERSION) == text, "run tools/stamp_version.py"
    assert stamp(text, "98.76") != text


@pytest.mark.parametrize("header", [name for name in STAMPED if name.endswith(".h")])
def test_a_library_that_is_copied_out_knows_its_version(tmp_path, header):
    path = ROOT / header
    for library in {path.parent.name} | ({"fxp"} if path.stem == "mathex" else set()):
        shutil.copytree(ROOT / "lib" / library, tmp_path, dirs_exist_ok=True)
    macro = f"{path.stem.upper()}_VERSION"
    expanded = succeed(["gcc", "-E", "-P", "-imacros", path.name, "-"], cwd=tmp_path,
                       input=f"{macro}_MAJOR {macro}_MINOR")
    assert expanded.split()[-2:] == VERSION.split(".")
