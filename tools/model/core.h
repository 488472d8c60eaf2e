// The FE310's processor, an E31: rv32imac in machine mode, which issues one instruction a cycle.
#ifndef MODEL_CORE_H
#define MODEL_CORE_H

#include <stdbool.h>
#include <stdint.h>

#include "decode.h"

#define RAM_START 0x80000000u
#define IMAGE_START 0x20010000u // where the boot loader jumps to
enum { RAM_BYTES = 16 << 10, FLASH_BYTES = 4 << 20 };

enum cause {
    FETCH_FAULT = 1,
    ILLEGAL_INSTRUCTION = 2,
    BREAKPOINT = 3,
    LOAD_MISALIGNED = 4,
    LOAD_FAULT = 5,
    STORE_MISALIGNED = 6,
    STORE_FAULT = 7,
    MACHINE_CALL = 11,
};
enum { STATUS_IE = 0x8, STATUS_PIE = 0x80, STATUS_PP = 0x1800 };

extern struct core {
    uint32_t x[32], pc;
    uint64_t cycles, instructions;
    uint64_t ready[32];       // the cycle from which each register's value can be used
    uint64_t multiplier_free; // and the unit that multiplies and divides
    uint64_t stop_at;         // core_run() returns at this cycle; 0 makes that at once
    bool waiting;             // in wfi
    uint32_t status, enabled, vector, scratch, trap_pc, cause, trap_value; // mstatus, mie and so on
} core;

// core.c. It returns early after anything that may change which interrupts are due.
void core_run(uint64_t until);

// traps.c
void trap_enter(uint32_t cause, uint32_t value);
void trap_return(void);
void trap_set_status(uint32_t status);
uint32_t trap_pending(void); // mip
void trap_take_interrupt(void);
void trap_wake(void);
// In nanoseconds, since interrupts were first on. Waiting in wfi does not count.
uint64_t trap_longest_masked(void);

// csr.c. False for an illegal instruction.
bool csr_execute(uint32_t bits, uint32_t operand, uint32_t *result);

// pmp.c
enum access { ACCESS_READ = 1, ACCESS_WRITE = 2, ACCESS_EXECUTE = 4 };
void pmp_reset(void);
bool pmp_allows(uint32_t address, enum access access);
uint32_t pmp_access_config(unsigned word, const uint32_t *value);
uint32_t pmp_access_address(unsigned entry, const uint32_t *value);

// memory.c. Each charges the time that it takes, and returns false if it has trapped.
extern uint8_t ram[RAM_BYTES];
bool memory_load(uint32_t address, unsigned size, uint32_t *value);
bool memory_store(uint32_t address, unsigned size, uint32_t value);
bool memory_atomic(uint32_t bits, uint32_t address, uint32_t operand, uint32_t *result);
bool memory_fetch_line(uint32_t address, uint8_t *bytes);
// As a debugger sees it, in no time. NULL unless all those bytes are in RAM or in the flash.
uint8_t *memory_inspect(uint32_t address, uint32_t size);

// cache.c. NULL if the fetch has trapped.
const struct instruction *cache_fetch(uint32_t address);
void cache_empty(void);
void cache_note_store(uint32_t address, unsigned size); // to RAM

// predictor.c. Each learns what the instruction at core.pc did, and says if it had foreseen that.
bool predictor_branch(bool taken, uint32_t target);
bool predictor_jump(const struct instruction *jump, uint32_t target);

// time.c, which turns the core's cycles into the devices' nanoseconds at the clock's present rate.
void time_update(void);       // sets chip_now
void time_follow_clock(void); // after the rate may have changed
uint64_t time_cycle_at(uint64_t nanoseconds);

// semihost.c. False unless the ebreak at core.pc is a call to the debugger, which it then answers.
bool semihost_answer(void);
extern const char *semihost_arguments;

#endif
