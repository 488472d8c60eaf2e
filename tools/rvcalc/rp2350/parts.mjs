// Wires things to the emulated Pico 2, and adds what rp2350js lacks of its pads and buses.
//
//     --attach=NAME  bme280, room, meter or thermistor, as docs/model.md describes them
//     --wire=A-B     a jumper between two pins
//     --pins[=FILE]  shows each change of how a pin is driven, on standard error or in the file
import fs from 'node:fs';

const PARTS = ['bme280', 'room', 'meter', 'thermistor'];
const PINS = 30, SDA = 4, SCL = 5, TX = 8, RX = 9, DIRECTION = 11, MISO = 16, MOSI = 19, HEATER = 20;
const SPI = 1, UART = 2, I2C = 3, PWM = 4;
const RESETS = 0x40020, IO = 0x40028, PADS = 0x40038;

let celsius; // of the air, which outlasts a reset

// Has `after` called whenever the firmware has written to the peripheral.
function onWrite(peripheral, after) {
  const { writeUint32 } = peripheral;
  peripheral.writeUint32 = (...values) => (writeUint32.apply(peripheral, values), after(...values));
}

// ---- Pins ----

// The library's pins do not read what drives them. With erratum E9, as here, one that nothing
// drives stays high for as long as its input buffer is on.
function addPads({ chip }, bench) {
  const pins = chip.gpio.slice(0, PINS);
  const nets = pins.map(({ index }) => pins.filter((pin) => bench.joins(index, pin.index)));
  const settle = () => pins.forEach((pin, index) => {
    const driver = nets[index].find((it) => it.outputEnable);
    const isHeldUp = (it) => it.pullupEnabled || (it.inputEnable && it.rawInputValue);
    const level = driver ? driver.outputValue : nets[index].some(isHeldUp);
    if (level !== pin.rawInputValue) pin.setInputValue(level);
  });
  pins.forEach((pin) => pin.addListener(settle));
  onWrite(chip.peripherals[PADS], settle);
}

// The library takes the offsets of these four arrays wrongly, and so never sees an edge.
function mendEdgeRegisters({ chip }) {
  const FIRST = 0x230, ARRAY_BYTES = 0x18, FIELDS = ['irqStatus', 'irqEnableMask', 'irqForceMask'];
  const io = chip.peripherals[IO], { readUint32, writeUint32 } = io;
  const fieldAt = (offset) => FIELDS[Math.floor((offset - FIRST) / ARRAY_BYTES)];
  const pinsAt = (offset) => chip.gpio.slice(((offset - FIRST) % ARRAY_BYTES) * 2).slice(0, 8);
  io.readUint32 = (offset) => offset < FIRST ? readUint32.call(io, offset) : pinsAt(offset).reduceRight(
    (word, pin) => (word << 4) | (pin[fieldAt(offset)] ?? pin.irqStatus & pin.irqEnableMask), 0);
  io.writeUint32 = (offset, word) => {
    if (offset < FIRST) return writeUint32.call(io, offset, word);
    pinsAt(offset).forEach((pin, i) => {
      if (fieldAt(offset) === 'irqStatus') pin.updateIRQValue(word >> (4 * i));
      else pin[fieldAt(offset)] = (word >> (4 * i)) & 15;
    });
    chip.updateIOInterrupt();
  };
}

function showPins({ chip }, file) {
  const shown = Array(PINS).fill('input');
  const describe = (pin) => {
    if (pin.functionSelect !== PWM) return !pin.outputEnable ? 'input' : pin.outputValue ? 'high' : 'low';
    const { timer, top, cc } = chip.pwm.channels[(pin.index >> 1) % 8];
    const duty = ((cc >>> (16 * (pin.index % 2))) & 0xffff) / (top + 1);
    return `pwm ${+(chip.clkSys / timer.prescaler / (top + 1)).toFixed(3)} Hz ${duty.toFixed(4)}`;
  };
  const show = (index) => {
    const state = describe(chip.gpio[index]);
    const line = `${(chip.clock.nanos / 1e9).toFixed(6)} pin ${index} ${state}`;
    if (state !== shown[index]) file ? fs.appendFileSync(file, `${line}\n`) : fs.writeSync(2, `${line}\r\n`);
    shown[index] = state;
  };
  shown.forEach((_, index) => chip.gpio[index].addListener(() => show(index)));
  onWrite(chip.peripherals[PADS], (offset) => offset > 0 && offset <= 4 * PINS && show(offset / 4 - 1));
}

// ---- The air, and what measures it ----

function addRoom({ chip }) {
  const STEP_SECONDS = 0.1, TIME_CONSTANT = 600, heater = chip.gpio[HEATER];
  const alarm = chip.clock.createAlarm(() => {
    celsius += ((heater.outputEnable && heater.outputValue ? 30 : 10) - celsius) * STEP_SECONDS / TIME_CONSTANT;
    alarm.schedule(STEP_SECONDS * 1e9);
  });
  alarm.schedule(STEP_SECONDS * 1e9);
}

