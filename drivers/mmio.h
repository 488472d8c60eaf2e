// Reads and writes device registers. Off RISC-V, the tests' register models supply these calls.
#ifndef DRIVERS_MMIO_H
#define DRIVERS_MMIO_H

#include <stdint.h>

#ifdef __riscv

// Even in an unoptimised build, since code that runs while the flash is busy can call nothing.
#define MMIO_INLINE static inline __attribute__((always_inline))

MMIO_INLINE uint8_t mmio_read8(uintptr_t address)
{
    return *(volatile uint8_t *)address;
}

MMIO_INLINE void mmio_write8(uintptr_t address, uint8_t value)
{
    *(volatile uint8_t *)address = value;
}

MMIO_INLINE uint32_t mmio_read32(uintptr_t address)
{
    return *(volatile uint32_t *)address;
}

MMIO_INLINE void mmio_write32(uintptr_t address, uint32_t value)
{
    *(volatile uint32_t *)address = value;
}

// Orders device and memory accesses alike, which C's atomics do not promise.
MMIO_INLINE void mmio_fence(void)
{
    __asm__ volatile("fence iorw, iorw" ::: "memory");
}

// Makes this hart fetch its instructions anew.
MMIO_INLINE void mmio_fence_instructions(void)
{
    __asm__ volatile("fence.i" ::: "memory");
}

#else

uint8_t mmio_read8(uintptr_t address);
void mmio_write8(uintptr_t address, uint8_t value);
uint32_t mmio_read32(uintptr_t address);
void mmio_write32(uintptr_t address, uint32_t value);
void mmio_fence(void);
void mmio_fence_instructions(void);

#endif

#endif
