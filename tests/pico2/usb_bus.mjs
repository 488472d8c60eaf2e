// Lets a test be the USB host, a transaction at a time. rp2350js's own controller takes every
// packet at once, and knows of no address, toggle or stall; this follows the RP2350's data sheet.
//
// Each line on the socket --usb-fd is [token, address, endpoint, toggle, hex] in JSON. The answer
// is "ACK", "NAK", "STALL", [toggle, hex] for data, or null where the device stays silent.
import net from 'node:net';
import readline from 'node:readline';

const ADDRESS = 0x00, MAIN_CTRL = 0x40, SIE_CTRL = 0x4c, STALL_ARM = 0x68;
const MUXING = 0x74, PWR = 0x78;
const AVAILABLE = 1 << 10, STALL = 1 << 11, DATA1 = 1 << 13, FULL = 1 << 15, LENGTH = 0x3ff;
const PULLUP_EN = 1 << 16, PULLDOWN_EN = 1 << 15, EP0_INT_1BUF = 1 << 29;
const INTERRUPT_PER_BUFF = 1 << 29;

export default function addBus(board) {
  const { usbCtrl: usb, usbDPRAM: memory, usbDPRAMView: view } = board.chip;
  const registers = {
    [ADDRESS]: 0, [MAIN_CTRL]: 4, [SIE_CTRL]: PULLDOWN_EN, [STALL_ARM]: 0, [MUXING]: 1, [PWR]: 0,
  };
  const { readUint32, writeUint32 } = usb;
  usb.readUint32 = (offset) => registers[offset] ?? readUint32.call(usb, offset);
  usb.writeUint32 = (offset, value) =>
    offset in registers ? (registers[offset] = value) : writeUint32.call(usb, offset, value);

  // The rest of a buffer's control word must be there before the bit that hands it over.
  const lastWritten = {};
  usb.DPRAMUpdated = (offset, value) => {
    const isControlWord = offset >= 0x80 && offset < 0x100;
    if (isControlWord && value & AVAILABLE && lastWritten[offset] !== (value & ~AVAILABLE))
      board.exit(2, 'a USB buffer was handed over in one write');
    lastWritten[offset] = value;
  };

  const isAttached = () =>
    registers[MAIN_CTRL] === 1 && registers[MUXING] === 9 && registers[PWR] === 12 &&
    (registers[SIE_CTRL] & (PULLUP_EN | PULLDOWN_EN)) === PULLUP_EN;

  function transfer(isOut, endpoint, toggle, data) {
    const pipe = 2 * endpoint + isOut, at = 0x80 + 4 * pipe, state = view.getUint32(at, true);
    const setting = endpoint ? view.getInt32(4 * pipe, true) : (1 << 31) | 0x100 |
      (registers[SIE_CTRL] & EP0_INT_1BUF ? INTERRUPT_PER_BUFF : 0);
    const buffer = setting & 0xffc0, ours = Number((state & DATA1) !== 0);
    if (setting >= 0) return null;
    if (state & STALL && (endpoint || (registers[STALL_ARM] >> pipe) & 1)) return 'STALL';
    if (!(state & AVAILABLE) || Boolean(state & FULL) === Boolean(isOut)) return 'NAK';
    if (isOut && (toggle !== ours || data.length > (state & LENGTH))) return null;
    if (isOut) memory.set(data, buffer);
    const after = isOut ? (state & DATA1) | FULL | data.length : state & ~(AVAILABLE | FULL);
    view.setUint32(at, after, true);
    if (setting & INTERRUPT_PER_BUFF) usb.indicateBufferReady(endpoint, isOut);
    const sent = Buffer.from(memory.slice(buffer, buffer + (state & LENGTH)));
    return isOut ? 'ACK' : [ours, sent.toString('hex')];
  }

  function answer([token, address, endpoint, toggle, hex]) {
    const data = Buffer.from(hex, 'hex');
    if (!isAttached() || (token !== 'RESET' && address !== registers[ADDRESS])) return null;
    if (token === 'IN' || token === 'OUT')
      return transfer(Number(token === 'OUT'), endpoint, toggle, data);
    if (token === 'RESET') {
      usb.resetAlarm.callback();
    } else {
      registers[STALL_ARM] = 0;
      usb.sendSetupPacket(data);
    }
    return 'ACK';
  }

  // The answer follows a turn of the cores, which stands for the gap between two transactions.
  const socket = new net.Socket({ fd: Number(board.values('usb-fd')[0]) });
  const answers = [];
  readline.createInterface(socket).on('line', (line) => {
    answers.push(JSON.stringify(answer(JSON.parse(line))));
    board.wake();
  });
  board.everyTurn.push(() => answers.splice(0).forEach((text) => socket.write(`${text}\n`)));
}
