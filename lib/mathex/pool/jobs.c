// What passes between a job, which has its own copy of the variables, and the console.
#include "../bounds/bounded.h"
#include "pool.h"

static void visit_all(struct mathex *mathex, const struct code *formula,
                      void (*visit)(void *context, const parcel *pc), void *context)
{
    mx_visit_reachable(mathex, NULL, formula, instructions_of(formula), visit, context);
}

// ---- Names that the console and a job both use ----

struct search {
    const struct mathex_evaluation *job;
    const struct symbol *wanted; // NULL for any
    const struct symbol *saver;
    const char *found, *found_in_copy;
    bool is_marking, saves;
};

// A variable that is newer than the job has no slot in its copy yet.
static bool is_in_copy(const struct mathex_evaluation *job, unsigned offset)
{
    return offset >= job->variables_end || has_own_copy(job, offset);
}

static void mark_if_assigned(void *context, const parcel *pc)
{
    const struct search *search = context;
    if (is_store(pc))
        variable_at(search->job->mathex, mx_field_a(pc))->is_counted = search->is_marking;
}

// The variable that the instruction reads, if the job has its own copy of that; or NULL.
static const struct symbol *copied_variable_read(const struct search *search, const parcel *pc)
{
    bool reads = opcode_of(pc) < OP_FIRST_PLAIN || opcode_of(pc) == OP_NAME;
    int offset = reads ? variable_in(pc) : -1;
    return offset >= 0 && is_in_copy(search->job, (unsigned)offset)
               ? variable_at(search->job->mathex, (unsigned)offset)
               : NULL;
}

static void find_marked_read(void *context, const parcel *pc)
{
    struct search *search = context;
    const struct symbol *variable = copied_variable_read(search, pc);
    if (variable && variable->is_counted && !search->found)
        search->found = name_of(variable);
}

const char *mathex_find_stale_copy(const struct mathex_evaluation *job,
                                   const struct mathex_formula *line)
{
    struct search search = {.job = job, .is_marking = true};
    visit_all(job->mathex, &line->code, mark_if_assigned, &search);
    visit_all(job->mathex, job->formula, find_marked_read, &search);
    search.is_marking = false;
    visit_all(job->mathex, &line->code, mark_if_assigned, &search);
    return search.found;
}

// Code that reads a variable before it assigns it carries on from the console's value, as a count
// does. A variable that it assigns first is only its scratch space, and gets marked as that.
static void find_inherited_read(void *context, const parcel *pc)
{
    struct search *search = context;
    const struct mathex_evaluation *job = search->job;
    const struct symbol *variable = copied_variable_read(search, pc);
    mark_if_assigned(search, pc);
    if (variable && !variable->is_counted && !search->found && job->assigned &&
        variable->offset < job->variables_end && job->assigned[variable->offset / VALUE_SIZE] &&
        mx_has_number(job->mathex, variable->offset))
        search->found = name_of(variable);
}

const char *mathex_find_unshared_change(const struct mathex_evaluation *job,
                                        const struct mathex_formula *reader)
{
    struct search search = {.job = job, .is_marking = true};
    visit_all(job->mathex, &reader->code, find_inherited_read, &search);
    search.is_marking = false;
    visit_all(job->mathex, &reader->code, mark_if_assigned, &search);
    return search.found;
}

static void find_assignment(void *context, const parcel *pc)
{
    struct search *search = context;
    const struct mathex *mathex = search->job->mathex;
    search->saves |=
        layout_of(pc)->a == FIELD_CALLEE && search->saver && search->saver->number == callee_of(pc);
    if ((!is_store(pc) && opcode_of(pc) != OP_LIST) || variable_in(pc) < 0)
        return;
    const struct symbol *variable = variable_at(mathex, (unsigned)variable_in(pc));
    if ((search->wanted && variable != search->wanted) || !mx_has_value(mathex, variable->offset))
        return;
    if (is_store(pc) && is_in_copy(search->job, variable->offset))
        search->found_in_copy = name_of(variable);
    else if (opcode_of(pc) != OP_UPDATE) // which fails if the variable has no value
        search->found = name_of(variable);
}

