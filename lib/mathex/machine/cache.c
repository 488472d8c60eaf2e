// Keeps the translations, and finds memory for them.
//
// They lie one behind the other, in the embedder's memory or in the middle of a pool's largest
// hole. A pool still counts that memory as free, and takes it whenever it likes: mx_claim() then
// drops them all. So the pool's blocks lie just where they would with no machine code.
//
// An evaluation pins all of them at once, by having the arena's address in `entering`. In a pool it
// cannot be preempted meanwhile, and lets go within a slice once the generation has moved. So there
// the owner can wait for it, as for a spinlock. In any other arena the owner never waits, and uses
// the memory again only when it finds nobody inside.
#include <string.h>

#include "translation.h"

#if MATHEX_MACHINE_CODE

enum { MOST_TRANSLATIONS = 100 }; // they are searched one by one

// What is at the start of an embedder's memory.
struct own_memory {
    struct mathex_machine_host host;
    uint8_t *used, *limit;
};

struct translation *mx_find_translation(const struct mathex *mathex, const struct code *code)
{
    struct translation *translation = LOAD_ACQUIRE(mathex->machine.newest);
    while (translation && translation->routines[0] != code)
        translation = LOAD_ACQUIRE(translation->next);
    return translation;
}

static bool is_anyone_inside(const struct mathex *mathex)
{
    const struct mathex_evaluation *e = mathex->evaluations;
    while (e && LOAD_ACQUIRE(e->entering) != mathex)
        e = e->next;
    return e != NULL;
}

// Only a task that has died inside, of a stack overflow, can use up the patience.
static void wait_until_all_have_left(const struct mathex *mathex)
{
    enum { PATIENCE = 1 << 28 };
    for (struct mathex_evaluation *e = mathex->evaluations; e; e = e->next)
        for (uint32_t turns = 0; LOAD_ACQUIRE(e->entering) == mathex; turns++)
            if (turns == PATIENCE)
                STORE_RELAXED(e->entering, NULL);
}

// With `only_first`, it is meant just as the first routine.
static bool mentions(const struct translation *translation, const struct code *code,
                     bool only_first)
{
    for (unsigned i = 0; i < (only_first ? 1 : translation->routine_count); i++)
        if (!code || translation->routines[i] == code)
            return true;
    return false;
}

static void drop(struct mathex *mathex, const struct code *code, bool only_first)
{
    SHARED(struct translation *) newest = LOAD_RELAXED(mathex->machine.newest), *link = &newest;
    bool has_dropped = false;
    for (struct translation *translation; (translation = LOAD_RELAXED(*link));) {
        if (mentions(translation, code, only_first)) {
            STORE_RELAXED(*link, LOAD_RELAXED(translation->next));
            has_dropped = true;
        } else {
            link = &translation->next;
        }
    }
    if (!has_dropped)
        return;
    STORE_RELAXED(mathex->machine.newest, NULL); // so that nobody comes back in meanwhile
    mx_publish(mathex);
    if (is_pool(mathex))
        wait_until_all_have_left(mathex);
    STORE_RELEASE(mathex->machine.newest, LOAD_RELAXED(newest));
}

void mx_forget_translations(struct mathex *mathex, const struct code *code)
{
    drop(mathex, code, false);
}

// The first translation leaves the low end of its hole to the compiler's draft, and to what grows.
static uint8_t *find_room(struct mathex *mathex, uint8_t **limit)
{
    const struct translation *newest = LOAD_RELAXED(mathex->machine.newest);
    uint8_t *place = newest ? newest->memory.end : NULL;
    if (!is_pool(mathex)) {
        struct own_memory *own = (struct own_memory *)mathex->machine.host;
        FULL_FENCE();
        if (!is_anyone_inside(mathex))
            own->used = place ? place : (uint8_t *)(own + 1);
        place = own->used;
        *limit = own->limit;
    } else {
        struct hole *hole = place ? mathex->holes : *mx_arena_largest(mathex);
        while (place && (uint8_t *)hole + hole->size < place)
            hole = hole->next;
        *limit = hole ? (uint8_t *)hole + hole->size : NULL;
        place = place || !hole ? place : (uint8_t *)(hole + 1) + hole->size / 8;
    }
    return place + -(uintptr_t)place % _Alignof(struct translation);
}

static unsigned count_translations(const struct mathex *mathex)
{
    unsigned count = 0;
    for (struct translation *each = LOAD_RELAXED(mathex->machine.newest); each;
         each = LOAD_RELAXED(each->next))
        count++;
    return count;
}

