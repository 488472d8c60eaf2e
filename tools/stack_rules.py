"""What the stack check cannot read from the image: where each function pointer may lead.

A pointer is named by its source file and the text of the call, and a function by its file and
name. Adding " in FUNCTION" tells apart two pointers of one name.
The check refuses a pointer, or a function whose address is taken, that is missing here.
"""

from stack_depth import Rules

TASK_ENTRY = "kernel/task:task->entry"
INJECTED = "lib/coro/preempt:function"

POINTERS: Rules = {
    "console/run/calculation:calculation->work": ["*:evaluate", "*:curve_measure", "*:try_hook"],
    "console/commands:command->run": ["@console/commands:*"],
    "console/run/foreground:done": ["console/run/foreground:has_finished", "console/run/jobs:none_in_state"],
    "console/*:make_room": ["console/*:editor_hide", "*:hide_status", "*:erase_frame"],
    "console/patch/call:*": [],  # a native patch's own code, which has the rest of the stack
    TASK_ENTRY: ["kernel/start:run_main", "console/run/calculation:calculation_main"],
    "kernel/task:cleanup": ["console/run/calculation:wake_console"],
    "kernel/irq:handler->handle": ["kernel/tty:handle_interrupt"],
    "kernel/irq:report_stray": ["kernel/start:warn_of_stray"],
    "kernel/protect:function": [
        "&console/functions/peek_poke:*", "*:call_function", "*:run_enable", "*:run_cleanup",
    ],
    INJECTED: ["kernel/protect:abort_innermost"],
    "lib/coro/sync:ready": ["kernel/tty:half_empty"],
    "lib/coro/task:cleanup": ["kernel/task:finish"],
    "lib/mathex/call:function->call": [
        "@lib/mathex/functions:*", "@console/*:*_functions", "*:patch_call_function",
    ],
    "lib/mathex/disassemble:write": ["console/commands/bytecode:print_listing"],
    "lib/mathex/functions:combine": ["&lib/mathex/functions:*"],
    "lib/mathex/generate:*": ["@*:*mx_operators"],
    "lib/mathex/patch:visit": ["&console/patch/patches:*"],
    "lib/mathex/reclaim:mathex->collect_patches": ["lib/mathex/patch:collect_patches"],
    "lib/mathex/symbols:visit": ["*:mx_symbol_prune", "&lib/mathex/names:*"],
    "lib/mathex/vm:mx_operators": ["@*:*mx_operators"],
    "lib/mathex/slow:operate": ["@*:*mx_operators", "*:fxp_pow"],
    "lib/mathex/loops:operation": ["*:fxp_add", "*:fxp_sub", "*:fxp_mul", "*:fxp_div"],
    "lib/mathex/loops:change": ["*:fxp_abs"],
    "lib/mathex/slow:steps": ["lib/mathex/loops:mx_*"],
    "lib/mathex/slow:*->apply": ["@*:*mx_operators", "@lib/mathex/assemble:*"],
    "lib/mathex/walk:visit in mathex_walk": [
        "&console/editor/complete:*", "&console/commands/names:*", "console/commands/bytecode:find_built_in",
    ],
    "lib/mathex/walk:visit": ["&lib/mathex/walk:*", "&lib/mathex/suggest:*"],
    "lib/mathex/*->unary": ["lib/fxp/*"],
    "lib/mathex/*->cleanup": ["console/patch/native:retire"],
    "libc.a:_printf_*": ["libc.a:__ssputs_r"],
    "libc.a:memset": [],  # a jump into its own unrolled loop
    "*:coro_port_abandon": [],  # it has changed to the boot stack, where TASK_END is counted
}

TASK_END = "&lib/coro/task:coro_exit"

# Entered by a trap or a switch of stacks, or only once a stack has already overflowed.
APART = [
    "*:trap_vector", "*:coro_trap_entry", "*:coro_trampoline", "*:coro_port_begin", "*:coro_exit",
    "kernel/task:run", "*:protect_unwind", TASK_END, "*:coro_board_overflow",
]