const char *mathex_find_comeback(const struct mathex_evaluation *job, const char *name,
                                 const char *saver)
{
    struct search search = {.job = job, .saver = mx_symbol_named(job->mathex, saver, true)};
    if (!name || (search.wanted = mx_symbol_named(job->mathex, name, false)))
        visit_all(job->mathex, job->formula, find_assignment, &search);
    return search.found || !search.saves ? search.found : search.found_in_copy;
}

// ---- Calls of functions that do not exist ----

struct unknown_search {
    const struct mathex *mathex;
    const char *found;
};

static void find_unknown_callee(void *context, const parcel *pc)
{
    struct unknown_search *search = context;
    if (layout_of(pc)->a != FIELD_CALLEE || search->found)
        return;
    const struct function *function = function_at(search->mathex, callee_of(pc));
    if (!LOAD_RELAXED(function->versions) && !LOAD_RELAXED(function->built_in))
        search->found = name_of(function->name);
}

const char *mathex_find_unknown_call(struct mathex *mathex, const struct mathex_formula *formula)
{
    struct unknown_search search = {mathex, NULL};
    visit_all(mathex, &formula->code, find_unknown_callee, &search);
    return search.found;
}

// ---- Handing variables over ----

// A value that a job has handed over while a line is open, which must not see it. The console gets
// it when the line ends, unless the line has changed the variable by then.
struct withheld {
    fxp value, before;
    uint16_t offset;
    bool is_shown; // it is in the variable for the moment
};

// NOLINTBEGIN(bugprone-macro-parentheses): `entry` is being declared
#define EACH_WITHHELD(entry, mathex)                                                          \
    for (struct withheld *entry = (mathex)->withheld;                                         \
         (entry) && (entry) < (struct withheld *)(mathex)->withheld + count_withheld(mathex); \
         (entry)++)
// NOLINTEND(bugprone-macro-parentheses)

static size_t count_withheld(const struct mathex *mathex)
{
    return mathex->withheld
               ? (size_of_borrowed(block_of(mathex->withheld)) - GRAIN) / sizeof(struct withheld)
               : 0;
}

static struct withheld *entry_for(struct mathex *mathex, unsigned offset)
{
    EACH_WITHHELD(entry, mathex)
    if (entry->offset == offset)
        return entry;
    size_t count = count_withheld(mathex);
    if (!mathex_borrow(mathex, &mathex->withheld, (count + 1) * sizeof(struct withheld),
                       MATHEX_FOR_SETTINGS))
        return NULL;
    struct withheld *entry = (struct withheld *)mathex->withheld + count;
    entry->offset = (uint16_t)offset;
    mx_symbol_retain(variable_at(mathex, offset));
    return entry;
}

// A list of that name is the console's, and a job's number must not destroy it.
bool mathex_hand_over(struct mathex_evaluation *e)
{
    struct mathex *mathex = e->mathex;
    bool is_doubtful = e->doubt & DOUBT_BRANCH;
    if (is_doubtful)
        mx_doubt_assignments(e, DOUBT_CONSOLE);
    for (unsigned offset = 0; e->assigned && offset < e->variables_end; offset += VALUE_SIZE) {
        fxp *value = value_at(e->variables, offset);
        if (!e->assigned[offset / VALUE_SIZE] || is_stand_in(value) || any_list_at(mathex, offset))
            continue;
        struct withheld now, *entry = is_line_open(mathex) ? entry_for(mathex, offset) : &now;
        if (!entry)
            return false;
        mx_copy(&entry->value, value);
        if (is_doubtful)
            mx_forget(mathex, &entry->value);
        mx_read_variable(mathex, offset, &entry->before);
        if (entry == &now)
            mx_write_variable(mathex, offset, &now.value, NULL);
        e->assigned[offset / VALUE_SIZE] = false;
    }
    return true;
}

void mathex_show_withheld(struct mathex *mathex, bool shows)
{
    EACH_WITHHELD(entry, mathex)
    {
        fxp expected;
        mx_copy(&expected, shows ? &entry->before : &entry->value);
        if (shows ? !any_list_at(mathex, entry->offset) : entry->is_shown)
            entry->is_shown = mx_write_variable(mathex, entry->offset,
                                                shows ? &entry->value : &entry->before, &expected);
        else
            entry->is_shown = false;
    }
}

