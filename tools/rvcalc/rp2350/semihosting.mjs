// Answers the semihosting call that ends the emulator, and with --arguments those that the test
// programs need. No call reaches a file.
import fs from 'node:fs';

const BREAKPOINT = 3, ENTRY_MARK = 0x01f01013, A0 = 10, A1 = 11;
const WRITE0 = 0x04, GET_CMDLINE = 0x15, EXIT_EXTENDED = 0x20, LONGEST_TEXT = 4096;

function answer(board, operation, block) {
  const { chip } = board;
  const [line] = board.values('arguments');
  if (operation === EXIT_EXTENDED) board.exit(chip.readUint32(block + 4));
  if (line !== undefined && operation === WRITE0) {
    const bytes = [];
    while (bytes.length < LONGEST_TEXT && chip.readUint8(block) !== 0)
      bytes.push(chip.readUint8(block++));
    fs.writeFileSync(2, Buffer.from(bytes));
    return 0;
  }
  const text = Buffer.from(`rvcalc ${line}`.trim() + '\0');
  if (line === undefined || operation !== GET_CMDLINE || text.length > chip.readUint32(block + 4))
    return -1;
  text.forEach((byte, index) => chip.writeUint8(chip.readUint32(block) + index, byte));
  return 0;
}

export default function addSemihosting(board) {
  for (const core of board.chip.core) {
    const { trapEntry, registerSet: registers } = core;
    core.trapEntry = (cause, isInInstruction) => {
      const mayBeCall = cause === BREAKPOINT && core.pc % 4 === 0;
      if (!mayBeCall || board.chip.readUint32(core.pc - 4) !== ENTRY_MARK)
        return trapEntry.call(core, cause, isInInstruction);
      const [operation, block] = [A0, A1].map((number) => registers.getRegisterU(number));
      registers.setRegister(A0, answer(board, operation, block));
    };
  }
}
