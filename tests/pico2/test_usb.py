"""The console on USB, with a host that holds the device to USB 2.0's chapters 8 and 9, and CDC."""

import json
import re
import socket
import struct

import pytest

from pico import FAST, boot, loading
from serial_console import PATIENCE

GET_STATUS, CLEAR_FEATURE, SET_FEATURE, SET_ADDRESS, GET_DESCRIPTOR = 0, 1, 3, 5, 6
GET_CONFIGURATION, SET_CONFIGURATION, GET_INTERFACE = 8, 9, 10
SET_LINE_CODING, GET_LINE_CODING, SET_CONTROL_LINE_STATE, SEND_BREAK = 0x20, 0x21, 0x22, 0x23
MOST_NAKS = 20000


class Stalled(Exception):
    pass


class Host:
    """Takes every endpoint's number from the descriptors, and checks every packet's toggle."""

    def __init__(self, connection):
        self.bus = connection.makefile("rw")
        self.address, self.toggles = 0, {}

    def attempt(self, token, endpoint=0, data=b""):
        toggle = self.toggles.get((token, endpoint), 0)
        print(json.dumps([token, self.address, endpoint, toggle, data.hex()]), file=self.bus,
              flush=True)
        answer = json.loads(self.bus.readline())
        assert answer is not None, f"no answer to {token} at {self.address}.{endpoint}"
        if answer == "STALL":
            raise Stalled
        if answer == "NAK":
            return None
        self.toggles[token, endpoint] = 1 - toggle
        assert answer == "ACK" or answer[0] == toggle
        return b"" if answer == "ACK" else bytes.fromhex(answer[1])

    def insist(self, *transaction):
        for _ in range(MOST_NAKS):
            if (answer := self.attempt(*transaction)) is not None:
                return answer
        raise AssertionError(f"only NAKs for {transaction}")

    def control(self, kind, request, value=0, index=0, length=0, data=b""):
        self.insist("SETUP", 0, struct.pack("<BBHHH", kind, request, value, index,
                                            length or len(data)))
        self.toggles["IN", 0] = self.toggles["OUT", 0] = 1
        if not length:
            if data:
                self.insist("OUT", 0, data)
            assert self.insist("IN") == b""
            return None
        packets = [self.insist("IN")]
        while len(packets[-1]) == 64 and 64 * len(packets) < length:
            packets.append(self.insist("IN"))
        self.insist("OUT")
        assert len(reply := b"".join(packets)) <= length
        return reply

    def descriptor(self, kind, index=0, length=255):
        return self.control(0x80, GET_DESCRIPTOR, kind << 8 | index, 0, length)

    def reset(self):
        self.insist("RESET")
        self.address, self.toggles = 0, {}

    def plug_in(self):
        """In Linux's order."""
        self.reset()
        assert self.descriptor(1, length=64)[7] == 64
        self.reset()
        self.control(0x00, SET_ADDRESS, 23)
        self.address = 23
        self.device = self.descriptor(1, length=18)
        total = int.from_bytes(self.descriptor(2, length=9)[2:4], "little")
        rest, self.descriptors = self.descriptor(2, length=total), []
        assert len(rest) == total
        while rest:
            assert 2 <= rest[0] <= len(rest)
            self.descriptors.append(rest[:rest[0]])
            rest = rest[rest[0]:]
        self.control(0x00, SET_CONFIGURATION, self.descriptors[0][5])
        bulk = sorted(each[2] for each in self.descriptors if each[1] == 5 and each[3] == 2)
        self.to_device, self.to_host = bulk[0], bulk[1] - 0x80

    def set_dtr(self, is_on):
        self.control(0x21, SET_CONTROL_LINE_STATE, 3 * is_on)

    def read_until(self, end):
        """A program is given nothing until a short packet has come."""
        text = packet = b""
        while not text.endswith(end) or len(packet) == 64:
            text += (packet := self.insist("IN", self.to_host))
        return text

    def ask(self, line):
        self.insist("OUT", self.to_device, line + b"\n")
        return self.read_until(b".\r\n")


@pytest.fixture
def both():
    """The console by its UART, and a host that has it plugged in."""
    ours, theirs = socket.socketpair()
    ours.settimeout(PATIENCE)
    with ours, theirs, boot(loading("usb_bus"), f"--usb-fd={theirs.fileno()}",
                            pass_fds=[theirs.fileno()]) as uart:
        host = Host(ours)
        host.plug_in()
        yield uart, host