// Returns a place with at least that many bytes, or NULL. The others go if they are in the way.
static void *make_room(struct mathex *mathex, size_t size, uint8_t **limit)
{
    uint8_t *place = find_room(mathex, limit);
    if (*limit - place < (ptrdiff_t)size || count_translations(mathex) == MOST_TRANSLATIONS) {
        drop(mathex, NULL, false);
        place = find_room(mathex, limit);
    }
    return *limit - place < (ptrdiff_t)size ? NULL : place;
}

// Moves the record and its observations to new memory, and translates it there. If there is too
// little, all the others go first, and then all but its hot loop.
static void translate_anew(struct mathex *mathex, struct translation *translation)
{
    struct machine *machine = &mathex->machine;
    unsigned count = translation->observation_count;
    size_t size = (size_t)((char *)observation_at(translation, count) - (char *)translation);
    size_t needed = (size_t)((char *)observation_at(translation, count + 1) - (char *)translation);
    for (bool is_frugal = false;;) {
        uint8_t *limit, *place = make_room(mathex, needed, &limit);
        if (!place)
            return;
        translation = memmove(place, translation, size);
        translation->observation_count = (uint8_t)count;
        translation->observation_room = (uint8_t)(count + (count < MOST_OBSERVATIONS));
        if (mx_translate(mathex, translation, limit, is_frugal) || is_frugal)
            break;
        is_frugal = !LOAD_RELAXED(machine->newest);
        drop(mathex, NULL, false);
    }
    translation->tries += !translation->is_stale;
    if (translation->code_size > 0)
        machine->host->fence();
    struct translation *older = LOAD_RELAXED(machine->newest);
    translation->memory.start = older ? older->memory.start : (uint8_t *)translation;
    if (!is_pool(mathex))
        ((struct own_memory *)machine->host)->used = translation->memory.end;
    STORE_RELAXED(translation->next, older);
    STORE_RELEASE(machine->newest, translation);
}

// Starts the code's translation, or makes that again.
static void grant_wish(struct mathex *mathex, const struct code *code)
{
    struct translation *translation = mx_find_translation(mathex, code);
    if (translation
            ? !translation->is_stale
            : mathex_machine_mode(mathex) == MATHEX_MACHINE_WHEN_HOT && !mx_may_gain(mathex, code))
        return;
    drop(mathex, code, true);
    if (!translation || translation->reopenings == MOST_REOPENINGS) {
        uint8_t *limit, restarts = translation ? (uint8_t)(translation->restarts + 1) : 0;
        if (!(translation = make_room(mathex, sizeof *translation, &limit)))
            return;
        mx_survey(mathex, translation, code);
        translation->restarts = restarts;
    }
    translate_anew(mathex, translation);
}

// The wish may be for code that has gone since.
void mathex_compile_hot(struct mathex *mathex)
{
    const void *wish = LOAD_RELAXED(mathex->machine.wish);
    if (!wish)
        return;
    STORE_RELAXED(mathex->machine.wish, NULL);
    EACH_BLOCK(block, mathex)
        if (block == wish && is_code(block) && kind_of(wish) != CODE_NATIVE &&
            LOAD_RELAXED(mathex->machine_mode) != MATHEX_MACHINE_OFF)
            grant_wish(mathex, wish);
}

static bool compile_if_owner(struct mathex *mathex, void *user, bool is_owner)
{
    (void)user;
    if (is_owner)
        mathex_compile_hot(mathex);
    return is_owner;
}

bool mathex_give_code_memory(struct mathex *mathex, void *memory, size_t size, void (*fence)(void))
{
    size = mx_arena_align(&memory, size);
    if (!mathex->features.machine || mathex->machine.host || size < sizeof(struct own_memory))
        return false;
    struct own_memory *own = memory;
    *own = (struct own_memory){{.fence = fence, .call_owner = compile_if_owner},
                               (uint8_t *)(own + 1),
                               (uint8_t *)memory + size};
    mathex_host_machine_code(mathex, &own->host);
    return true;
}

void mathex_host_machine_code(struct mathex *mathex, const struct mathex_machine_host *host)
{
    mathex->machine.host = host;
    STORE_RELAXED(mathex->machine_mode, MATHEX_MACHINE_WHEN_HOT);
}

enum mathex_machine_mode mathex_machine_mode(const struct mathex *mathex)
{
    return LOAD_RELAXED(mathex->machine_mode);
}

void mathex_set_machine_mode(struct mathex *mathex, enum mathex_machine_mode mode)
{
    STORE_RELAXED(mathex->machine_mode, (uint8_t)mode);
    drop(mathex, NULL, false);
}

// Nothing else in a pool is ever run.
uintptr_t mathex_exit_from(const void *pool, size_t size, uintptr_t pc)
{
    return pc - (uintptr_t)pool < size ? (uintptr_t)mx_machine_exit : 0;
}

#endif
