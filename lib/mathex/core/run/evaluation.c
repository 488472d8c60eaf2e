// Lays out an evaluation in the caller's memory, and starts its runs.
#include <string.h>

#include "evaluation.h"

_Static_assert(sizeof(struct mathex_evaluation) + 2 * (size_t)GRAIN + SMALL_FRAME <=
                   MATHEX_EVALUATION_SIZE(0),
               "the public size covers the record and its alignment");
_Static_assert(MATHEX_COPY_SIZE(0) == FIRST_FREE_SLOT * sizeof(fxp), "and the presets");

void mx_copy_variables(struct mathex_evaluation *e, unsigned count)
{
    for (unsigned slot = 0; slot < count; slot++)
        mx_read_variable(e->mathex, slot * VALUE_SIZE, &e->variables[slot]);
    e->variables_end = e->mode == MATHEX_PRIVATE ? (uint16_t)(count * VALUE_SIZE) : UINT16_MAX;
}

void mx_evaluation_link(struct mathex *mathex, struct mathex_evaluation *e,
                        const struct mathex_options *options, uint16_t call_depth)
{
    e->mathex = mathex;
    e->user = options->user;
    e->budget = options->steps;
    e->call_depth = call_depth;
    e->mode = (uint8_t)options->mode;
    e->run = mathex->vm;
    e->generation = LOAD_RELAXED(mathex->generation);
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
    e->frame_count = call_depth;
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
    if (MATHEX_POOL && evaluation->is_in_pool)
        mathex->features.pool->close(evaluation);
    mathex_collect(mathex);
}

// Out of line, so that mathex_evaluate() ends in a jump either way and needs no frame.
NOT_INLINE static bool refuse_to_start(struct mathex_evaluation *e, const parcel *pc)
{
    mx_forget_faults(e);
    mx_raise(e, pc, PROBLEM_INTERRUPTED);
    return !has_failed(e); // for a plain false, GCC 14 would make that jump a call
}

bool mathex_evaluate(struct mathex_evaluation *evaluation, const struct mathex_formula *formula,
                     const fxp *arguments, fxp *result)
{
    struct mathex_evaluation *e = evaluation;
    const parcel *pc = instructions_of(&formula->code);
    e->formula = &formula->code;
    e->arguments = arguments;
    e->result = result;
    renew_steps(e);
    if (UNLIKELY(is_interrupted(e)))
        return refuse_to_start(e, pc);
    return e->run(e, pc, e->values);
}

void mathex_interrupt(struct mathex_evaluation *evaluation)
{
    STORE_RELAXED(evaluation->interrupted, RUN_STOPS);
}

bool mathex_interrupted(const struct mathex_evaluation *evaluation)
{
    return is_interrupted(evaluation);
}

bool mx_make_room(struct mathex_evaluation *e, const parcel *pc, unsigned frames, ptrdiff_t bytes,
                  unsigned variables_end)
{
    const struct pool_hooks *pool = MATHEX_POOL ? e->mathex->features.pool : NULL;
    if ((ptrdiff_t)frames <= e->frames_end - e->frame && has_room(e, e->registers, bytes) &&
        variables_end <= e->variables_end)
        return true;
    size_t depth = (size_t)(e->frame - e->frames);
    int problem = depth + frames > e->call_depth ? PROBLEM_CALL_DEPTH
                  : pool                         ? pool->grow_stack(e, frames, bytes, variables_end)
                                                 : PROBLEM_STACK_FULL;
    if (problem == PROBLEM_NONE)
        return true;
    e->error.number = (uint16_t)depth;
    mx_raise(e, pc, (enum problem)problem);
    return false;
}

void mx_unwind(struct mathex_evaluation *e, const struct frame *first_free)
{
    while (e->frame > first_free)
        pop_frame(e);
}
