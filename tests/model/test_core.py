"""The model's processor: against QEMU for what it computes, and the manuals for what it costs."""

import random

import pytest
from bare import assemble, reports, run_on_model
from harness import MODEL, image, model_command, run, run_image

EDGES = [0, 1, 2, 31, 32, 0x7f, 0x80, 0x8000, 0x7fffffff, 0x80000000, 0xffffffff, 0xfffffffe]
SHORT_REGISTERS = ["s0", "s1", "a0", "a1", "a2", "a3"]


def test_its_instruction_counts_equal_qemus_between_interrupts():
    elf = image("hifive1", "tests/model/programs/counts", emulated=False)
    ours, qemus = (run_image(machine, elf) for machine in (MODEL, "hifive1-icount"))
    assert (ours.returncode, len(ours.stderr.splitlines())) == (0, 200)
    assert ours.stderr == qemus.stderr


def random_instruction(chance):
    """The assembler compresses those that it can."""
    def any_of(words):
        return chance.choice(words.split())

    d, s, t = (chance.choice(SHORT_REGISTERS) for _ in range(3))
    s = chance.choice([d, s])
    number = chance.choice([chance.randrange(-32, 32), chance.randrange(-2048, 2048)])
    place = chance.choice([f"{4 * chance.randrange(32)}(a5)", f"{4 * chance.randrange(64)}(sp)"])
    skipped = f".rept {chance.choice([1, 20, 120, 900])}; addi {d}, {d}, 1; .endr"
    return chance.choice([
        f"{any_of('add sub sll slt sltu xor srl sra or and')} {d}, {s}, {t}",
        f"{any_of('mul mulh mulhsu mulhu div divu rem remu')} {d}, {s}, {t}",
        f"{any_of('addi slti sltiu xori ori andi')} {d}, {s}, {number}",
        f"{any_of('slli srli srai')} {d}, {s}, {number % 32}",
        f"{any_of('lui auipc')} {d}, {number % (1 << 20)}",
        f"li {d}, {chance.choice(EDGES)}", f"li {d}, {chance.getrandbits(32)}",
        f"{any_of('lb lh lw lbu lhu sb sh sw')} {d}, {place}",
        f"amo{any_of('add swap xor or and min max minu maxu')}.w {d}, {s}, (a5)",
        f"csrr{any_of('w s c')} {d}, mscratch, {s}",
        f"csrr{any_of('wi si ci')} {d}, mscratch, {number % 32}",
        f"{any_of('beq bne blt bge bltu bgeu')} {s}, {any_of(f'{t} zero')}, 1f; {skipped}; 1:",
        f"{any_of('j jal')} 1f; {skipped}; 1: add {d}, {d}, ra",
        f"addi sp, sp, {number // 16 * 16}; addi {d}, sp, {number % 255 * 4}; mv sp, a5",
    ])


def test_random_instructions_give_what_they_do_on_qemu(tmp_path):
    chance = random.Random(1)
    lines = [f"li {name}, 0" for name in (*SHORT_REGISTERS, "ra", "s2")]
    lines += ["csrw mscratch, zero; mv a5, sp", *(f"sw sp, {4 * n}(sp)" for n in range(64))]
    for _ in range(200):
        for _ in range(25):
            lines.append(random_instruction(chance))
            lines += [f"slli t0, s2, 5; add s2, s2, t0; add s2, s2, {name}"
                      for name in SHORT_REGISTERS]
        lines.append("mv a0, s2; call report; li a0, 0; csrr a1, minstret; csrr a0, minstret")
        lines.append("sub a0, a0, a1; li a1, 0")
    elf = assemble(tmp_path, "\n".join(lines))
    ours, qemus = (run_image(machine, elf).stderr.split() for machine in (MODEL, "hifive1-icount"))
    assert len(set(ours)) == 200 and ours == qemus


def cycles_of(folder, code, *options):
    """Beyond those of no code, on the tenth turn of a loop."""
    def loop(inner):
        return f"""li s1, 10; li s4, 0x20010000; li s5, 0x0200bff8; li s6, -1; li s7, 1
            3: .balign 64; csrr s2, mcycle; {inner}; csrr s3, mcycle
            addi s1, s1, -1; bnez s1, 3b; sub a0, s3, s2; call report\n"""
    with_code, without = reports(folder, loop(code) + loop(""), *options)
    return with_code - without


# A word from the flash as it is after a reset: a header of 32 clocks and 32 of data, each of 8
# cycles, and what is assumed besides.
@pytest.mark.parametrize(("code", "costs", "cycles"), [
    ("add t0, t0, t0; add t0, t0, t0", [], 2),
    ("lw t0, 0(sp); add t0, t0, t0", [], 3), ("lw t0, 0(sp); nop; add t0, t0, t0", [], 3),
    ("lbu t0, 0(sp); add t0, t0, t0", [], 4),
    ("mul t0, s6, s6; add t0, t0, t0", [], 6), ("mul t0, s6, s6; mul t1, s6, s6", [], 6),
    ("mul t0, s6, s6; add t0, t0, t0", ["multiply=2"], 3),
    ("divu t0, s6, s7; add t0, t0, t0", [], 34), ("divu t0, s7, s6; add t0, t0, t0", [], 3),
    ("csrw mscratch, s7", [], 1), ("csrw mie, zero", [], 6),
    ("j 1f; nop; 1:", [], 1), ("bne s1, s7, 1f; nop; 1:", [], 2 + 3),
    ("lw t0, 0(s5)", [], 1 + 12), ("lw t0, 0(s5)", ["device=30"], 1 + 30),
    ("lw t0, 0(s4)", [], 1 + 556),
    ("lw t0, 0(s4)", ["flash_request=6", "flash_byte=0", "flash_select=0"], 1 + 6 + 64 * 8),
    ("lw t0, 0(s4); lw t0, 4(s4)", [], 2 + 556 + 12 + 4 * (64 + 2)),
    ("lw t0, 0(s4); fence.i", [], 2 + 556 + 2404),
    ("lw t0, 0(s4); fence.i", ["line_bytes=64"], 2 + 556 + 2404 + 32 * (64 + 2)),
])
def test_costs(tmp_path, code, costs, cycles):
    assert cycles_of(tmp_path, code, *(f"--cost={cost}" for cost in costs)) == cycles


