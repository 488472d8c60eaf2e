// Runs the two cores, and adds what rp2350js lacks of them: the standard timer and software
// interrupts, a 64-bit mtime, the counters, and traps in place of JavaScript's exceptions.
const MSTATUS = 0x300, MIE = 0x304, MIP = 0x344, MSTATUS_MIE = 8;
const MCYCLE = 0xb00, MINSTRET = 0xb02, INSTRET = 0xc02, HIGH_HALF = 0x80;
const SOFTWARE = 3, TIMER = 7, INTERRUPT = 2 ** 31;
const SIGNALS = 0x1a0, MTIME = 0x1b0, MTIMECMP = 0x1b8;
const CYCLES_A_SLICE = 32;

// The library's messages, and the causes that they stand for.
const TRAPS = [
  [/unaligned word read/, 4],
  [/Read from invalid/, 5],
  [/unaligned word write/, 6],
  [/Write to invalid/, 7],
  [/^(Illegal|Invalid|Unknown|Unsupported) /, 2],
];
const FETCH_FAULT = 1, LOAD_FAULT = 5;

const half = (value, isHigh) => (isHigh ? Math.floor(value / 2 ** 32) : value >>> 0);

function setPending(core, interrupt, isPending) {
  core.csrs[MIP] = (core.csrs[MIP] & ~(1 << interrupt)) | (isPending << interrupt);
  core.interruptsUpdated = true;
}

function addToCore(core) {
  const { wakingInterruptPending, resolveWakingInterrupt, getCSR } = core;
  const standard = () => core.csrs[MIP] & core.csrs[MIE] & ((1 << SOFTWARE) | (1 << TIMER));
  core.retired = 0;
  core.isAsleep = () => core.waiting && !core.interruptsUpdated;
  core.wakingInterruptPending = () => standard() !== 0 || wakingInterruptPending.call(core);
  core.resolveWakingInterrupt = () => {
    if (wakingInterruptPending.call(core) || !standard()) return resolveWakingInterrupt.call(core);
    core.waiting = false;
    if (core.csrs[MSTATUS] & MSTATUS_MIE)
      core.trapEntry(INTERRUPT + (standard() & (1 << SOFTWARE) ? SOFTWARE : TIMER));
    return true;
  };
  core.getCSR = (csr, written) => {
    if ((csr & ~HIGH_HALF) === MCYCLE) return half(core.cycles, csr & HIGH_HALF);
    if ([MINSTRET, INSTRET].includes(csr & ~HIGH_HALF)) return half(core.retired, csr & HIGH_HALF);
    return getCSR.call(core, csr, written);
  };
}

// Returns what writes one half of the core's mtimecmp.
function addAlarm({ clock }, core) {
  const compare = new Uint32Array([~0, ~0]);
  const alarm = clock.createAlarm(() => setPending(core, TIMER, true));
  return (index, value) => {
    compare[index] = value;
    const nanos = (compare[1] * 2 ** 32 + compare[0]) * 1000 - clock.nanos;
    setPending(core, TIMER, nanos <= 0);
    alarm.cancel();
    if (nanos > 0) alarm.schedule(nanos + 1);
  };
}

export default function addCores({ chip }) {
  const { sio } = chip;
  const { readUint32, writeUint32 } = sio;
  const setCompare = chip.core.map((core) => addAlarm(chip, core));
  chip.core.forEach(addToCore);
  sio.mtimecmpAlarm.forEach((alarm) => (alarm.enable = false));
  sio.readUint32 = (offset, id) =>
    (offset & ~4) === MTIME
      ? half(Math.floor(chip.clock.micros), offset & 4)
      : readUint32.call(sio, offset, id);
  sio.writeUint32 = (offset, value, id) => {
    if ((offset & ~4) === MTIMECMP) return setCompare[id]((offset & 4) / 4, value);
    if (offset !== SIGNALS) return writeUint32.call(sio, offset, value, id);
    chip.core.forEach((core, index) => {
      if ((value >> index) & 0x101) setPending(core, SOFTWARE, (value >> index) & 1);
    });
  };
}

function trap(core, error) {
  const [, cause] = TRAPS.find(([message]) => message.test(error.message)) ?? [];
  if (cause === undefined) throw error;
  const isAtPc = error.message.includes(`: ${((core.pc & ~3) >>> 0).toString(16)} `);
  core.trapEntry(cause === LOAD_FAULT && isAtPc ? FETCH_FAULT : cause);
}

function runSlice(chip, core) {
  chip.currentCore = core.mhartid;
  const end = core.cycles + CYCLES_A_SLICE;
  try {
    for (; core.cycles < end && !core.isAsleep(); core.retired++)
      core.executeInstruction();
  } catch (error) {
    trap(core, error);
  }
}

// Returns how many cycles have passed, which is fewer if both cores sleep or the chip is reset.
export function runCores(board, cycles, nanosACycle) {
  const { chip } = board;
  const [first, second] = chip.core;
  let passed = 0;
  while (passed < cycles && !(first.isAsleep() && second.isAsleep()) && !board.wantsReset) {
    runSlice(chip, first);
    runSlice(chip, second);
    chip.clock.tick(CYCLES_A_SLICE * nanosACycle);
    passed += CYCLES_A_SLICE;
  }
  return passed;
}
