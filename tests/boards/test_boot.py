"""The images that go onto boards boot as they would there, and with no emulator's help."""

import fcntl
import re
import struct
import subprocess
import time

import pytest
from harness import BOARDS, ROOT, TIMEOUT, image, machine_command, make
from serial_console import Batch, Console

U_BOOT = "/usr/lib/u-boot/qemu-riscv64_smode/uboot.elf"


def built(board, suffix):
    make(f"BOARD={board}", "all")
    return ROOT / f"build/{board}/rvcalc.{suffix}"


class TypedAtUBoot(Console):
    """Stops U-Boot's count-down, and starts the image that QEMU has put into RAM."""

    started = False

    def expect(self, pattern):
        if not self.started:
            super().expect(rb"Hit any key")
            self.send("\r")
            super().expect(rb"=> ")
            self.send("booti 0x84000000 - ${fdtcontroladdr}\r")
            self.started = True
        return super().expect(pattern)


def test_u_boot_starts_the_bin_with_booti():
    loader = f"loader,file={built('virt', 'bin')},addr=0x84000000,force-raw=on"
    with TypedAtUBoot("virt-smp", U_BOOT, ["-device", loader]) as console:
        assert "Moving Image from 0x84000000 to 0x80200000" in console.banner
        assert "4 harts" in console.banner
        assert console.type("19.99*3") == ["= 59.97"]


@pytest.mark.slow
def test_u_boot_starts_what_make_flash_copied(tmp_path):
    make("BOARD=virt", "FLASH=extlinux", f"DEST={tmp_path}", "flash")
    # U-Boot reads the menu to an address above the default 128 MiB.
    card = ["-m", "256M", "-drive", f"if=virtio,format=raw,readonly=on,file=fat:{tmp_path}"]
    with Console("virt-smp", U_BOOT, card) as console:
        assert "Retrieving file: /rvcalc.bin" in console.banner
        assert console.type("19.99*3") == ["= 59.97"]


@pytest.mark.parametrize("board", ["virt", "unleashed", "unmatched"])
def test_image_header(board):
    binary = built(board, "bin").read_bytes()
    offset, size, flags, version, magic, magic2 = struct.unpack_from("<8xQQQI12x8s4s", binary)
    assert (offset, flags, version, magic, magic2) == (2 << 20, 0, 2, b"RISCV\0\0\0", b"RSC\5")
    assert len(binary) < size <= 62 << 20


class Unheard(Console):
    def greet(self):
        pass


@pytest.mark.slow
def test_the_unmatched_image_gets_as_far_as_its_prompt_on_the_fu540(tmp_path):
    # There the UART has another interrupt source, so what its FIFO cannot take stays in the ring.
    ram = tmp_path / "ram"
    backend = ["-object", f"memory-backend-file,id=ram,size=128M,mem-path={ram},share=on",
               "-M", "memory-backend=ram"]
    banner = re.compile(rb"HiFive Unmatched, 4 harts\r\n.*leave\.\r\n> ")
    with Unheard("unleashed-smp", built("unmatched", "bin"), backend, semihosting=None) as console:
        console.expect(rb"rvcalc: |\x1b\[\?2004h")
        console.until(lambda: banner.search(ram.read_bytes()), "banner in the ring")


def test_the_flashable_hifive1_image_calculates():
    with Batch("hifive1", built("hifive1", "elf"), semihosting=None) as console:
        assert console.run("f(n) = n<2 ? n : f(n-1)+f(n-2)", "f(15)", "sqrt(2)") == [
            "defined f", "= 610", "~ 1.414213562373095",
        ]


def test_a_machine_with_more_harts_than_the_board_has():
    with Console("virt", harts=12) as console:
        assert "8 harts" in console.banner


@pytest.mark.parametrize("board", BOARDS)
def test_quitting_without_semihosting(board):
    with Console(board, semihosting=None) as console:
        if board == "virt":
            console.send(":quit\r")
            assert console.process.wait(TIMEOUT) == 0
        else:
            assert "power" in console.type(":quit")[0]
            assert console.type("6*7") == ["= 42"]


@pytest.mark.parametrize("board", BOARDS)
def test_xoff_and_xon_follow_the_boards_setting(board):
    with Batch(board) as console:
        console.send("while(1, 0)\n" + "#" * 200 * (1 if board == "hifive1" else 20))
        console.expect(rb"\.\.\r\n")
        console.send("\3")
        console.reply()
        assert console.value("6*7") == "42"
        console.output.seek(0)
        controls = bytes(byte for byte in console.output.read() if byte in b"\x11\x13")
        assert controls == (b"" if board == "virt" else b"\x13\x11")


def test_the_16550_waits_for_a_slow_reader_and_drains_before_power_off():
    command = ["timeout", str(TIMEOUT), *machine_command("virt-smp", image("virt"))]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen(command, **pipes) as qemu:
        fcntl.fcntl(qemu.stdout, fcntl.F_SETPIPE_SZ, 4096)
        qemu.stdin.write(b"\n\n:batch on\nsum(i, 1, 800, print(10**15 + i))\n:quit\n")
        output = b""
        while data := qemu.stdout.read(4096):
            output += data
            time.sleep(0.2)
    assert "".join(f"{10**15 + i}\r\n" for i in range(1, 801)).encode() in output
    assert b"= 800000000000320400" in output and qemu.returncode == 0
