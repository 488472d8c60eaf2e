// Joins standard input and output to UART0, or with --usb to the library's USB host. Like a pipe,
// and unlike a wire, either holds the sender back.
import fs from 'node:fs';

const XON = 0x11, XOFF = 0x13, MOST_WAITING = 1 << 16;

let waiting = Buffer.alloc(0);
let isListening = false;

function listen(board) {
  isListening = true;
  process.stdin.on('data', (data) => {
    waiting = Buffer.concat([waiting, data]);
    if (waiting.length > MOST_WAITING) process.stdin.pause();
    board.wake();
  });
}

function feed(isReady, send) {
  let count = 0;
  while (count < waiting.length && isReady()) send(waiting[count++]);
  waiting = waiting.subarray(count);
  if (waiting.length <= MOST_WAITING) process.stdin.resume();
}

// Each returns what feeds the chip.
function useUart({ chip }, output) {
  const [uart] = chip.uart;
  let isStopped = true; // until the firmware's first XON
  uart.onByte = (byte) => {
    if (byte === XON || byte === XOFF) isStopped = byte === XOFF;
    else output.push(byte);
  };
  return () => feed(() => !isStopped && !uart.rxFIFO.full, (byte) => uart.feedByte(byte));
}

function useUsb({ chip, library }, output) {
  const host = new library.USBCDC(chip.usbCtrl);
  // With no delay, so that the port is open in time for the banner.
  chip.usbCtrl.resetDevice = () => chip.usbCtrl.resetAlarm.schedule(0);
  host.onSerialData = (bytes) => output.push(...bytes);
  const isReady = () => host.initialized && !host.txFIFO.full;
  return () => feed(isReady, (byte) => host.sendSerialByte(byte));
}

export default function addConsole(board) {
  if (!isListening) listen(board);
  const output = [];
  const feedChip = (board.values('usb').length > 0 ? useUsb : useUart)(board, output);
  board.everyTurn.push(feedChip, () => {
    if (output.length > 0) fs.writeFileSync(1, Buffer.from(output.splice(0)));
  });
}
