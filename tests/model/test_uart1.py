"""UART1 with a descriptor on its wire, and with the meter, against Modbus's specification."""

import os
import select
import struct
import subprocess

import pytest
from harness import TIMEOUT
from registers import (CLAIM, HZ, IOF_ENABLE, OUTPUT, OUTPUT_ENABLE, cycles, listen_to, read,
                       reported, results, script_command, sleep, take, until, wait_for, write)

SEND, RECEIVE, SEND_CONTROL, RECEIVE_CONTROL, INTERRUPTS, PENDING, DIVISOR = range(
    0x10023000, 0x1002301c, 4)
FULL = EMPTY = 1 << 31
DIRECTION = 1 << 11
CHARACTER = 10 / 9600


def set_up(baud=9600, stop_bits=1):
    return [write(DIVISOR, round(HZ / baud) - 1), write(SEND_CONTROL, 0x10000 | 2 * stop_bits - 1),
            write(RECEIVE_CONTROL, 1), write(IOF_ENABLE, 1 << 18 | 1 << 23)]


def send(data):
    """It ends as the last byte leaves the FIFO, with all of that byte's bits still to go."""
    return [[[wait_for(SEND, FULL, 0), write(SEND, byte)] for byte in data],
            wait_for(PENDING, 1, 1)]


def with_file(folder, mode, script):
    with open(folder / "wire", mode) as file:
        return results(folder, script, f"--uart-fd={file.fileno()}", pass_fds=[file.fileno()])


@pytest.mark.parametrize(("baud", "stop_bits"), [(1000, 1), (1000, 2), (40000, 1)])
def test_bytes_reach_a_file_unchanged_at_the_baud_rate(tmp_path, baud, stop_bits):
    data = bytes([0, 3, 10, 13, 0x11, 0x13, 0x7f, 0xff] * 2)
    start, end = with_file(tmp_path, "wb", [
        set_up(baud, stop_bits), cycles(), send(data), cycles(), sleep(0.1)])
    assert end - start == pytest.approx(15 * (9 + stop_bits) * HZ / baud, abs=300)
    assert (tmp_path / "wire").read_bytes() == data


def test_bytes_arrive_at_the_baud_rate_and_overrun_the_fifo(tmp_path):
    (tmp_path / "wire").write_bytes(bytes(range(14)))
    first, start, source, second, end, *rest = with_file(tmp_path, "rb", [
        until(1), set_up(1000), take(RECEIVE), cycles(), write(INTERRUPTS, 2), listen_to(4),
        sleep(1), read(CLAIM), take(RECEIVE), cycles(), sleep(1), [read(RECEIVE)] * 9])
    assert (first, source, second, rest) == (0, 4, 1, [*range(2, 10), EMPTY])
    assert end - start == pytest.approx(HZ / 100, abs=400)


def test_a_pty_works_both_ways_and_wakes_an_idle_board(tmp_path):
    ours, theirs = os.openpty()
    command = script_command(tmp_path, [
        set_up(), write(INTERRUPTS, 2), listen_to(4), send(b"\n"), sleep(100), [take(RECEIVE)] * 3,
    ], f"--uart-fd={theirs}", "--cut-after=100")
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True,
                          pass_fds=[theirs]) as model:
        try:
            assert select.select([ours], [], [], TIMEOUT)[0] and os.read(ours, 9) == b"\n"
            os.write(ours, b"\r\x03\x13")
            assert reported(model.communicate(timeout=TIMEOUT)[1]) == [13, 3, 0x13]
        finally:
            model.kill()
            os.close(ours)
            os.close(theirs)


def framed(text):
    """By long division, with the polynomial x^16 + x^15 + x^2 + 1 and the low bit of each first."""
    data = bytes.fromhex(text)
    bits = "".join(f"{byte:08b}"[::-1] for byte in data)
    rest = int(bits + "0" * 16, 2) ^ 0xffff << len(bits)
    while rest >> 16:
        rest ^= 0x18005 << rest.bit_length() - 17
    return data + int(f"{rest:016b}"[::-1], 2).to_bytes(2, "little")


ASK_VOLTS = bytes.fromhex("01 04 0000 0002 71cb")  # the example in Eastron's protocol
VOLTS = framed("01 04 04" + struct.pack(">f", 230.5).hex())
TALK, LISTEN = write(OUTPUT, DIRECTION), write(OUTPUT, 0)


def ask(request, linger=1.1):
    return [TALK, send(request), sleep(linger * CHARACTER), LISTEN]


def heard(folder, script, *options, baud=9600):
    """What comes in the next 70 ms. The FIFO is emptied in time."""
    found = results(folder, [
        set_up(baud), write(OUTPUT_ENABLE, DIRECTION), script,
        [[sleep(0.005), [read(RECEIVE)] * 6]] * 14], "--attach=meter", *options)
    return bytes(byte for byte in found if byte != EMPTY)


@pytest.mark.parametrize(("request_", "reply"), [
    (ASK_VOLTS, VOLTS),
    (framed("01 04 0006 0008"), framed("01 04 10" + struct.pack(">4f", 4.25, 0, 0, 979.625).hex())),
    (framed("01 03 0000 0002"), framed("01 83 01")),
    (framed("01 04 000c 0004"), framed("01 84 02")),
    (framed("01 04 0000 0000"), framed("01 84 03")),
    (framed("02 04 0000 0002"), b""), (ASK_VOLTS[:-1] + b"\0", b"")], ids=bytes.hex)
def test_the_meter_replies_as_modbus_says(tmp_path, request_, reply):
    assert heard(tmp_path, ask(request_)) == reply


def with_gap(characters):
    return [TALK, send(ASK_VOLTS[:4]), sleep((1 + characters) * CHARACTER), ask(ASK_VOLTS[4:])]


@pytest.mark.parametrize(("script", "reply"), [
    (with_gap(1.4), VOLTS), (with_gap(1.6), b""), (with_gap(4), b""),
    ([TALK, send(b"?"), sleep(4.6 * CHARACTER), ask(ASK_VOLTS)], VOLTS),
    ([TALK, send(b"?"), sleep(4.4 * CHARACTER), ask(ASK_VOLTS)], b""),
    (ask(ASK_VOLTS, linger=0.9), b""), ([write(SEND, 1), ask(ASK_VOLTS[1:])], b""),
    (ask(ASK_VOLTS, linger=1 + 0.01 / CHARACTER + 2.5), VOLTS[3:]),
], ids=["short gap", "long gap", "two frames", "after noise", "too soon after noise",
        "turned early", "raised late", "turned late"])
def test_the_meter_minds_gaps_and_the_direction_pin(tmp_path, script, reply):
    assert heard(tmp_path, script) == reply


def test_the_meter_is_silent_at_another_baud_rate_or_when_told_to_be(tmp_path):
    assert heard(tmp_path, ask(ASK_VOLTS), baud=10000) == b""
    assert heard(tmp_path, ask(ASK_VOLTS), "--fault=silence@0") == b""


def test_noise_flips_one_bit(tmp_path):
    reply = heard(tmp_path, ask(ASK_VOLTS), "--fault=noise@0")
    assert bin(int(reply.hex(), 16) ^ int(VOLTS.hex(), 16)).count("1") == 1
