// Makes the calls that the VM has no fast path for: to C, to patches, and with loose arguments.
#include <string.h>

#include "evaluation.h"

struct call {
    struct mathex_call public;
    const struct instruction *pc; // where faults are reported
    struct function *function;
    fxp *arguments;
    struct frame *frame; // the first free one while a C function runs
    uint32_t ceiling;    // patches from this number on are passed over
    bool is_tail;
};

// An evaluation stays on the side of a patch where its innermost call to one of the patch's
// functions is. With no such call it goes by the patch's stage.
static bool sees_patch(const struct mathex_evaluation *e, const struct patch *patch)
{
    for (const struct frame *frame = e->frame; frame > e->frames; frame--) {
        const struct code *code = LOAD_RELAXED(frame[-1].code);
        if (code->serial <= patch->number && patch_covers(patch, code->function))
            return code->patch == patch;
    }
    return LOAD_ACQUIRE(patch->stage) == PATCH_ON;
}

// False if the owner has changed something since `generation`, so that the code may be gone.
static bool try_pin(struct mathex_evaluation *e, pin *place, const struct code *code,
                    unsigned generation)
{
    STORE_RELEASE(*place, code);
    FULL_FENCE();
    return LOAD_ACQUIRE(e->mathex->generation) == generation;
}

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

// Gives bytecode its frame, which starts at `registers`.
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

// The embedder may jump out of a C function that trapped, and out of the originals that it was
// running, so the stack is put back from what it was before.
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

// The values are of no more use, so the message is kept in their place.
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

// Runs bytecode whose frame is ready in a VM of its own, which the frame's return then ends.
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
