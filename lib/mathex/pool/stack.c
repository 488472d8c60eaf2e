// Keeps an evaluation in the pool, with a stack that grows as it recurses and is given back.
//
// The stack is one borrowed block: frames, any copy of the variables, registers, and for a job a
// flag for each slot of the copy. Only the owner changes it, and only while the evaluation waits,
// so the owner can read the frames at any time.
#include <string.h>

#include "../bounds/bounded.h"
#include "pool.h"

// The parts of a stack, in their order, and how many entries each has.
enum { FRAMES, COPY, VALUES, ASSIGNED, PARTS };

struct extent {
    size_t of[PARTS];
};

static const struct extent smallest = {{[FRAMES] = 2, [VALUES] = SMALL_FRAME / VALUE_SIZE}};

// Where that part starts. With PARTS, it is the size of the whole.
static size_t start_of(const struct extent *extent, int part)
{
    static const uint8_t sizes[PARTS] = {sizeof(struct frame), sizeof(fxp), sizeof(fxp),
                                         sizeof(bool)};
    size_t bytes = 0;
    while (part-- > 0)
        bytes += extent->of[part] * sizes[part];
    return bytes;
}

static struct extent extent_of(const struct mathex_evaluation *e)
{
    size_t copied = e->mode == MATHEX_PRIVATE ? e->variables_end / VALUE_SIZE : 0;
    return (struct extent){
        {e->frame_count, copied, (size_t)(e->values_end - e->values), e->assigned ? copied : 0}};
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
    e->frame_count = (uint16_t)extent->of[FRAMES];
    e->frames_end = e->frames + e->frame_count;
    e->values = value_at(e->frames, start_of(extent, VALUES));
    e->values_end = e->values + extent->of[VALUES];
    e->assigned = extent->of[ASSIGNED] > 0 ? (bool *)e->values_end : NULL;
    if (e->mode == MATHEX_PRIVATE) {
        e->variables = (fxp *)e->frames_end;
        e->variables_end = (uint16_t)(extent->of[COPY] * VALUE_SIZE);
    }
}

// Each part keeps what it had, and what it gains is zeros.
static void move_parts(char *stack, const struct extent *old, const struct extent *new, bool grows)
{
    for (int i = 0; i < PARTS; i++) {
        int part = grows ? PARTS - 1 - i : i;
        size_t size = start_of(new, part + 1) - start_of(new, part);
        size_t kept = least(size, start_of(old, part + 1) - start_of(old, part));
        memmove(stack + start_of(new, part), stack + start_of(old, part), kept);
        memset(stack + start_of(new, part) + kept, 0, size - kept);
    }
}

// As the owner. Either no part shrinks, or none grows. Slots that the copy gains have no value:
// their variables are newer than the evaluation.
static bool refit(struct mathex_evaluation *e, const struct extent *new)
{
    struct extent old = extent_of(e);
    ptrdiff_t depth = e->frame - e->frames, registers = e->registers - e->values;
    void **holder = (void **)&e->frames;
    enum mathex_use use = block_of(e)->use;
    size_t size = start_of(new, PARTS);
    bool grows = size > start_of(&old, PARTS);
    if (!grows || mathex_borrow(e->mathex, holder, size, use))
        move_parts(*holder, &old, new, grows);
    else
        new = &old;
    if (!grows)
        mathex_borrow(e->mathex, holder, size, use);
    point_into(e, new);
    for (size_t slot = old.of[COPY]; slot < new->of[COPY]; slot++)
        e->variables[slot] = EMPTY;
    e->frame = e->frames + depth;
    e->registers = e->values + registers;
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
    if (needed->of[COPY] > now.of[COPY])
        needed->of[COPY] = most(needed->of[COPY], mx_count_named_slots(e->mathex));
    needed->of[ASSIGNED] = e->assigned ? needed->of[COPY] : 0;
    for (int part = 0; part < PARTS; part++)
        needed->of[part] = most(now.of[part], needed->of[part]);
    struct extent ample = *needed;
    if (needed->of[FRAMES] > now.of[FRAMES])
        ample.of[FRAMES] = least(needed->of[FRAMES] * 3 / 2, e->call_depth);
    if (needed->of[VALUES] > now.of[VALUES] && e->frame > e->frames)
        ample.of[VALUES] += needed->of[VALUES] / 2;
    change->is_made = refit(e, &ample) || refit(e, needed);
}

int mx_stack_grow(struct mathex_evaluation *e, unsigned frames, ptrdiff_t bytes,
                  unsigned variables_end)
{
    ptrdiff_t values = e->registers - e->values + bytes / VALUE_SIZE;
    bool needs_copy = variables_end > e->variables_end;
    if ((ptrdiff_t)frames <= e->frames_end - e->frame && has_room(e, e->registers, bytes) &&
        !needs_copy)
        return PROBLEM_NONE;
    if (!e->is_in_pool || !e->user || e->nested_originals > 0)
        return needs_copy ? PROBLEM_NEWER_VARIABLE : PROBLEM_STACK_FULL;
    struct change change = {
        e,
        {{(size_t)(e->frame - e->frames) + frames, needs_copy ? variables_end / VALUE_SIZE : 0,
          values > 0 ? (size_t)values : 0}},
        false};
    e->mathex->host->ask(e->user, grow_as_owner, &change);
    if (change.is_made)
        return PROBLEM_NONE;
    return e->frame == e->frames && frames == 0 ? PROBLEM_MANY_VALUES : PROBLEM_NO_MEMORY;
}

// What a call of one function needs, with all the calls that it can make in turn.
struct measure {
    const parcel *pc; // how far its code has been read; NULL until it is met
    uint32_t values;
    uint16_t frames;
    uint16_t caller; // the row whose measuring goes on when this one's is done
};

