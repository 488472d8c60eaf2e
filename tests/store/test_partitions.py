"""The Unleashed's store gives way to the partition table of its flash."""

import struct
import uuid

import pytest
from flash_image import Flash, build

LINUX_DATA = uuid.UUID("0FC63DAF-8483-4772-8E79-3D69D8477DE4").bytes_le
BOOT = [("spl", 40, 2087), ("uboot", 2088, 10279)]
STORE_FIRST, STORE_LAST, LAST_BLOCK = 63488, 64127, 65535


def partitioned(folder, partitions, header=1, entries=2, count=128):
    flash = Flash(folder, "unleashed", build("x = 1\n"))
    with flash.path.open("r+b") as chip:
        chip.seek(512 * header)
        chip.write(struct.pack("<8s64xQII", b"EFI PART", entries, count, 128))
        chip.seek(512 * entries)
        for name, first, last in partitions:
            chip.write(struct.pack("<16s16xQQ8x72s", LINUX_DATA, first, last,
                                   name.encode("utf-16-le")))
    return flash


@pytest.mark.slow
@pytest.mark.parametrize("table", [
    {"partitions": [*BOOT, ("rootfs", 10536, 65494)]},  # as U-Boot's manual has it
    {"partitions": [("rootfs", 10536, STORE_FIRST)]},
    {"partitions": [("rvcalc2", STORE_LAST, 65494)]},
    {"partitions": [("rootfs", 10536, 65494)], "header": LAST_BLOCK, "entries": LAST_BLOCK - 32},
    {"partitions": [], "count": 1 << 31},
], ids=["u-boot", "first", "last", "backup", "nonsense"])
def test_anothers_partition_is_not_written_but_an_old_save_in_it_is_restored(tmp_path, table):
    flash = partitioned(tmp_path, **table)
    before = flash.path.read_bytes()
    with flash.boot() as console:
        assert console.run("x", "x = 2") == ["= 1", "= 2"]
        assert all("partition table" in console.ask(line)[0] for line in (":save", ":erase"))
    assert flash.path.read_bytes() == before


@pytest.mark.slow
@pytest.mark.parametrize("rest", [
    [("rootfs", 10536, STORE_FIRST - 1), ("more", STORE_LAST + 1, 65494)],
    [("rvcalc", STORE_FIRST, STORE_LAST)],
], ids=["gap", "ours"])
def test_a_gap_or_a_partition_of_our_own_is_written(tmp_path, rest):
    with partitioned(tmp_path, BOOT + rest).boot() as console:
        assert console.run("x = 2", ":save") == ["= 2", "saved"]
