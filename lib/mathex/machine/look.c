// Decides when the VM's work is worth translating, and when machine code is worth entering.
//
// The VM looks up from its work whenever its steps run out, at the next loop's head or function's
// start, or behind a slow step. The first looks after machine code come at once. Each look that
// finds nothing puts the next further off, and adds the steps between to the evaluation's heat.
#include "translation.h"

#if MATHEX_MACHINE_CODE

enum { QUICK_LOOKS = 8, MOST_MISSES = 5, WAIT_WHILE_OFF = 4096 };
// Translating costs as much as a few hundred steps. An evaluation that keeps asking waits longer.
enum { HOT = 200, HEAT_OF_STAY = 6, MOST_WISHES = 15 };
// An entry's score is what it has gained lately, and at the least it is closed.
enum { CLOSED = -100 };

// What one look has found.
struct look {
    struct mathex_evaluation *e;
    const struct code *code;
    const parcel *pc;
    unsigned generation;
    bool is_turn; // it is at the head of a loop, or at the start of a function
    bool has_run, has_wish;
};

static bool is_eager(const struct mathex_evaluation *e)
{
    return LOAD_RELAXED(e->mathex->machine_mode) == MATHEX_MACHINE_AT_ONCE;
}

static unsigned heat_needed(const struct mathex_evaluation *e)
{
    return is_eager(e) && e->wishes < MOST_WISHES ? 0 : (unsigned)HOT << e->wishes / 2;
}

static void add_heat(struct mathex_evaluation *e, unsigned steps)
{
    e->heat = (uint16_t)(e->heat + steps <= UINT16_MAX ? e->heat + steps : e->heat);
}

static void start_cooling(struct mathex_evaluation *e, unsigned wishes)
{
    wishes += e->wishes;
    e->wishes = wishes < MOST_WISHES ? wishes & MOST_WISHES : MOST_WISHES;
    e->heat = 0;
}

static struct checkpoint *find_entry(const struct translation *translation, unsigned position)
{
    char *entry = (char *)checkpoint_at(translation, translation->checkpoint_count - 1u);
    for (unsigned left = translation->entry_count; left > 0; left--) {
        if (((struct checkpoint *)(void *)entry)->position == position)
            return (void *)entry;
        entry += checkpoint_size(translation);
    }
    return NULL;
}

static void add_to_score(const struct mathex_evaluation *e, struct checkpoint *entry, int gain)
{
    gain = entry->score + (gain < 0 && is_eager(e) ? -1 : gain);
    entry->score = (int8_t)(gain > INT8_MAX ? INT8_MAX : gain < CLOSED ? CLOSED : gain);
}

static struct observation *find_observation(const struct translation *translation,
                                            unsigned position)
{
    for (unsigned i = 0; i < translation->observation_count; i++)
        if (observation_at(translation, i)->position == position)
            return observation_at(translation, i);
    return NULL;
}

// Returns NULL if there is no room for another.
static struct observation *observe(struct stay *stay, unsigned position)
{
    struct translation *translation = stay->translation;
    unsigned count = translation->observation_count;
    if (count >= translation->observation_room)
        return NULL;
    struct observation *observation = observation_at(translation, count);
    observation->position = (uint16_t)position;
    for (unsigned slot = 0; slot < translation->slots; slot++)
        observation->kinds[slot] = (uint8_t)mx_observe(stay, slot);
    STORE_RELEASE(translation->observation_count, (uint8_t)(count + 1));
    translation->is_stale = true;
    return observation;
}

// A number that needs more room gets it at the next try. Anything else is most likely passing, and
// leaves the kind as it is.
static uint8_t widened(unsigned kind, unsigned misfit)
{
    unsigned joined = mx_join_kinds(kind, misfit);
    if (joined == kind && is_number_kind(kind) &&
        !(kind & KIND_LONG)) // with the places that it needs
        joined = (kind & ~(unsigned)KIND_FILLS) | KIND_LONG;
    return (uint8_t)(is_number_kind(joined) ? joined : kind);
}