void mx_deliver_withheld(struct mathex *mathex)
{
    mathex_show_withheld(mathex, true);
    EACH_WITHHELD(entry, mathex)
    mx_symbol_release(mathex, variable_at(mathex, entry->offset));
    mathex_borrow(mathex, &mathex->withheld, 0, MATHEX_FOR_SETTINGS);
}

// ---- Pausing the line, for a job that saves ----

void mathex_request_pause(struct mathex_evaluation *e, bool wanted)
{
    if (!is_interrupted(e))
        STORE_RELAXED(e->interrupted, wanted ? RUN_PAUSES : RUN_GOES_ON);
}

void mx_pause(struct mathex_evaluation *e)
{
    if (e->doubt & DOUBT_BRANCH)
        mx_doubt_assignments(e, DOUBT_ALL);
    mx_await_owner(e);
}

// ---- Warnings and notes, while the run goes on ----

static bool publish(struct fault *fault)
{
    if (!LOAD_RELAXED(fault->code) || LOAD_RELAXED(fault->state) != FAULT_PRIVATE)
        return false;
    STORE_RELEASE(fault->state, FAULT_PUBLISHED);
    return true;
}

bool mathex_publish_notices(struct mathex_evaluation *e)
{
    bool has_warning = publish(&e->warning);
    return publish(&e->note) || has_warning;
}

bool mathex_take_notice(struct mathex_evaluation *e, struct mathex_diagnostic *notice)
{
    struct fault *fault =
        LOAD_ACQUIRE(e->warning.state) == FAULT_PUBLISHED ? &e->warning : &e->note;
    if (LOAD_ACQUIRE(fault->state) != FAULT_PUBLISHED)
        return false;
    STORE_RELAXED(fault->state, FAULT_TAKEN);
    return mx_describe(e, fault, notice);
}

// ---- What a run will do after a call ----

struct wanted_call {
    struct mathex_evaluation *e;
    const struct mathex_function *row;
    bool is_found;
};

static void find_call(void *context, const parcel *pc)
{
    struct wanted_call *wanted = context;
    const struct mathex *mathex = wanted->e->mathex;
    if (layout_of(pc)->a != FIELD_CALLEE)
        return;
    mx_lock(mathex); // which keeps the table of functions from moving
    wanted->is_found |= LOAD_RELAXED(function_at(mathex, callee_of(pc))->built_in) == wanted->row;
    mx_unlock(mathex);
}

bool mathex_may_yet_call(const struct mathex_call *call, const struct mathex_function *row)
{
    struct mathex_evaluation *e = call->evaluation;
    struct wanted_call wanted = {e, row, false};
    const parcel *pc = ((const struct call *)call->site)->pc;
    for (const struct frame *frame = e->frame;; pc = (--frame)->call) {
        const struct code *code = frame > e->frames ? code_in(frame - 1) : e->formula;
        mx_visit_reachable(e->mathex, &e->entering, code, mx_next(pc), find_call, &wanted);
        if (wanted.is_found || frame == e->frames)
            return wanted.is_found;
    }
}

// Where a function has returned, it goes on in its caller.
bool mathex_call_is_last(const struct mathex_call *call)
{
    const struct mathex_evaluation *e = call->evaluation;
    const struct frame *frame = e->frame;
    const parcel *pc = ((const struct call *)call->site)->pc + SIZE_CALL;
    if (e->nested_originals > 0 ||
        (frame > e->frames && kind_of(code_in(frame - 1)) == CODE_NATIVE))
        return false;
    for (enum opcode opcode; (opcode = opcode_of(pc)) != OP_FINISH;) {
        if (opcode == OP_RETURN || opcode == OP_RETURN_NOW)
            pc = (--frame)->call + SIZE_CALL;
        else if (opcode == OP_JUMP || opcode == OP_END_TRY || opcode == OP_PAGE)
            pc = opcode == OP_PAGE ? mx_next(pc) : target_of(pc);
        else
            return false;
    }
    return true;
}
