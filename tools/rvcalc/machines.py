"""The QEMU command line for each emulated board."""

from dataclasses import dataclass
from pathlib import Path
from typing import Optional


@dataclass(frozen=True)
class Machine:
    # The folder of the image that is built for QEMU.
    build: str
    qemu: str
    model: str
    cpu: Optional[str]
    harts: int
    most_harts: int
    # Harts of the chip that the firmware leaves alone.
    monitor_harts: int = 0


NO_FPU = "rv64,f=false,d=false"
MACHINES = {
    "virt": Machine("virt", "qemu-system-riscv64", "virt", NO_FPU, harts=4, most_harts=8),
    "unleashed": Machine("unleashed", "qemu-system-riscv64", "sifive_u", None, 4, 4, 1),
    "hifive1": Machine("hifive1-qemu", "qemu-system-riscv32", "sifive_e,revb=true", None, 1, 1),
}


def qemu_command(
    board: str,
    image: Path,
    *,
    harts: Optional[int] = None,
    sstc: bool = True,
    icount: bool = False,
    serial: str = "stdio,signal=off",
    semihosting: Optional[str] = "",
) -> list[str]:
    """Boots `image`. `semihosting` is the command line that it sees, or None for no semihosting."""
    machine = MACHINES[board]
    command = [machine.qemu, "-M", machine.model, "-kernel", str(image)]
    command += ["-smp", str((harts or machine.harts) + machine.monitor_harts)]
    command += ["-display", "none", "-monitor", "none", "-nic", "none", "-no-reboot"]
    command += ["-chardev", f"{serial},id=console", "-serial", "chardev:console"]
    if machine.cpu:
        command += ["-cpu", machine.cpu + ("" if sstc else ",sstc=false")]
    if icount:
        command += ["-icount", "shift=0,sleep=off"]
    if semihosting is not None:
        line = f"rvcalc {semihosting}".strip().replace(",", ",,")
        command += ["-semihosting-config", f"enable=on,target=native,arg={line}"]
    return command