static struct measure unmeasured(const struct code *code, unsigned caller)
{
    return (struct measure){instructions_of(code), code->frame_size / VALUE_SIZE, 0,
                            (uint16_t)caller};
}

// A callee that is still being measured is recursive. Nothing says how deep that will go.
static void add_call(struct measure *caller, const struct code *code, const struct measure *callee)
{
    size_t first = (size_t)halfword_at(caller->pc + CALL_FIRST) / VALUE_SIZE;
    size_t count = caller->pc[CALL_COUNT];
    if (!code) {
        caller->values = (uint32_t)most(caller->values, first + count + registers_for_radii(count));
    } else if (callee->pc == end_of_instructions(code)) {
        caller->values = (uint32_t)most(caller->values, first + callee->values);
        caller->frames = (uint16_t)most(caller->frames, callee->frames + 1u);
    }
}

// Reads each definition that the formula can reach once, depth first. The table is kept in free
// memory, with a row for each function and a last one for the formula.
static void measure_calls(const struct mathex_evaluation *e, struct extent *needed)
{
    unsigned formula = LOAD_RELAXED(e->mathex->function_rows), row = formula;
    struct hole *hole = *mx_arena_largest(e->mathex);
    if (!hole || hole->size - sizeof *hole < (formula + 1) * sizeof(struct measure))
        return;
    struct measure *table = memset(hole + 1, 0, formula * sizeof *table);
    table[formula] = unmeasured(e->formula, formula);
    while (table[formula].pc != end_of_instructions(e->formula)) {
        const parcel *pc = table[row].pc;
        if (row != formula && pc == end_of_instructions(mx_definition_of(e->mathex, row))) {
            row = table[row].caller;
            continue;
        }
        if (layout_of(pc)->a == FIELD_CALLEE) {
            unsigned callee = callee_of(pc);
            const struct code *code = mx_definition_of(e->mathex, callee);
            if (code && !table[callee].pc) {
                table[callee] = unmeasured(code, row);
                row = callee;
                continue;
            }
            add_call(&table[row], code, &table[callee]);
        }
        table[row].pc = mx_next(pc);
    }
    needed->of[FRAMES] = most(needed->of[FRAMES], table[formula].frames);
    needed->of[VALUES] = most(needed->of[VALUES], table[formula].values);
}

// The stack has free memory next to it now. Later it may have none, and can then grow only by being
// copied whole, which needs far more room than it gains.
static void grow_for_calls(struct mathex_evaluation *e)
{
    struct extent needed = extent_of(e);
    size_t before = start_of(&needed, PARTS);
    measure_calls(e, &needed);
    needed.of[FRAMES] = least(needed.of[FRAMES], e->call_depth);
    e->registers = e->values;
    if (e->user && start_of(&needed, PARTS) > before)
        refit(e, &needed);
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
        const struct code *code = code_in(frame);
        if (kind_of(code) == CODE_NATIVE)
            return;
        longest = most(longest, code->frame_size);
    }
    struct change change = {e, extent_of(e), false};
    size_t *kept = change.needed.of, before = start_of(&change.needed, PARTS);
    kept[FRAMES] = least(kept[FRAMES], (size_t)(e->frame - e->frames) + smallest.of[FRAMES]);
    kept[VALUES] = least(kept[VALUES], (size_t)(e->registers - e->values) + longest / VALUE_SIZE);
    if (before - start_of(&change.needed, PARTS) >= WORTH_ASKING)
        e->mathex->host->ask(e->user, shrink_as_owner, &change);
}

struct mathex_evaluation *mathex_open_in_pool(struct mathex *mathex,
                                              const struct mathex_options *options,
                                              uint16_t call_depth, enum mathex_use use)
{
    MX_CHECK(use >= MATHEX_FOR_JOBS);
    mathex_collect(mathex);
    struct extent extent = smallest;
    extent.of[FRAMES] = options->user ? least(extent.of[FRAMES], call_depth) : call_depth;
    extent.of[VALUES] += options->user ? 0 : 2 + 4u * call_depth;
    extent.of[COPY] = options->mode == MATHEX_PRIVATE ? mx_count_named_slots(mathex) : 0;
    extent.of[ASSIGNED] = options->user ? extent.of[COPY] : 0;
    void *record = NULL;
    if (!mathex_borrow(mathex, &record, record_size_in(mathex), use))
        return NULL;
    struct mathex_evaluation *e = memset(record, 0, record_size_in(mathex));
    block_of(e)->holder = NULL; // it never moves
    if (!mathex_borrow(mathex, (void **)&e->frames, start_of(&extent, PARTS), use)) {
        mathex_borrow(mathex, &record, 0, use);
        return NULL;
    }
    mx_evaluation_link(mathex, e, options, call_depth);
    e->is_in_pool = true;
    e->frame = memset(e->frames, 0, start_of(&extent, PARTS));
    e->variables = mathex->variables;
    point_into(e, &extent);
    mx_copy_variables(e, (unsigned)extent.of[COPY]);
    return e;
}

bool mathex_prepare_job(struct mathex_evaluation *job, const struct mathex_formula *formula)
{
    job->formula = &formula->code;
    if (!mx_share_for_job(job))
        return false;
    grow_for_calls(job);
    return true;
}

void mx_stack_close(struct mathex_evaluation *e)
{
    struct mathex *mathex = e->mathex;
    mathex_borrow(mathex, (void **)&e->frames, 0, MATHEX_FOR_LINE);
    mx_shorten(mathex, block_of(e), 0);
    mx_trim_lists(mathex, PLENTY);
    if (!is_line_open(mathex))
        mx_deliver_withheld(mathex);
}
