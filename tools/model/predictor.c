// Predicts branches and jumps, with the sizes that the E31's manual gives. How the tables are
// indexed and refilled is assumed: two-bit counters by address, and the least recently used goes.
// Fetches down a wrongly predicted path are not modelled; they could only add misses.
#include <stddef.h>

#include "core.h"

enum { TARGETS = 28, HISTORIES = 512, RETURNS = 6, HINTS = 1 << 14 };

static struct target {
    uint32_t from, to;
    uint64_t used_at;
} targets[TARGETS];
static uint8_t histories[HISTORIES]; // taken from 2 up
static uint32_t returns[RETURNS];    // a ring, so that a deep chain of calls loses its oldest
static unsigned top;

// Where each address was last put among the targets. It only saves the model a search.
static uint8_t hints[HINTS];

static struct target *known_target(void)
{
    struct target *target = &targets[hints[core.pc / 2 % HINTS]];
    if (target->from != core.pc)
        return NULL;
    target->used_at = core.instructions;
    return target;
}

static void learn_target(struct target *target, uint32_t to)
{
    if (target == NULL) {
        target = targets;
        for (struct target *other = targets; other < targets + TARGETS; other++)
            target = other->used_at < target->used_at ? other : target;
        hints[core.pc / 2 % HINTS] = (uint8_t)(target - targets);
    }
    *target = (struct target){core.pc, to, core.instructions};
}

bool predictor_branch(bool taken, uint32_t to)
{
    struct target *target = known_target();
    uint8_t *history = &histories[core.pc / 2 % HISTORIES];
    bool was_expected_taken = target != NULL && *history >= 2;
    if (taken ? *history < 3 : *history > 0)
        *history = (uint8_t)(taken ? *history + 1 : *history - 1);
    if (taken)
        learn_target(target, to);
    return taken == was_expected_taken;
}

static bool is_link(unsigned reg)
{
    return reg == 1 || reg == 5;
}

bool predictor_jump(const struct instruction *jump, uint32_t to)
{
    struct target *target = known_target();
    uint32_t expected = target != NULL ? target->to : 0;
    if (is_link(jump->rd)) {
        top = (top + 1) % RETURNS;
        returns[top] = core.pc + jump->size;
    } else if (is_link(jump->rs1)) {
        expected = returns[top];
        top = (top + RETURNS - 1) % RETURNS;
    }
    learn_target(target, to);
    return target != NULL && expected == to;
}
