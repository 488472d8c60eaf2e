// Keeps an evaluation in the pool, with a stack that grows as it recurses and is given back.
//
// The stack is one borrowed block: frames, any copy of the variables, and registers. Only the owner
// changes it, and only while the evaluation waits, so the owner can read the frames at any time.
#include <string.h>

#include "pool.h"

// Of a stack, in frames and in values.
struct extent {
    size_t frames, copied, values;
};

static const struct extent smallest = {.frames = 2, .values = SMALL_FRAME / VALUE_SIZE};

static size_t bytes_for(const struct extent *extent)
{
    return extent->frames * sizeof(struct frame) + (extent->copied + extent->values) * sizeof(fxp);
}

static struct extent extent_of(const struct mathex_evaluation *e)
{
    return (struct extent){(size_t)(e->frames_end - e->frames), e->copied,
                           (size_t)(e->values_end - e->values)};
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t most(size_t a, size_t b)
{
    return a > b ? a : b;
}

// Points into the block, which e->frames holds.
static void point_into(struct mathex_evaluation *e, const struct extent *extent)
{
    fxp *copy = (fxp *)(e->frames + extent->frames);
    e->frames_end = e->frames + extent->frames;
    e->variables = e->mode == MATHEX_PRIVATE ? copy : e->variables;
    e->values = copy + extent->copied;
    e->values_end = e->values + extent->values;
}

// As the owner. Either no part shrinks, or none grows. Slots that the copy gains have no value:
// their variables are newer than the evaluation.
static bool refit(struct mathex_evaluation *e, const struct extent *new)
{
    struct extent old = extent_of(e);
    ptrdiff_t depth = e->frame - e->frames, registers = e->registers - e->values;
    void **holder = (void **)&e->frames;
    enum mathex_use use = block_of(e)->use;
    bool grows = bytes_for(new) > bytes_for(&old);
    if (!grows || mathex_borrow(e->mathex, holder, bytes_for(new), use)) {
        fxp *copy = (fxp *)(e->frames + old.frames), *values = copy + old.copied;
        fxp *new_copy = (fxp *)(e->frames + new->frames);
        if (!grows)
            memmove(new_copy, copy, old.copied * sizeof(fxp));
        memmove(new_copy + new->copied, values, least(old.values, new->values) * sizeof(fxp));
        if (grows)
            memmove(new_copy, copy, old.copied * sizeof(fxp));
        else
            mathex_borrow(e->mathex, holder, bytes_for(new), use);
        for (size_t slot = old.copied; slot < new->copied; slot++)
            new_copy[slot] = stand_in_for(NULL);
        memset(e->frames + depth, 0, (new->frames - (size_t)depth) * sizeof(struct frame));
    } else {
        new = &old; // it may have moved all the same
    }
    point_into(e, new);
    e->frame = e->frames + depth;
    e->registers = e->values + registers;
    e->copied = (uint16_t)new->copied;
    STORE_RELAXED(e->reach, full_reach(e));
    return new != &old;
}

struct change {
    struct mathex_evaluation *e;
    struct extent needed;
    bool is_made;
};

// Under a call, more are likely to follow. So what has run out grows by half, if there is room.
static void grow_as_owner(void *context)
{
    struct change *change = context;
    struct mathex_evaluation *e = change->e;
    struct extent now = extent_of(e), *needed = &change->needed;
    mathex_collect(e->mathex);
    needed->frames = most(now.frames, needed->frames);
    needed->values = most(now.values, needed->values);
    needed->copied =
        needed->copied > now.copied ? most(needed->copied, e->mathex->slots_used) : now.copied;
    struct extent ample = *needed;
    if (needed->frames > now.frames)
        ample.frames = least(needed->frames + needed->frames / 2, e->call_depth);
    if (needed->values > now.values && e->frame > e->frames)
        ample.values += needed->values / 2;
    change->is_made = refit(e, &ample) || refit(e, needed);
}

int mx_stack_grow(struct mathex_evaluation *e, unsigned frames, ptrdiff_t bytes, unsigned reach)
{
    ptrdiff_t values = e->registers - e->values + bytes / VALUE_SIZE;
    struct change change = {e,
                            {(size_t)(e->frame - e->frames) + frames,
                             e->mode == MATHEX_PRIVATE ? reach / VALUE_SIZE : 0,
                             values > 0 ? (size_t)values : 0},
                            false};
    struct extent now = extent_of(e);
    if (change.needed.frames <= now.frames && change.needed.copied <= now.copied &&
        change.needed.values <= now.values)
        return PROBLEM_NONE;
    if (!e->is_in_pool || !e->user || e->nested_originals > 0)
        return (int)reach > full_reach(e) ? PROBLEM_NEWER_VARIABLE : PROBLEM_STACK_FULL;
    mx_ask_owner(e, grow_as_owner, &change);
    if (change.is_made)
        return PROBLEM_NONE;
    return e->frame == e->frames && frames == 0 ? PROBLEM_MANY_VALUES : PROBLEM_NO_MEMORY;
}

static void shrink_as_owner(void *context)
{
    struct change *change = context;
    refit(change->e, &change->needed);
}

// Every running call starts at or below the C function's arguments, so none of their frames reaches
// further past those than the largest is long. Asking takes time, so a little is kept.
void mathex_trim_stack(const struct mathex_call *call)
{
    enum { WORTH_ASKING = 32 * VALUE_SIZE };
    struct mathex_evaluation *e = call->evaluation;
    if (!e->is_in_pool || !e->user || e->nested_originals > 0)
        return;
    size_t longest = most(e->formula->frame_size, SMALL_FRAME);
    for (const struct frame *frame = e->frames; frame < e->frame; frame++) {
        const struct code *code = LOAD_RELAXED(frame->code);
        if (kind_of(code) == CODE_NATIVE)
            return;
        longest = most(longest, code->frame_size);
    }
    struct extent now = extent_of(e);
    struct change change = {
        .e = e,
        .needed = {least(now.frames, (size_t)(e->frame - e->frames) + smallest.frames), now.copied,
                   least(now.values, (size_t)(e->registers - e->values) + longest / VALUE_SIZE)}};
    if (bytes_for(&now) - bytes_for(&change.needed) >= WORTH_ASKING)
        mx_ask_owner(e, shrink_as_owner, &change);
}

struct mathex_evaluation *mathex_open_in_pool(struct mathex *mathex,
                                              const struct mathex_options *options,
                                              uint16_t call_depth, enum mathex_use use)
{
    MX_CHECK(use >= MATHEX_FOR_JOBS);
    mathex_collect(mathex);
    struct extent extent = smallest;
    extent.frames = options->user ? least(extent.frames, call_depth) : call_depth;
    extent.values += options->user ? 0 : 4u * call_depth;
    extent.copied = options->mode == MATHEX_PRIVATE ? mathex->slots_used : 0;
    void *record = NULL;
    if (!mathex_borrow(mathex, &record, record_size_in(mathex), use))
        return NULL;
    struct mathex_evaluation *e = memset(record, 0, record_size_in(mathex));
    block_of(e)->holder = NULL; // it never moves
    if (!mathex_borrow(mathex, (void **)&e->frames, bytes_for(&extent), use)) {
        mathex_borrow(mathex, &record, 0, use);
        return NULL;
    }
    mx_evaluation_link(mathex, e, options, call_depth);
    e->is_in_pool = true;
    e->frame = memset(e->frames, 0, extent.frames * sizeof(struct frame));
    e->variables = mathex->variables;
    point_into(e, &extent);
    mx_copy_variables(e, (unsigned)extent.copied);
    return e;
}

void mx_stack_close(struct mathex_evaluation *e)
{
    struct mathex *mathex = e->mathex;
    mathex_borrow(mathex, (void **)&e->frames, 0, MATHEX_FOR_LINE);
    mx_arena_give(mathex, block_of(e), size_of_borrowed(block_of(e)));
}
