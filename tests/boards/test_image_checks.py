"""Each check on a linked image refuses what it should, and nothing else."""

import sys

import pytest
from harness import CROSS_COMPILE, image, run

RV32 = ["-march=rv32imac", "-mabi=ilp32"]
RV64 = ["-march=rv64imac", "-mabi=lp64"]


def link(folder, source, flags):
    (folder / "image.c").write_text(source)
    return run([
        f"{CROSS_COMPILE}gcc", "-O2", "-nostdlib", "-w", *flags, folder / "image.c", "-lgcc",
        "-o", folder / "image.elf",
    ])


def check(folder, source, flags, *options):
    linked = link(folder, source, flags)
    assert linked.returncode == 0, linked.stderr
    tool = [sys.executable, "tools/check_image.py", f"{CROSS_COMPILE}objdump"]
    return run([*tool, folder / "image.elf", *options])


def assembly(text):
    text = f".option push; .option arch, +d; {text}; .option pop"
    return f'void _start(void) {{ __asm__("{text}"); }}'


@pytest.mark.parametrize("flags", [RV32, RV64], ids=["rv32", "rv64"])
@pytest.mark.parametrize(("source", "fault"), [
    (assembly("fadd.s ft0, ft1, ft2"), "floating-point instruction in _start"),
    (assembly("fmadd.d ft0, ft1, ft2, ft3"), "floating-point instruction"),
    (assembly("flw ft0, 1(t0)"), "floating-point instruction"),
    (assembly("c.fsdsp ft0, 8(sp)"), "floating-point instruction"),
    (assembly("frcsr a0"), "floating-point instruction"),
    (assembly(".word 0x00208053"), "floating-point instruction"),
    ("double _start(double x) { return x * 3; }", "soft-float routine __muldf3"),
    ("int _start(float x) { return x; }", "soft-float routine __fixsfsi"),
    ("float _start(int x) { return x; }", "soft-float routine __floatsisf"),
    ("int _start(long double x, long double y) { return x < y; }", "routine __lttf2"),
    ("void *malloc(unsigned long size) { return 0; }", "allocator malloc"),
    ("void *_sbrk(long size) { return 0; }", "allocator _sbrk"),
])
def test_refused(tmp_path, flags, source, fault):
    result = check(tmp_path, source, flags)
    assert result.returncode == 1 and fault in result.stderr


def test_one_encoding_is_a_float_load_only_on_rv32(tmp_path):
    source = assembly(".insn 2, 0x6100")  # c.flw, or c.ld
    assert check(tmp_path, source, RV32).returncode == 1
    assert check(tmp_path, source, RV64).returncode == 0


def test_lrsc_is_refused_on_request(tmp_path):
    source = "int _start(int *p) { return __sync_val_compare_and_swap(p, 1, 2); }"
    assert check(tmp_path, source, RV32).returncode == 0
    assert check(tmp_path, source, RV32, "--no-lrsc").stderr.count("LR/SC in _start") == 2


@pytest.mark.parametrize(("body", "status"), [
    ("while (--*p) continue; return 0;", 0),
    ("return other() + 1;", 1), ("return other();", 1), ("return table[*p];", 1),
    ("return *(volatile int *)0x20010000;", 1), ("return ((int (*)(void))p)();", 1),
], ids=["alone", "call", "tail", "constant", "address", "pointer"])
def test_the_ram_routine_may_refer_to_nothing_in_flash(tmp_path, body, status):
    source = f"""const int table[] = {{3, 1, 4}};
        __attribute__((noipa)) int other(void) {{ return 1; }}
        int ram_send(volatile int *p) {{ {body} }}"""
    flags = [*RV32, "-mcmodel=medany", "-T", "linker.ld", "-Lboards/hifive1", "-Lboot"]
    result = check(tmp_path, source, flags, "--no-lrsc")
    assert result.returncode == status
    assert ("reference to flash in ram_send" in result.stderr) == bool(status)


def test_the_hifive1_image_has_the_routines_that_are_checked():
    symbols = run([f"{CROSS_COMPILE}nm", image("hifive1", emulated=False)]).stdout
    assert " t ram_send\n" in symbols and " t ram_set_window\n" in symbols


def test_a_ram_routine_must_fit_its_copy(tmp_path):
    source = 'void _start(void) {} void ram_send(void) { __asm__(".rept 144; nop; .endr"); }'
    assert "ram_send outgrows its copy" in check(tmp_path, source, RV32, "--no-lrsc").stderr


def test_integer_code_passes(tmp_path):
    source = """long long _start(int *p, long long x) {
        __sync_synchronize();
        return __sync_fetch_and_add(p, 1) / x + __builtin_ffsll(x) + __builtin_clzll(x);
    }"""
    result = check(tmp_path, source, RV32, "--no-lrsc")
    assert (result.returncode, result.stderr) == (0, "")


RESTART_NOTE_BYTES = 24


@pytest.mark.parametrize(("qualifier", "limit", "region"), [
    ("", 16 * 1024 - RESTART_NOTE_BYTES, "RAM"), ("const", 400 * 1024, "CODE"),
])
def test_hifive1_memory_limits(tmp_path, qualifier, limit, region):
    flags = [*RV32, "-T", "linker.ld", "-Lboards/hifive1", "-Lboot"]
    assert link(tmp_path, f"{qualifier} char _start[{limit}] = {{0}};", flags).returncode == 0
    result = link(tmp_path, f"{qualifier} char _start[{limit + 1}] = {{0}};", flags)
    assert result.returncode != 0 and f"will not fit in region `{region}'" in result.stderr
