// Makes the calls that the VM has no fast path for: to C, to patches, and with loose arguments.
#include <string.h>

#include "evaluation.h"

// One call on its way from the VM to the code that will run.
struct call {
    struct mathex_call public;
    const struct instruction *pc; // where faults are reported
    struct function *function;
    fxp *arguments;
    struct frame *frame; // the first free one while a C function runs
    uint32_t ceiling;    // patches from this number on are passed over, to reach an original
    bool is_tail;        // the callee takes over the caller's frame
};

// Whether a new call should run this patch's version of a function. An evaluation must not mix old
// and new. Say a patch replaces fib while an evaluation is deep inside the old fib: its further
// calls to fib must stay old. And if the patch is removed while it is inside the new fib, they must
// stay new. So the innermost running call to any of the patch's functions decides, unless a later
// patch supplied it. With no such call, it is whether the patch is switched on.
static bool sees_patch(const struct mathex_evaluation *e, const struct patch *patch)
{
    for (const struct frame *frame = e->frame; frame > e->frames; frame--) {
        const struct code *code = LOAD_RELAXED(frame[-1].code);
        if (code->serial <= patch->number && patch_covers(patch, code->function))
            return code->patch == patch;
    }
    return LOAD_ACQUIRE(patch->stage) == PATCH_ON;
}

// Publishes that this evaluation uses the code, so that the owner will not free it. That comes too
// late if the owner has changed anything since `generation` was read. It then returns false, and
// the code must not be touched.
static bool try_pin(struct mathex_evaluation *e, pin *place, const struct code *code,
                    unsigned generation)
{
    STORE_RELEASE(*place, code);
    FULL_FENCE();
    return LOAD_ACQUIRE(e->mathex->generation) == generation;
}

// Walks the function's patches from the newest, and falls back on its definition. False if the
// owner made a change meanwhile.
static bool try_choose(struct mathex_evaluation *e, const struct call *call)
{
    unsigned generation = LOAD_ACQUIRE(e->mathex->generation);
    const struct code *code = LOAD_ACQUIRE(call->function->patches);
    for (; code; code = LOAD_ACQUIRE(code->below)) {
        if (!try_pin(e, &e->examining, code, generation))
            return false;
        if (code->serial < call->ceiling && sees_patch(e, code->patch))
            break;
    }
    if (!code)
        code = LOAD_ACQUIRE(call->function->definition);
    return try_pin(e, &e->entering, code, generation);
}

// Returns the version to run, pinned as `entering`; NULL stands for the built-in, if there is one.
// It tries again only when the owner has just made a change.
static const struct code *choose_version(struct mathex_evaluation *e, const struct call *call)
{
    while (!try_choose(e, call))
        continue;
    STORE_RELEASE(e->examining, NULL);
    return LOAD_RELAXED(e->entering);
}

static bool refuse(const struct call *call, enum problem problem)
{
    mx_raise(call->public.evaluation, call->pc, problem);
    return false;
}

static bool check_count(const struct call *call, uint16_t least, uint16_t most)
{
    if (call->public.count >= least && call->public.count <= most)
        return true;
    struct fault *error = &call->public.evaluation->error;
    error->given = (uint8_t)call->public.count;
    error->least = least;
    error->most = most;
    return refuse(call, PROBLEM_ARGUMENT_COUNT);
}

static bool check_depth(const struct mathex_evaluation *e, const struct call *call)
{
    return e->frame < e->frames_end || refuse(call, PROBLEM_CALL_DEPTH);
}

// Gives bytecode its frame, which starts at `registers`. Arguments that are left out are 0.
static bool enter(struct mathex_evaluation *e, const struct call *call, const struct code *code,
                  fxp *registers)
{
    if (code->kind == CODE_FUNCTION && !check_count(call, code->parameters, code->parameters))
        return false;
    if (!call->is_tail && !check_depth(e, call))
        return false;
    if (!has_room(e, registers, code->frame_size))
        return refuse(call, PROBLEM_STACK_FULL);
    if (call->is_tail)
        STORE_RELEASE(e->frame[-1].code, code);
    else
        push_frame(e, code, call->pc);
    for (unsigned i = 0; i < code->parameters; i++)
        registers[i] = i < call->public.count ? call->arguments[i] : fxp_whole(0);
    return true;
}