// The thermistor has 10 kilohms at 25 C and a B of 3950, under 10 kilohms. A pad's pull has 50.
function addVoltages({ chip }, bench) {
  const { adc } = chip, { onADCRead } = adc, pad = chip.gpio[26];
  adc.onADCRead = (channel) => {
    const above = 1 + 0.2 * pad.pullupEnabled;
    const below = Math.exp(3950 / 298.15 - 3950 / (celsius + 273.15)) + 0.2 * pad.pulldownEnabled;
    const volts = [bench.has('thermistor') ? (3.3 * above) / (above + below) : 0, 0, 0, 5 / 3,
                   adc.temperatueEnable ? 0.706 - 0.001721 * (celsius - 27) : 0];
    adc.channelValues = volts.map((it) => Math.round((it / 3.3) * 4096));
    onADCRead(channel);
  };
}

// Its calibration and raw values are as in tools/model/devices/bme280.c. It measures in no time.
function makeBme280() {
  const [T1, T2, T3] = [27504, 26435, -1000], CONTROL = 0xf4, DATA = 0xf7;
  const registers = Buffer.alloc(256);
  [T1, T2, T3, 36477, -10685, 3024, 2855, 140, -7, 15500, -14600, 6000].forEach(
    (word, i) => registers.writeUInt16LE(word & 0xffff, 0x88 + 2 * i));
  registers.set([362 & 255, 362 >> 8, 0, 313 >> 4, (313 & 15) | ((50 & 15) << 4), 50 >> 4, 30], 0xe1);
  registers.set([0x80, 0, 0, 0x80, 0, 0, 0x80, 0], DATA);
  Object.assign(registers, { 0xa1: 75, 0xd0: 0x60 });
  const measure = () => {
    const a = T3 / 2 ** 26, b = T2 / 1024; // the data sheet's quadratic, solved for the raw value
    const raw = 16 * (T1 + (Math.sqrt(b * b + 4 * a * 5120 * celsius) - b) / (2 * a));
    registers.writeUIntBE(415148 << 4, DATA, 3);
    registers.writeUIntBE(Math.round(raw) << 4, DATA + 3, 3);
    registers.writeUInt16BE(28000, DATA + 6);
  };
  let pointer = 0, written = 0;
  return {
    select: () => (written = 0),
    read: () => registers[pointer++ % 256],
    write(byte) {
      if (written++ % 2 === 0) pointer = byte;
      else if (pointer >= 0xf2 && pointer <= 0xf5) registers[pointer] = byte;
      if (written % 2 === 0 && pointer === CONTROL && byte & 3) measure();
    },
  };
}

// ---- Buses, whose bytes take no time in the library ----

// A clock that is held low stalls a byte, and a data line that is held low wins the arbitration.
function addI2c({ chip }, bench) {
  const [i2c] = chip.i2c, BLOCK = 1 << 4;
  const sensor = bench.has('bme280') || bench.has('room') ? makeBme280() : null;
  let finish;
  const byteNanos = () => (9e9 * (i2c.sclLowPeriod + i2c.sclHighPeriod)) / chip.clkSys;
  const alarm = chip.clock.createAlarm(() => {
    if (!chip.gpio[SCL].rawInputValue) alarm.schedule(byteNanos());
    else if (!chip.gpio[SDA].rawInputValue) i2c.arbitrationLost();
    else finish();
  });
  const afterByte = (call) => ((finish = call), alarm.schedule(byteNanos()));
  const hears = (address) => sensor && address === 0x76 && bench.serves(SDA, I2C) && bench.serves(SCL, I2C);
  i2c.onConnect = (address) => afterByte(() => (sensor?.select(), i2c.completeConnect(hears(address))));
  i2c.onWriteByte = (byte) => afterByte(() => (sensor.write(byte), i2c.completeWrite(true)));
  i2c.onReadByte = () => afterByte(() => i2c.completeRead(sensor.read()));
  onWrite(chip.peripherals[RESETS], (offset, held) => {
    if (offset !== 0 || !(held & BLOCK)) return;
    alarm.cancel();
    i2c.txFIFO.reset();
    Object.assign(i2c, { state: 0, busy: false, pendingRestart: false, enable: 0, intRaw: 0 });
  });
}

function addSpi({ chip }, bench) {
  const [spi] = chip.spi;
  spi.onTransmit = (byte) => {
    const isLooped = bench.joins(MOSI, MISO) && bench.serves(MOSI, SPI) && bench.serves(MISO, SPI);
    chip.clock.createAlarm(() => spi.completeTransmit(isLooped ? byte : 0xff)).schedule(8e9 / spi.clockFrequency);
  };
}

