// Makes the boot ROM's routines write the flash, which rp2350js does not. A breakpoint takes the
// place of each. With --store, what they write in the store also goes to that file.
import fs from 'node:fs';

const FINDER_POINTER = 0x7dfa, FOR_RISC_V = 1, C_EBREAK = 0x9002, BREAKPOINT = 3;
const RA = 1, SP = 2, A0 = 10, A1 = 11, A2 = 12;
const PAGE_BYTES = 256, SECTOR_BYTES = 4096, RAM_END = 0x20082000;

let store; // {file, start, end}

function openStore(board) {
  const [path] = board.values('store');
  if (path === undefined) return;
  const start = Number(board.values('store-start')[0]);
  const file = fs.openSync(path, 'r+');
  store = { file, start, end: start + fs.fstatSync(file).size };
  fs.readSync(file, board.chip.flash, start, store.end - start, 0);
}

// Asks the ROM's own finder, on a chip that is then thrown away.
function findRoutines({ library }, names) {
  const chip = new library.RP2350();
  const [core] = chip.core;
  return new Map(names.map((name) => {
    const letters = Buffer.from(name).readUInt16LE();
    for (const [register, value] of [[A0, letters], [A1, FOR_RISC_V], [RA, RAM_END], [SP, RAM_END]])
      core.registerSet.setRegister(register, value);
    core.pc = chip.readUint16(FINDER_POINTER);
    for (let steps = 0; core.pc !== RAM_END && steps < 1e4; steps++) core.executeInstruction();
    return [core.registerSet.getRegisterU(A0), name];
  }));
}

let routines; // their names, by address

export default function addFlash(board) {
  const { chip } = board;
  const views = { flash: chip.flash, flash16: chip.flash16, flash32: chip.flash32 };
  const unreadable = new Proxy({}, {
    get: () => board.exit(2, `core ${chip.currentCore} read the flash while it was being written`),
  });
  let busyUntil = null;

  function change(address, size, unit, newByte) {
    if (chip.flash !== unreadable || address % unit !== 0 || size % unit !== 0)
      board.exit(2, `a write of ${size} bytes at ${address} in the flash is not as the ROM asks`);
    for (let i = 0; i < size; i++) views.flash[address + i] = newByte(views.flash[address + i], i);
    if (store && address >= store.start && address + size <= store.end)
      fs.writeSync(store.file, views.flash, address, size, address - store.start);
  }

  // Each returns whether it has finished. One that has not is called again.
  const actions = {
    EX: () => Object.assign(chip, { flash: unreadable, flash16: unreadable, flash32: unreadable }),
    FC: () => Object.assign(chip, views),
    RP(address, source, size) {
      change(address, size, PAGE_BYTES, (old, i) => old & chip.readUint8(source + i));
      return true;
    },
    RE(address, size) {
      busyUntil ??= chip.clock.nanos + board.eraseNanos;
      if (chip.clock.nanos < busyUntil) return false;
      busyUntil = null;
      change(address, size, SECTOR_BYTES, () => 0xff);
      return true;
    },
  };

  if (!routines) openStore(board);
  routines ??= findRoutines(board, Object.keys(actions));
  const rom = new Uint16Array(chip.bootrom.buffer);
  for (const address of routines.keys()) rom[address / 2] = C_EBREAK;
  for (const core of chip.core) {
    const { trapEntry, registerSet: registers } = core;
    core.trapEntry = (cause, isInInstruction) => {
      const action = cause === BREAKPOINT && actions[routines.get(core.pc)];
      if (!action) return trapEntry.call(core, cause, isInInstruction);
      const hasFinished = action(...[A0, A1, A2].map((number) => registers.getRegisterU(number)));
      core.next_pc = hasFinished ? registers.getRegisterU(RA) : core.pc;
    };
  }
}