static void learn_from_misfit(struct stay *stay, const struct checkpoint *entry, unsigned slot)
{
    uint8_t kind = widened(entry->kinds[slot], mx_observe(stay, slot));
    struct observation *observation = find_observation(stay->translation, entry->position);
    if (kind == entry->kinds[slot] ||
        !(observation || (observation = observe(stay, entry->position))))
        return;
    observation->kinds[slot] = kind;
    stay->translation->is_stale = true;
}

static void learn_from_element(const struct stay *stay)
{
    uint8_t *hint = &stay->translation->elements[stay->misread];
    uint8_t kind = widened(*hint, mx_kind_of(&stay->e->operand));
    stay->translation->is_stale |= kind != *hint;
    *hint = kind;
}

static void learn_from_failure(struct translation *translation, unsigned site)
{
    for (unsigned level = 0; level < LEVELS; level++) {
        if (!(translation->wider[level] >> site & 1)) {
            translation->wider[level] |= (uint32_t)1 << site;
            translation->is_stale = true;
            return;
        }
    }
}

// A check that fails only after many steps costs less than a wider one would.
static void go_in(struct look *look, struct stay *stay, struct checkpoint *entry)
{
    enum { MANY_STEPS = 64 };
    struct mathex_evaluation *e = look->e;
    uint32_t before = e->steps_held_back;
    unsigned misfit;
    const struct checkpoint *exit = mx_stay(stay, entry, &misfit);
    if (!exit) {
        if (misfit != NO_SLOT) {
            learn_from_misfit(stay, entry, misfit);
            add_to_score(e, entry, -COST_OF_STAY);
        }
        return;
    }
    uint32_t steps = before - e->steps_held_back;
    steps = steps < MANY_STEPS ? steps : MANY_STEPS;
    if (steps < MANY_STEPS) // what keeps coming back here is worth translating too
        add_heat(e, HEAT_OF_STAY);
    if (stay->misread != 0)
        learn_from_element(stay);
    if (exit->reason == AT_CHECK && !stay->is_blameless && steps < MANY_STEPS)
        learn_from_failure(stay->translation, exit->site);
    add_to_score(e, entry, (int)steps * GAIN_OF_STEP + exit->distance - COST_OF_STAY);
    look->pc = instructions_of(stay->translation->routines[exit->routine]) + exit->position;
    look->has_run = true;
}

static bool has_good_entry(const struct translation *translation)
{
    for (unsigned i = 1; i <= translation->entry_count; i++)
        if (checkpoint_at(translation, translation->checkpoint_count - i)->score > 0)
            return true;
    return false;
}

// The values may have changed since an entry was closed, so it gets another chance, and so do the
// slow steps behind it. If nothing comes of that, the translation starts again from nothing. Each
// such restart takes a longer evaluation than the last, or short calls would pay for them for ever.
static void reopen(struct mathex_evaluation *e, struct translation *translation,
                   struct checkpoint *entry)
{
    start_cooling(e, 2);
    e->heat = (uint16_t)(heat_needed(e) / 2);
    e->misses = -QUICK_LOOKS;
    if (entry)
        entry->score = CLOSED / 2;
    if (e->wishes < MOST_WISHES && e->wishes > 4 * translation->restarts &&
        translation->reopenings < MOST_REOPENINGS && !has_good_entry(translation) &&
        ++translation->reopenings == MOST_REOPENINGS)
        translation->is_stale = true;
}

static void use_translation(struct look *look, struct translation *translation)
{
    struct mathex_evaluation *e = look->e;
    struct stay stay;
    stay.e = e;
    stay.mathex = e->mathex;
    stay.translation = translation;
    stay.generation = look->generation;
    unsigned position = (unsigned)(look->pc - instructions_of(look->code));
    struct checkpoint *entry = find_entry(translation, position);
    if (entry && entry->score > CLOSED) {
        go_in(look, &stay, entry);
    } else if (!entry && !find_observation(translation, position) &&
               (e->heat >= heat_needed(e) / 2 ||
                (look->is_turn && translation->observation_count == 0)) &&
               translation->tries < MOST_TRIES && !translation->is_stale &&
               observe(&stay, position)) {
        e->heat = 0;
    } else if (look->is_turn && e->heat >= heat_needed(e) && !is_eager(e)) {
        reopen(e, translation, entry);
    }
    look->has_wish = translation->is_stale && (translation->tries < MOST_TRIES ||
                                               translation->reopenings == MOST_REOPENINGS);
}

