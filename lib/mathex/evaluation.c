// Lays out an evaluation in the caller's memory, and records what goes wrong in it.
#include <string.h>

#include "internal/evaluation.h"

_Static_assert(sizeof(struct mathex_evaluation) + 2 * (size_t)GRAIN + SMALL_FRAME <=
                   MATHEX_EVALUATION_SIZE(0),
               "the public size covers the record and its alignment");
_Static_assert(MATHEX_COPY_SIZE(0) == FIRST_FREE_SLOT * sizeof(fxp), "and the presets");
_Static_assert((int)PROBLEM_OVERFLOW == FXP_OVERFLOW && (int)PROBLEM_DOMAIN == FXP_DOMAIN &&
                   (int)PROBLEM_NEGATIVE_SHIFT == FXP_NEGATIVE_SHIFT,
               "a fault of fxp is its own problem");

void mx_copy_variables(struct mathex_evaluation *e, unsigned count)
{
    for (unsigned slot = 0; slot < count; slot++)
        mx_read_variable(e->mathex, (int)slot * VALUE_SIZE, &e->variables[slot]);
    e->copied = (uint16_t)count;
    STORE_RELAXED(e->reach, full_reach(e));
}

FXP_INLINE void forget_faults(struct mathex_evaluation *e)
{
    const struct bounds *bounds = e->mathex->bounds;
    e->run = !bounds ? mx_vm_run : e->takes_lock ? bounds->run_with_lock : bounds->run;
    e->doubt = 0;
    STORE_RELEASE(e->error.code, NULL);
    STORE_RELEASE(e->warning.code, NULL);
}

void mx_evaluation_link(struct mathex *mathex, struct mathex_evaluation *e,
                        const struct mathex_options *options, uint16_t call_depth)
{
    e->mathex = mathex;
    e->user = options->user;
    e->budget = options->steps;
    e->call_depth = call_depth;
    e->mode = (uint8_t)options->mode;
    e->takes_lock =
        e->mode != MATHEX_PRIVATE && mathex->host && mathex->has_globals && mathex->evaluations;
    forget_faults(e);
    e->next = mathex->evaluations;
    mathex->evaluations = e;
}

struct mathex_evaluation *mathex_open(struct mathex *mathex, void *memory, size_t size,
                                      const struct mathex_options *options)
{
    return mathex_open_with_depth(mathex, memory, size, options, mathex->config.call_depth);
}

struct mathex_evaluation *mathex_open_with_depth(struct mathex *mathex, void *memory, size_t size,
                                                 const struct mathex_options *options,
                                                 uint16_t call_depth)
{
    static const struct mathex_options defaults = {MATHEX_SHARED, 0, NULL};
    if (!options)
        options = &defaults;
    size_t header = round_to_grain(record_size_in(mathex) + call_depth * sizeof(struct frame));
    unsigned copied = options->mode == MATHEX_PRIVATE ? mathex->slots : 0;
    size = mx_arena_align(&memory, size);
    if (size < header + copied * sizeof(fxp) + SMALL_FRAME)
        return NULL;

    struct mathex_evaluation *e = memset(memory, 0, header);
    fxp *copy = (void *)((char *)memory + header);
    mx_evaluation_link(mathex, e, options, call_depth);
    e->frame = e->frames = (void *)((char *)e + record_size_in(mathex));
    e->frames_end = e->frames + call_depth;
    e->variables = copied ? copy : mathex->variables;
    e->values = copy + copied;
    e->values_end = copy + (size - header) / sizeof(fxp);
    mx_copy_variables(e, copied);
    return e;
}

void mathex_close(struct mathex_evaluation *evaluation)
{
    struct mathex *mathex = evaluation->mathex;
    struct mathex_evaluation **link = &mathex->evaluations;
    while (*link != evaluation)
        link = &(*link)->next;
    *link = evaluation->next;
    if (evaluation->is_in_pool)
        mathex->pool->close(evaluation);
    mathex_collect(mathex);
}