@pytest.mark.parametrize(("lines", "misses"), [(2, False), (3, True)])
def test_the_cache_has_two_ways_of_8_kib(tmp_path, lines, misses):
    code = "j 4f; .balign 8192; 4:" * lines + "nop"
    assert (cycles_of(tmp_path, code, "--cost=evicts_blindly=0") > 2000) == misses


def test_code_that_is_written_may_run_only_after_a_fence(tmp_path):
    def write(number):  # c.li a0, number; c.ret
        return f"li t0, {0x80824501 | number << 2}; sw t0, 0(sp)\n"
    call = "jalr sp; call report\n"
    fenced = write(1) + "fence.i\n" + call
    assert reports(tmp_path, fenced + write(2) + "fence.i\n" + call) == [1, 2]
    for unfenced in (write(1) + call, fenced + write(2) + call):
        result = run_on_model(tmp_path, unfenced)
        assert result.returncode != 0 and "no fence.i since it was written" in result.stderr


@pytest.mark.parametrize(("code", "causes"), [
    ("lw t1, 1(sp); sh t1, 1(sp)", [4, 6]), ("lr.w t1, (sp); sc.w t1, t1, (sp)", [5, 7]),
    ("li s0, 0x80004000; lw t1, 0(s0); sw t1, 0(s0)", [5, 7]),
    ("li s0, 0x20010000; sw t1, 0(s0)", [7]),
    ("csrr t1, sstatus; csrw mhartid, t1; .word 0x53; ebreak; ecall", [2, 2, 2, 3, 11]),
    # 16 read-only bytes at sp, which count once they are locked, and then stay.
    ("srli s0, sp, 2; addi s0, s0, 1; csrw pmpaddr0, s0; csrwi pmpcfg0, 0x19; sw t1, 0(sp);"
     "li s0, 0x99; csrw pmpcfg0, s0; csrwi pmpcfg0, 0; csrwi pmpaddr0, 0;"
     "lw t1, 0(sp); sw t1, -4(sp); sw t1, 16(sp); sw t1, 0(sp); sb t1, 15(sp)", [7, 7]),
])
def test_what_the_chip_traps_on(tmp_path, code, causes):
    assert reports(tmp_path, f".option push; .option norvc; {code}; .option pop") == causes


def from_ram(*commands):
    """Sends the flash commands, and opens its window again at once."""
    sends = "".join(f"""li t0, 2; sw t0, 0x18(s0)
        {''.join(f'li t0, {byte}; sw t0, 0x48(s0);' for byte in command)}
        li t0, 99; 1: addi t0, t0, -1; bnez t0, 1b; sw zero, 0x18(s0)\n""" for command in commands)
    return f"""li s0, 0x10014000; la t0, 5f; la t1, 6f; mv t2, sp
        1: lh a0, 0(t0); sh a0, 0(t2); addi t0, t0, 2; addi t2, t2, 2; bne t0, t1, 1b
        fence.i; jalr sp; j 6f
        5: sw zero, 0x60(s0); {sends} li t0, 1; sw t0, 0x60(s0); ret; 6:"""


@pytest.mark.parametrize(("code", "message"), [
    ("li s0, 0x10034000; lw t0, 8(s0)", "the register at 0x10034008, of SPI2, is not modelled"),
    ("li s0, 0x10013000; sw t0, 0x1c(s0)", "0x1001301c, of UART0"),
    ("csrr t0, tselect", "CSR 0x7a0 is not modelled"),
    ("li s0, 0x10014000; sw zero, 0x60(s0); .rept 40; nop; .endr", "window was closed"),
    (from_ram([0x42]), "no command 0x42"),
    (from_ram([0x20, 0x30, 0, 0]), "without a write-enable"),
    (from_ram([6], [0x20, 0x30, 0]), "wrong length"),
    (from_ram([6], [0x20, 0x30, 0, 0]), "while the chip was busy"),
    (from_ram([6], [0x20, 0x30, 0, 0], [6]), "busy flash was sent 0x06"),
], ids=lambda text: text[-24:])
def test_what_it_does_not_know_or_the_chip_would_not_take_stops_it(tmp_path, code, message):
    (tmp_path / "store").write_bytes(b"\xff" * (992 << 10))
    result = run_on_model(tmp_path, code, f"--store={tmp_path / 'store'}")
    assert result.returncode == 70 and message in result.stderr and "(pc 0x" in result.stderr


@pytest.mark.parametrize(("option", "message"), [
    ("--cost=device=31", "in its range"), ("--cost=line_bytes=48", "in its range"),
    ("--cost=word_result=1", "in its range"), ("--cost=luck=1", "not a cost"),
    ("--cut-at=0", "from 1 up"), ("--store=Makefile", "not a store"), ("--fast", "usage"),
])
def test_a_wrong_option_is_named(tmp_path, option, message):
    result = run_on_model(tmp_path, "", option)
    assert result.returncode == 2 and message in result.stderr


def test_another_boards_image_is_refused():
    result = run(model_command(image("virt")))
    assert result.returncode == 2 and "not an ELF image for the HiFive1" in result.stderr