static void look_once(struct look *look)
{
    struct mathex_evaluation *e = look->e;
    const struct mathex *mathex = e->mathex;
    const struct mathex_machine_host *host = mathex->machine.host;
    struct translation *translation = NULL;
    if (LOAD_RELAXED(mathex->machine.newest)) {
        if (host->hold)
            host->hold();
        STORE_RELAXED(e->entering, mathex);
        FULL_FENCE();
        look->generation = LOAD_ACQUIRE(mathex->generation);
        if ((translation = mx_find_translation(mathex, look->code)))
            use_translation(look, translation);
        STORE_RELEASE(e->entering, NULL);
        if (host->hold)
            host->release();
    }
    if (!translation && (look->has_wish = look->is_turn && e->heat >= heat_needed(e)))
        start_cooling(e, 1);
}

// Returns whether it has been granted. A job or an application's task never waits for that, since
// the owner may be busy.
static bool make_wish(const struct look *look)
{
    struct mathex *mathex = look->e->mathex;
    bool may_wait = look->e->mode == MATHEX_DEFINING;
    if (LOAD_RELAXED(mathex->machine.wish) == look->code && !may_wait)
        return false;
    STORE_RELAXED(mathex->machine.wish, look->code);
    return mathex->machine.host->call_owner(mathex, look->e->user, may_wait);
}

// The waits vary, or the looks might always fall on the same point of a loop.
static void look_later(struct mathex_evaluation *e)
{
    if (e->misses < MOST_MISSES)
        e->misses++;
    uint32_t longest = e->misses > 0 ? 1u << (e->misses - 1) : 0;
    uint32_t wait = longest + (e->steps_held_back * 0x9E3779B1u >> 24) * longest / 256;
    add_heat(e, wait + 1);
    release_steps(e, wait);
}

static NOT_INLINE const parcel *try_machine_code(struct mathex_evaluation *e, const parcel *pc,
                                                 bool is_turn)
{
    const struct code *code = e->frame > e->frames ? code_in(e->frame - 1) : e->formula;
    struct look look = {.e = e, .code = code, .pc = pc, .is_turn = is_turn};
    // The first wish starts the translation, and the second has it made from what was seen.
    for (int round = 0; round < 3; round++) {
        look_once(&look);
        if (!look.has_wish || !make_wish(&look) || look.has_run)
            break;
    }
    if (look.has_run || heat_needed(e) == 0)
        e->misses = -QUICK_LOOKS;
    else
        look_later(e);
    return look.pc;
}

static const parcel *look_up(struct mathex_evaluation *e, const parcel *pc, bool is_turn)
{
    if (LOAD_RELAXED(e->mathex->machine_mode) == MATHEX_MACHINE_OFF) {
        release_steps(e, WAIT_WHILE_OFF);
        return pc;
    }
    if (is_turn)
        return try_machine_code(e, pc, true);
    if (e->misses >= 0) { // behind a slow step, it looks only soon after machine code
        look_later(e);
        return pc;
    }
    if (opcode_of(pc) == OP_SAVE) { // which machine code cannot do for a marked value
        mx_copy(value_at(e->registers, mx_field_a(pc)), &e->accumulator);
        pc = mx_next(pc);
    }
    bool next_is_slow = mx_is_marked(&e->accumulator) && opcode_of(pc) >= OP_PUSH;
    return next_is_slow || opcode_of(pc) == OP_LOOP ? pc : try_machine_code(e, pc, false);
}

static const struct machine_hooks hooks = {look_up, mx_forget_translations};

const struct mathex_function mathex_machine_code[] = {FEATURE_ROW(machine, &hooks)};

#else

const struct mathex_function mathex_machine_code[] = {{0}};

bool mathex_give_code_memory(struct mathex *mathex, void *memory, size_t size, void (*fence)(void))
{
    (void)mathex, (void)memory, (void)size, (void)fence;
    return false;
}

void mathex_compile_hot(struct mathex *mathex)
{
    (void)mathex;
}

#endif