// Runs a C function, or the built-in if `code` is NULL, and leaves its result in place of the first
// argument. An embedder that catches a trap may jump out of the originals that the function was
// running, which then never pop their frames. So the state is saved here and put back afterwards.
static void run_native(struct mathex_evaluation *e, struct call *call, const struct code *code)
{
    const struct mathex_function *function =
        code ? &((const struct native *)code)->function : call->function->built_in;
    struct frame *frame = e->frame;
    uint8_t nested_originals = e->nested_originals;
    fxp *outer_result = e->result;
    uint8_t least = function->call ? function->least : 1,
            most = function->call ? function->most : 1;
    if (!check_count(call, least, most) || (code && !check_depth(e, call)))
        return;
    if (code)
        push_frame(e, code, call->pc);
    STORE_RELEASE(e->entering, NULL);

    call->public.context = function->context;
    call->public.site = call;
    call->frame = e->frame;
    call->ceiling = code ? code->serial : 0;
    fxp result = function->call ? function->call(&call->public) : function->unary(*call->arguments);
    mx_unwind(e, frame);
    e->nested_originals = nested_originals;
    e->result = outer_result;
    if (mathex_interrupted(e))
        refuse(call, PROBLEM_INTERRUPTED);
    if (!has_failed(e))
        *call->arguments = result;
}

// Returns true if bytecode has been given a frame, and is still to run.
static bool start(struct mathex_evaluation *e, struct call *call, fxp *registers)
{
    const struct code *code = choose_version(e, call);
    bool entered = false;
    if (code && code->kind != CODE_NATIVE)
        entered = enter(e, call, code, registers);
    else if (code || call->function->built_in)
        run_native(e, call, code);
    else
        refuse(call, call->ceiling == UINT32_MAX ? PROBLEM_UNKNOWN_FUNCTION : PROBLEM_NO_ORIGINAL);
    STORE_RELEASE(e->entering, NULL);
    return entered;
}

fxp *mx_call(struct mathex_evaluation *e, const struct instruction *pc, fxp *registers)
{
    const struct call_site *site = &cell_of(pc)->call;
    fxp *arguments = value_at(registers, pc->b);
    struct call call = {
        .public = {arguments, site->count, NULL, e->user, e, NULL},
        .pc = pc,
        .function = site->function,
        .arguments = arguments,
        .ceiling = UINT32_MAX,
        .is_tail = opcode_of(pc) == OP_TAIL_CALL,
    };
    if (opcode_of(pc) == OP_CALL_ORIGINAL)
        call.ceiling = LOAD_RELAXED(e->frame[-1].code)->serial;
    registers = call.is_tail ? registers : arguments;
    return start(e, &call, registers) ? registers : NULL;
}

// A failed evaluation needs its stack of values no more, so the message is kept there.
fxp mathex_fail(const struct mathex_call *call, const char *message)
{
    struct mathex_evaluation *e = call->evaluation;
    const struct call *site = call->site;
    _Static_assert((int)LINE_SIZE <= SMALL_FRAME, "a message fits the smallest stack");
    if (!has_failed(e)) {
        mx_unwind(e, site->frame);
        char *line = (char *)e->values;
        *line = '\0';
        mx_append_text(line, (struct span){message, strlen(message)}, LINE_SIZE);
        refuse(site, PROBLEM_FAILED);
    }
    return fxp_nan();
}

// Runs bytecode whose frame is ready, in a nested VM. The frame is made to return to a pretended
// CALL with a FINISH behind it, which ends that VM and comes back here.
static void run_nested(struct mathex_evaluation *e, fxp *registers)
{
    static const struct instruction back_to_c[] = {{HANDLER(OP_CALL), 0, 0},
                                                   {HANDLER(OP_FINISH), 0, 0}};
    static const struct instruction begin = {HANDLER(OP_BEGIN), 0, 0};
    e->frame[-1].call = back_to_c;
    e->result = registers;
    mx_vm_run(e, &begin, registers);
}

bool mathex_call_original(const struct mathex_call *call, const fxp *arguments, unsigned count,
                          fxp *result)
{
    struct mathex_evaluation *e = call->evaluation;
    struct call inner = *(const struct call *)call->site;
    inner.arguments += inner.public.count;
    inner.public.arguments = inner.arguments;
    inner.public.count = count;
    inner.is_tail = false;
    if (has_failed(e) || inner.ceiling == 0)
        return refuse(&inner, PROBLEM_NO_ORIGINAL);
    if (e->nested_originals == MOST_NESTED_ORIGINALS)
        return refuse(&inner, PROBLEM_NESTED_ORIGINALS);
    if (count > MATHEX_MANY || !has_room(e, inner.arguments, (count + 1) * sizeof(fxp)))
        return refuse(&inner, PROBLEM_STACK_FULL);
    for (unsigned i = 0; i < count; i++)
        inner.arguments[i] = arguments[i];

    e->nested_originals++;
    if (start(e, &inner, inner.arguments))
        run_nested(e, inner.arguments);
    e->nested_originals--;
    if (has_failed(e) || !mx_take_fault(e, inner.pc, inner.arguments))
        return false;
    *result = *inner.arguments;
    return true;
}