function crc(bytes) {
  let sum = 0xffff;
  for (const byte of bytes) {
    sum ^= byte;
    for (let bit = 0; bit < 8; bit++) sum = sum & 1 ? (sum >> 1) ^ 0xa001 : sum >> 1;
  }
  return sum;
}

// The meter of docs/model.md. Returns its reply to a request, which may be empty.
function askMeter(request) {
  if (request.length !== 8 || crc(request) !== 0 || request[0] !== 1) return [];
  const registers = Buffer.alloc(28), first = request.readUInt16BE(2), count = request.readUInt16BE(4);
  [230.5, 4.25, 979.625].forEach((value, i) => registers.writeFloatBE(value, 12 * i));
  const exception = request[1] !== 4 ? 1 : count < 1 || count > 125 ? 3 : first + count > 14 ? 2 : 0;
  const reply = exception ? [1, request[1] | 0x80, exception]
                          : [1, 4, 2 * count, ...registers.subarray(2 * first, 2 * (first + count))];
  return [...reply, crc(reply) & 255, crc(reply) >> 8];
}

// As on the chip, the receiver interrupts for four bytes, or after a silence of 32 bits. A pin that
// is wired to it and goes low is a break.
function addUart({ chip }, bench) {
  const FLAGS = 0x18, BUSY = 0x08, FULL = 0x20, RECEIVED = 0x10, OVERRUN = 0x400, BREAK = 0x500;
  const uart = chip.uart[1], { readUint32 } = uart, sending = [], request = [];
  const later = (nanos, call) => chip.clock.createAlarm(call).schedule(nanos);
  const bitNanos = () => 1e9 / uart.baudRate;
  const hasParity = () => (uart.lineCtrlRegister >> 1) & 1;
  const byteNanos = () => (10 + hasParity() + ((uart.lineCtrlRegister >> 3) & 1)) * bitNanos();
  const interrupt = () => !uart.rxFIFO.empty && ((uart.interruptStatus |= RECEIVED), uart.checkInterrupts());
  const silence = chip.clock.createAlarm(interrupt);
  const receive = (byte) => {
    if (!bench.serves(RX, UART)) return;
    if (uart.rxFIFO.full) uart.interruptStatus |= OVERRUN;
    else uart.rxFIFO.push(byte);
    if (uart.rxFIFO.itemCount >= 4) interrupt();
    silence.schedule(32 * bitNanos());
  };
  const isSending = () => chip.gpio[DIRECTION].rawInputValue;
  const reply = chip.clock.createAlarm(() => askMeter(Buffer.from(request.splice(0))).forEach(
    (byte, i) => later((i + 1) * byteNanos(), () => isSending() || receive(byte))));
  const sent = chip.clock.createAlarm(() => {
    const byte = sending.shift();
    if (sending.length > 0) sent.schedule(byteNanos());
    if (!bench.serves(TX, UART)) return;
    if (bench.joins(TX, RX)) receive(byte);
    if (bench.has('meter') && isSending() && Math.abs(uart.baudRate - 9600) < 200 && !hasParity()) {
      request.push(byte);
      reply.schedule(10e6);
    }
  });
  uart.onByte = (byte) => sending.push(byte) === 1 && sent.schedule(byteNanos());
  uart.readUint32 = (offset) => readUint32.call(uart, offset) |
    (offset === FLAGS ? (sending.length > 0 ? BUSY : 0) | (sending.length > 32 ? FULL : 0) : 0);
  chip.gpio.filter(({ index }) => bench.joins(index, RX)).forEach(
    (pin) => pin.addListener(() => pin.outputEnable && !pin.outputValue && receive(BREAK)));
}

export default function addParts(board) {
  const parts = board.values('attach'), wires = board.values('wire');
  const unknown = parts.find((name) => !PARTS.includes(name));
  if (unknown !== undefined) board.exit(2, `cannot attach '${unknown}'; choose from ${PARTS.join(', ')}`);
  const bench = {
    has: (name) => parts.includes(name),
    joins: (a, b) => a === b || wires.includes(`${a}-${b}`) || wires.includes(`${b}-${a}`),
    serves: (pin, bus) => board.chip.gpio[pin].functionSelect === bus,
  };
  // The library's counters keep the rate that the chip was made with.
  board.chip.pwm.channels.forEach(({ timer }) => (timer.frequency = board.chip.clkSys));
  celsius ??= bench.has('room') ? 15 : 25.08248; // which is the BME280's raw 519888
  [addPads, mendEdgeRegisters, addVoltages, addI2c, addSpi, addUart].forEach((add) => add(board, bench));
  if (bench.has('room')) addRoom(board);
  board.values('pins').forEach((file) => showPins(board, file));
}
