// Has an erase of the flash take --erase-ms, and as the first one begins sends the text of --paste
// to UART0, on a wire at 115200 baud that waits for nobody. A byte that finds the FIFO full is
// lost, and the next has the overrun flag.
const BYTE_NANOS = 1e10 / 115200, OVERRUN = 0x800;

export default function addWire(board) {
  const [uart] = board.chip.uart;
  const onTheWay = [...Buffer.from(board.values('paste')[0])];
  let flags = 0, hasBegun = false;
  const alarm = board.chip.clock.createAlarm(() => {
    const byte = onTheWay.shift(), fits = !uart.rxFIFO.full;
    if (fits) uart.feedByte(byte | flags);
    flags = fits ? 0 : OVERRUN;
    if (onTheWay.length > 0) alarm.schedule(BYTE_NANOS);
  });
  Object.defineProperty(board, 'eraseNanos', {
    get() {
      if (hasBegun) return 0;
      hasBegun = true;
      alarm.schedule(BYTE_NANOS);
      return board.values('erase-ms')[0] * 1e6;
    },
  });
}
