// Runs a UF2 image on the emulator rp2350js, with its console on standard input and output.
//
//     node main.mjs LIBRARY IMAGE [OPTION...]
//
//     --usb             the console is on USB, and not on UART0
//     --store=FILE      keeps the part of the flash that begins at --store-start=OFFSET
//     --fast[=MHZ]      skips idle time, and runs the cores at 150 MHz of the chip's time, or at
//                       the rate given; otherwise the chip's time follows the wall clock
//     --arguments=TEXT  answers semihosting's calls to print, and gives this as the command line
//     --load=FILE       a module whose default export is called with `board` after every reset
//
// parts.mjs has further options, for what is wired to the pins.
import fs from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import addConsole from './console.mjs';
import addCores, { runCores } from './cores.mjs';
import addFlash from './flash.mjs';
import addParts from './parts.mjs';
import addSemihosting from './semihosting.mjs';

const CHIP_HZ = 150e6;
const SLOWEST_NANOS_A_CYCLE = 1000;
const CYCLES_A_TURN = 50000;
// Even with --fast, so that a test can get a word in between two of a job's wake-ups.
const LONGEST_SKIP_NANOS = 20e6;
const SHORTEST_NAP_NANOS = 2e6, HOUR_NANOS = 3600e9;

const [libraryFolder, image, ...words] = process.argv.slice(2);
const library = await import(pathToFileURL(`${libraryFolder}/dist/esm/index.js`));
const values = (name) =>
  words
    .filter((word) => word.split('=')[0] === `--${name}`)
    .map((word) => word.slice(name.length + 3));
const loaded = await Promise.all(values('load').map((file) => import(pathToFileURL(file))));
const additions = [addCores, addFlash, addSemihosting, addConsole, addParts];
additions.push(...loaded.map((module) => module.default));

let endNap = () => {};
let wallClockAtReset;

const board = {
  library,
  chip: null,
  // The values of each use of an option: [''] for --usb, and [] for one that was not given.
  values,
  // What to call between turns of the cores. A reset empties it.
  everyTurn: [],
  // Ends an idle wait, because something has come from outside.
  wake: () => endNap(),
  exit(status, reason) {
    board.everyTurn.forEach((call) => call());
    if (reason) fs.writeSync(2, `rvcalc: rp2350js: ${reason}\n`);
    process.exit(status);
  },
  wantsReset: true,
  // Far less than a chip takes, since the other core spins meanwhile.
  eraseNanos: 0.5e6,
};

// The library's own reset leaves most devices as they were, so this makes a new chip.
function reset() {
  const old = board.chip;
  const chip = new library.RP2350();
  chip.logger = { debug() {}, info() {}, warn() {}, error() {} };
  chip.clkSys = chip.clkPeri = CHIP_HZ;
  if (old) {
    chip.flash.set(old.flash);
    chip.sram.set(old.sram);
    chip.watchdog.scratchData.set(old.watchdog.scratchData);
    chip.watchdog.reason = old.watchdog.reason;
  } else {
    chip.loadFirmware(image);
  }
  // The library counts twice a microsecond, as the RP2040 does by mistake.
  chip.watchdog.timer.frequency = 1e6;
  chip.watchdog.onWatchdogTrigger = () => (board.wantsReset = true);
  Object.assign(board, { chip, everyTurn: [], wantsReset: false });
  additions.forEach((add) => add(board));
  wallClockAtReset = performance.now() * 1e6;
}

function nap(milliseconds) {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, milliseconds);
    endNap = () => resolve(clearTimeout(timer));
  });
}

// While both cores sleep, each of these lets the chip's time pass towards its next alarm.
async function skipIdleTime(clock, toAlarm) {
  if (toAlarm > LONGEST_SKIP_NANOS) await nap(toAlarm > HOUR_NANOS ? 1000 : 1);
  if (toAlarm <= HOUR_NANOS) clock.tick(Math.min(toAlarm, LONGEST_SKIP_NANOS));
}

// A nap cannot be very short, so the chip may run a little ahead of the wall clock. Time that it
// has fallen behind is not made up, or the next sleep would be cut short.
async function waitOutIdleTime(clock, toAlarm) {
  const lead = () => clock.nanos - (performance.now() * 1e6 - wallClockAtReset);
  if (lead() < -SHORTEST_NAP_NANOS) wallClockAtReset -= lead();
  if (lead() + toAlarm > SHORTEST_NAP_NANOS) await nap(Math.min((lead() + toAlarm) / 1e6, 1000));
  clock.tick(Math.max(0, Math.min(toAlarm, SHORTEST_NAP_NANOS - lead())));
}

async function run() {
  const isFast = values('fast').length > 0;
  const idle = isFast ? skipIdleTime : waitOutIdleTime;
  let nanosACycle = 1e9 / (values('fast').at(-1) * 1e6 || CHIP_HZ);
  for (;;) {
    if (board.wantsReset) reset();
    const start = performance.now();
    const cycles = runCores(board, CYCLES_A_TURN, nanosACycle);
    if (!isFast && cycles >= CYCLES_A_TURN)
      nanosACycle = Math.min(((performance.now() - start) * 1e6) / cycles, SLOWEST_NANOS_A_CYCLE);
    board.everyTurn.forEach((call) => call());
    const { clock, core: cores } = board.chip;
    if (cores.every((core) => core.isAsleep()) && !board.wantsReset)
      await idle(clock, clock.nextAlarm ? clock.nanosToNextAlarm : Infinity);
    await nextTurn();
  }
}

run().catch((error) => board.exit(2, error.message));