def test_it_is_a_serial_port_of_the_cdc_class(both):
    _, host = both
    assert struct.unpack("<BBH4BHH", host.device[:12]) == (18, 1, 0x200, 0xEF, 2, 1, 64, 0x2E8A, 9)
    maker, product, serial = (host.descriptor(3, index)[2:].decode("utf-16-le")
                              for index in host.device[14:17])
    assert (maker, product) == ("rvcalc", "Raspberry Pi Pico 2")
    assert re.fullmatch("[0-9A-F]{16}", serial) and host.descriptor(3) == b"\4\3\x09\4"

    # Configuration, association, an interface with CDC's four and an endpoint, and one with two.
    assert [each[1] for each in host.descriptors] == [2, 11, 4, *[0x24] * 4, 5, 4, 5, 5]
    whole, association, control, header, _, _, union, notices, data, *bulk = host.descriptors
    assert whole[4] == 2 and whole[7] == 0x80
    assert association[2:6] == bytes([control[2], 2, 2, 2]) and header[2] == 0
    assert control[3:8] == bytes([0, 1, 2, 2, 0]) and data[3:6] == bytes([0, 2, 10])
    assert union[2:] == bytes([6, control[2], data[2]])
    assert notices[3] == 3 and host.attempt("IN", notices[2] - 0x80) is None
    assert [each[4:6] for each in bulk] == [b"\x40\0"] * 2

    coding = struct.pack("<IBBB", 9600, 0, 0, 8)
    host.control(0x21, SET_LINE_CODING, data=coding)
    assert host.control(0xA1, GET_LINE_CODING, length=7) == coding
    assert host.control(0x80, GET_CONFIGURATION, length=1) == b"\1"
    assert host.control(0x81, GET_INTERFACE, 0, 1, length=1) == b"\0"
    assert host.control(0x80, GET_STATUS, length=2) == b"\0\0"
    assert len(host.descriptor(2, length=64)) == 64

    # What it lacks is refused, and the next request is served.
    for request in [
        (0x80, GET_DESCRIPTOR, 6 << 8, 0, 10), (0x80, GET_DESCRIPTOR, 0x3EE, 0, 18),
        (0x00, SET_CONFIGURATION, 2), (0x00, SET_ADDRESS, 128), (0x21, SEND_BREAK),
        (0x82, GET_STATUS, 0, 0x85, 2), (0x81, GET_STATUS, 0, 2, 2), (0x00, SET_FEATURE, 1),
        (0x21, SET_LINE_CODING, 0, 0, 0, bytes(64)), (0xC0, 1, 0, 0, 4),
    ]:
        with pytest.raises(Stalled):
            host.control(*request)
        assert host.descriptor(1) == host.device
    assert host.ask(b"6*7") == b"= 42\r\n.\r\n"


def check_halt(host, token, endpoint, address):
    assert host.toggles[token, endpoint] == 1
    host.control(0x02, SET_FEATURE, 0, address)
    assert host.control(0x82, GET_STATUS, 0, address, 2) == b"\1\0"
    with pytest.raises(Stalled):
        host.attempt(token, endpoint)
    host.control(0x02, CLEAR_FEATURE, 0, address)
    host.toggles[token, endpoint] = 0


def test_a_halted_endpoint_goes_on_where_it_was_at_data0(both):
    _, host = both
    host.insist("OUT", host.to_device, b'print("%s");' % (b"x" * 30))
    check_halt(host, "OUT", host.to_device, host.to_device)
    host.insist("OUT", host.to_device, b'print("%s");\n' % (b"y" * 50))
    first_packet = host.insist("IN", host.to_host)
    check_halt(host, "IN", host.to_host, 0x80 | host.to_host)
    assert (first_packet + host.read_until(b".\r\n")).split() == [b"x" * 30, b"y" * 50, b"."]


@pytest.mark.slow
def test_a_host_that_sleeps_closes_the_port_or_is_unplugged_stalls_nothing(both):
    uart, host = both
    talk = 'for (i = 0; i < 100; i += 1) { print("%s", i) };' % ("x" * 60)

    def check_all_comes_on_the_uart():
        assert [line[60:].strip() for line in uart.ask(talk)] == [str(i) for i in range(100)]

    check_all_comes_on_the_uart()
    assert host.attempt("IN", host.to_host) is None
    host.set_dtr(True)
    check_all_comes_on_the_uart()
    backlog = b""
    while (packet := host.attempt("IN", host.to_host)) is not None:
        backlog += packet
    assert len(backlog) == 4096 and backlog.startswith(b"x" * 60)
    assert host.ask(b"6*7") == b"= 42\r\n.\r\n" and uart.reply() == ["= 42"]

    # The next program gets no more than the one packet that was on its way.
    check_all_comes_on_the_uart()
    host.set_dtr(False)
    host.set_dtr(True)
    assert len(host.ask(b"6*7")) < 64 + 9 and uart.reply() == ["= 42"]

    check_all_comes_on_the_uart()
    host.plug_in()
    assert host.ask(b"6*7") == b"= 42\r\n.\r\n" and uart.reply() == ["= 42"]

    # Nor does the wait for the last output, before a restart.
    uart.send(":reset\n")
    uart.expect(rb"restarting")


@pytest.mark.slow
def test_a_long_paste_loses_nothing_while_the_console_is_busy():
    lines = [f"s += {i};  # {'padding ' * 10}" for i in range(200)]
    with boot(machine=f"{FAST}-usb") as console:
        replies = console.run("s = 0;", "sleep(1);", *lines, "s")
    assert sum(map(len, lines)) > 4 * 4096 and replies == [f"= {sum(range(200))}"]
