// The parts of the language that a program can leave out when it is built, to save flash.
//
// Each is on unless it is defined as 0 on the compiler's command line, for all of lib/mathex:
// -DMATHEX_BITS=0. With -DMATHEX_ALL=0, each is off unless it is defined as 1. A text that needs an
// option which is off gets the error MATHEX_SYNTAX, with a message that says so.
//
// Functions, lists, text in quotes and error bounds are linked only if their table is in the
// config.
#ifndef MATHEX_OPTIONS_H
#define MATHEX_OPTIONS_H

#ifndef MATHEX_ALL
#define MATHEX_ALL 1
#endif

// The words of errors and warnings. Without them a diagnostic has just its kind and its offset.
#ifndef MATHEX_MESSAGES
#define MATHEX_MESSAGES MATHEX_ALL
#endif

// Braces, and with them if, while, for, return and global.
#ifndef MATHEX_STATEMENTS
#define MATHEX_STATEMENTS MATHEX_ALL
#endif

// while(condition, body), sum() and solve().
#ifndef MATHEX_LOOPS
#define MATHEX_LOOPS MATHEX_ALL
#endif

// Functions that are written as text: f(x) = ..., $(f, ...), assembly and mathex_patch().
#ifndef MATHEX_DEFINITIONS
#define MATHEX_DEFINITIONS MATHEX_ALL
#endif

// The operators & | ^ ~ << and >>. Assembly needs these too.
#ifndef MATHEX_BITS
#define MATHEX_BITS MATHEX_ALL
#endif

// Characters beyond ASCII: names in any script, and pasted signs and spaces.
#ifndef MATHEX_UNICODE
#define MATHEX_UNICODE MATHEX_ALL
#endif

// What may end a number: C's suffixes, as in 1UL, and SI prefixes, as in 4.7k.
#ifndef MATHEX_SUFFIXES
#define MATHEX_SUFFIXES MATHEX_ALL
#endif

// The core's side of the tables mathex_lists, mathex_text and mathex_bounds. Without it,
// mathex_create() refuses a config that has one of them.
#ifndef MATHEX_FEATURES
#define MATHEX_FEATURES MATHEX_ALL
#endif

// A list as the argument of a definition, and what mathex_takes_any allows. It needs the above.
#ifndef MATHEX_LIST_ARGUMENTS
#define MATHEX_LIST_ARGUMENTS MATHEX_ALL
#endif

// try and catch, which need MATHEX_STATEMENTS too.
#ifndef MATHEX_TRY
#define MATHEX_TRY MATHEX_ALL
#endif

// Text as it comes from C: its comments, i++ and 'A', and the messages that say what to write for
// its types. Also 4k7, which needs MATHEX_SUFFIXES too.
#ifndef MATHEX_C_TEXT
#define MATHEX_C_TEXT MATHEX_ALL
#endif

// The core's side of the table mathex_machine_code. It needs MATHEX_FEATURES, GCC or Clang, and a
// RISC-V processor with 32 registers that can multiply. Anywhere else that table is empty.
#ifndef MATHEX_MACHINE_CODE
#define MATHEX_MACHINE_CODE MATHEX_ALL
#endif
#if !(MATHEX_FEATURES && defined(__GNUC__) && defined(__riscv_div) && !defined(__riscv_32e))
#undef MATHEX_MACHINE_CODE
#define MATHEX_MACHINE_CODE 0
#endif

// The core's side of mathex_pool.h. Only rvcalc's console needs it, so MATHEX_ALL leaves it off.
#ifndef MATHEX_POOL
#define MATHEX_POOL 0
#endif

// Three more switches choose how the VM is built, and change no result. If it is defined:
//
//   MATHEX_SWITCH          the VM dispatches by a switch, and not by computed goto
//   MATHEX_TABLE_OF_JUMPS  its computed goto reads no constant; for GCC on RISC-V with slow flash
//   MATHEX_NARROW          a 64-bit machine uses the denser bytecode of a 32-bit one

#endif
