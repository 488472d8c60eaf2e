"""lib/store can be linked beside a program's own ring_read() and the like."""

from harness import ROOT, succeed


def test_every_external_name_has_the_prefix(tmp_path):
    succeed(["gcc", "-c", *ROOT.glob("lib/store/*.c")], cwd=tmp_path)
    listing = succeed(["nm", "--extern-only", "--defined-only", "-j", *tmp_path.glob("*.o")])
    assert "store_save" in listing
    assert [name for name in listing.split() if not name.startswith("store_")] == []
