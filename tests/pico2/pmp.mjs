// Hazard3's physical memory protection, which rp2350js lacks, as the RP2350's data sheet has it:
// eight entries for each core, aligned powers of two from 32 bytes up, and by erratum E6 the
// permissions in the order R, W, X from the top.
const PMPCFG = 0x3a0, PMPADDR = 0x3b0, ENTRIES = 8;
const LOCKED = 0x80, MODE = 0x18, R = 4, W = 2, X = 1;

function addToCore(core) {
  const configs = Array(ENTRIES).fill(0), addresses = Array(ENTRIES).fill(0);
  const { getCSR, setCSR } = core;
  const isOn = (entry) => (configs[entry] & MODE) === MODE;
  const addressOf = (entry) => (isOn(entry) ? addresses[entry] | 3 : addresses[entry] & ~7);
  let regions = [];
  core.getCSR = (csr, written) => {
    if (csr >> 1 === PMPCFG >> 1) return Buffer.from(configs).readUInt32LE(4 * (csr & 1));
    return csr >> 3 === PMPADDR >> 3 ? addressOf(csr & 7) : getCSR.call(core, csr, written);
  };
  core.setCSR = (csr, value, written) => {
    if (csr >> 1 === PMPCFG >> 1) {
      for (let entry = 4 * (csr & 1), shift = 0; shift < 32; entry++, shift += 8)
        if (!(configs[entry] & LOCKED)) configs[entry] = (value >> shift) & 0x9f;
    } else if (csr >> 3 !== PMPADDR >> 3) {
      return setCSR.call(core, csr, value, written);
    } else if (!(configs[csr & 7] & LOCKED)) {
      addresses[csr & 7] = value & 0x3fffffff;
    }
    regions = [...configs.keys()].filter(isOn).map((entry) => {
      const size = 4 * ((addressOf(entry) ^ (addressOf(entry) + 1)) + 1);
      const start = Math.floor((4 * addressOf(entry)) / size) * size;
      return { start, size, config: configs[entry] };
    });
  };
  core.allows = (address, permission) => {
    const region = regions.find(({ start, size }) => address >= start && address < start + size);
    return !region || !(region.config & LOCKED) || region.config & permission;
  };
}

// The messages are those that cores.mjs turns into access faults.
export default function addPmp({ chip }) {
  chip.core.forEach(addToCore);
  for (const bits of [8, 16, 32]) {
    for (const [verb, complaint] of [['read', 'Read from'], ['write', 'Write to']]) {
      const method = `${verb}Uint${bits}`, access = chip[method];
      chip[method] = (address, value) => {
        const core = chip.core[chip.currentCore];
        const permission = value !== undefined ? W : (address - core.pc) >>> 0 < 4 ? X : R;
        if (!core.allows(address >>> 0, permission))
          throw Error(`${complaint} invalid memory address: ${address.toString(16)} by the PMP`);
        return access.call(chip, address, value);
      };
    }
  }
}