// Out of line, so that mathex_evaluate() ends in a jump either way and needs no frame.
NOT_INLINE static bool refuse_to_start(struct mathex_evaluation *e, const parcel *pc)
{
    forget_faults(e);
    mx_raise(e, pc, PROBLEM_INTERRUPTED);
    return false;
}

static bool run_after_fault(struct mathex_evaluation *e, const parcel *pc, fxp *registers)
{
    forget_faults(e);
    return e->run(e, pc, registers);
}

bool mathex_evaluate(struct mathex_evaluation *evaluation, const struct mathex_formula *formula,
                     const fxp *arguments, fxp *result)
{
    struct mathex_evaluation *e = evaluation;
    const parcel *pc = instructions_of(&formula->code);
    e->formula = &formula->code;
    e->arguments = arguments;
    e->result = result;
    e->steps = e->budget;
    if (UNLIKELY(LOAD_RELAXED(e->interrupted)))
        return refuse_to_start(e, pc);
    return e->run(e, pc, e->values);
}

void mathex_interrupt(struct mathex_evaluation *evaluation)
{
    STORE_RELAXED(evaluation->interrupted, 1);
}

bool mathex_interrupted(const struct mathex_evaluation *evaluation)
{
    return LOAD_RELAXED(evaluation->interrupted) != 0;
}

// A C function has no source, so its faults belong to the bytecode that called it.
const struct code *mx_running_bytecode(const struct mathex_evaluation *e)
{
    for (const struct frame *frame = e->frame; frame > e->frames; frame--) {
        const struct code *code = LOAD_RELAXED(frame[-1].code);
        if (kind_of(code) != CODE_NATIVE)
            return code;
    }
    return e->formula;
}

void mx_raise(struct mathex_evaluation *e, const parcel *pc, enum problem problem)
{
    bool is_warning = problem == PROBLEM_DIVISION_BY_ZERO || problem == PROBLEM_DOMAIN ||
                      problem == PROBLEM_NO_ROOT || problem == PROBLEM_PATCHED ||
                      problem == PROBLEM_FRACTION || problem == PROBLEM_UNITS_LOST ||
                      problem == PROBLEM_TOO_CLOSE;
    struct fault *fault = is_warning ? &e->warning : &e->error;
    if (LOAD_RELAXED(fault->code) && fault->problem != PROBLEM_TOO_CLOSE)
        return;
    const struct code *code = mx_running_bytecode(e);
    fault->position = (uint16_t)(pc - instructions_of(code));
    fault->problem = (uint8_t)problem;
    STORE_RELEASE(fault->code, code == e->formula ? formula_pin(e) : code);
    e->run = run_after_fault;
}

bool mx_take_fault(struct mathex_evaluation *e, const parcel *pc, fxp *result)
{
    enum problem problem = (enum problem)fxp_fault_of(*result);
    if (problem != PROBLEM_NONE)
        mx_raise(e, pc, problem);
    result->coefficient = fxp_clear_fault(*result).coefficient;
    return !has_failed(e);
}

bool mx_make_room(struct mathex_evaluation *e, const parcel *pc, unsigned frames, ptrdiff_t bytes,
                  unsigned reach)
{
    const struct pool *pool = e->mathex->pool;
    if ((ptrdiff_t)frames <= e->frames_end - e->frame && has_room(e, e->registers, bytes) &&
        (int)reach <= full_reach(e))
        return true;
    size_t depth = (size_t)(e->frame - e->frames);
    int problem = depth + frames > e->call_depth ? PROBLEM_CALL_DEPTH
                  : pool                         ? pool->grow_stack(e, frames, bytes, reach)
                                                 : PROBLEM_STACK_FULL;
    if (problem == PROBLEM_NONE)
        return true;
    e->error.least = (uint16_t)depth;
    mx_raise(e, pc, (enum problem)problem);
    return false;
}

void mx_raise_stop(struct mathex_evaluation *e, const parcel *pc)
{
    mx_raise(e, pc, mathex_interrupted(e) ? PROBLEM_INTERRUPTED : PROBLEM_STEPS);
}

void mx_unwind(struct mathex_evaluation *e, const struct frame *first_free)
{
    while (e->frame > first_free)
        pop_frame(e);
}
